<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>Moss keeps flat roofs cool</title></titleStmt></fileDesc>
<profileDesc><abstract><div><p>We measured how moss cools roofs.</p></div></abstract></profileDesc></teiHeader>
<text><body>
<div><head n="1">Introduction</head>
<p>Dark roofs overheat in summer <ref type="bibr" target="#b0">1</ref>. Little is known about the <ref type="figure">Figure 2</ref>: UNWANTED caption. naïve remedy of letting moss grow.</p>
<p>In this paper we compare twelve roofs.<ref type="foot" target="#foot_0">1</ref></p></div>
<div><head n="2">Results</head></div>
<div><head n="2.1">Midday heat</head>
<p>The gap</p><formula>d ¼ UNWANTED<label>(1)</label></formula>
<p>is drawn in Figure <ref type="figure" target="#fig_0">1</ref>. We conclude that moss keeps roofs cool.</p></div>
<div><head>Continued</head></div>
<figure xml:id="fig_0"><figDesc>UNWANTED caption.</figDesc></figure>
<note place="foot" xml:id="foot_0">UNWANTED note.</note>
</body><back><div type="references"><listBibl><biblStruct><title>UNWANTED reference</title></biblStruct></listBibl></div></back></text>
</TEI>
