<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Predicting Crazing in Stoneware Glazes</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Glazes crack when they shrink more than the clay beneath.</A-S>
<A-S ID="A-1" DOCUMENTC="S-7">We present a model that predicts this from the recipe and the cooling rate.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">A fine net of cracks may appear on a pot weeks after firing.</S>
<S ID="S-1">Potters call the fault crazing.</S>
<S ID="S-2">It weakens the ware and lets liquids in.</S>
<S ID="S-3" HUMAN="TOPIC">This paper is concerned with the fit between a glaze and its clay body.</S>
</P>
<P>
<S ID="S-4">Expansion is commonly estimated by summing a factor for each oxide [1].</S>
<S ID="S-5" HUMAN="RWRK;PUPR">However, these methods fail to account for crystals that grow as the kiln cools.</S>
<S ID="S-6">Matt glazes are full of them.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">The Model</HEADER>
<P>
<S ID="S-7" HUMAN="SOLU">We present a model that predicts crazing from the recipe and the cooling rate together.</S>
<S ID="S-8">It treats the glaze as a glass with scattered inclusions.</S>
<S ID="S-9">Their volume grows with the time spent above 900 degrees.</S>
<S ID="S-10">The remaining melt is depleted accordingly.</S>
<S ID="S-11">Equation 4 gives the resulting stress.</S>
<S ID="S-12">We assume a layer of even thickness.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Experiments</HEADER>
<P>
<S ID="S-13">Ninety recipes were fired on tiles under three schedules.</S>
<S ID="S-14">Each tile was boiled, plunged into iced water and rubbed with ink.</S>
<S ID="S-15" HUMAN="RESULT">The results indicate that wrong predictions drop from 24 percent to 9.</S>
<S ID="S-16">Recipes rich in lithium remain troublesome.</S>
<S ID="S-17">Colouring oxides made no difference.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Summary</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We have shown that the firing schedule matters as much as the ingredients.</S>
<S ID="S-19">Earthenware, which swells with moisture, lies outside the model.</S>
<S ID="S-20">A table of coefficients is given in the appendix.</S>
</P>
</DIV>
</BODY>
</PAPER>
