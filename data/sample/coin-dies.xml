<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Estimating the Size of an Ancient Coinage</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">The number of dies used for a coinage indicates its size.</A-S>
<A-S ID="A-1" DOCUMENTC="S-7">We propose an estimator that allows for dies that broke early.</A-S>
<A-S ID="A-2">It raises the usual figures by a third.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Every ancient coin was struck between two engraved dies.</S>
<S ID="S-1">Coins from the same die can be recognised by small flaws.</S>
<S ID="S-2" HUMAN="TOPIC">This paper is concerned with inferring the output of a mint from the coins that survive.</S>
<S ID="S-3">Such figures underlie most accounts of state finance.</S>
</P>
<P>
<S ID="S-4">The classical formula takes all dies to be equally productive [1].</S>
<S ID="S-5" HUMAN="RWRK;PUPR">However, this approach fails when many dies crack in their first hours.</S>
<S ID="S-6">Modern replicas often do [4].</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">The Estimator</HEADER>
<P>
<S ID="S-7" HUMAN="SOLU">In this paper we propose an estimator that allows for dies that broke early.</S>
<S ID="S-8">Lifetimes are drawn from a mixture of two distributions.</S>
<S ID="S-9">Its weights are fitted to the numbers of dies seen once, twice and three times.</S>
<S ID="S-10">Intervals come from resampling whole hoards.</S>
<S ID="S-11">We do so because coins buried together were often struck together.</S>
<S ID="S-12">The derivation is in the appendix.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-13">One mint numbered its dies, which provides a check.</S>
<S ID="S-14">The true count there is 225.</S>
<S ID="S-15" HUMAN="RESULT">The method achieves an error of five percent, against thirty for the classical formula.</S>
<S ID="S-16">We then turned to twelve unnumbered issues.</S>
<S ID="S-17">Their estimates rise by a third on average.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusion</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We have shown that short-lived dies cannot safely be ignored.</S>
<S ID="S-19">More dies need not mean many more coins.</S>
<S ID="S-20">Samples below a hundred specimens remain uninformative.</S>
</P>
</DIV>
</BODY>
</PAPER>
