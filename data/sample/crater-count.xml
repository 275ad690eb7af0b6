<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Dating Lava Plains from Overlapping Craters</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Crater counts overstate the age of ground that is peppered with debris.</A-S>
<A-S ID="A-1" DOCUMENTC="S-6">We introduce a test that separates debris craters from true impacts.</A-S>
<A-S ID="A-2" DOCUMENTC="S-14">Two plains prove much younger than was thought.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">The older a surface is, the more craters it carries.</S>
<S ID="S-1" HUMAN="BACKG">Counting them has long been the standard way of dating planetary terrain.</S>
<S ID="S-2">A large impact, though, throws out blocks that dig thousands of small pits.</S>
<S ID="S-3" HUMAN="PUPR">The problem is that these secondary pits look just like primary ones.</S>
</P>
<P>
<S ID="S-4">Obvious chains are normally masked by eye [4].</S>
<S ID="S-5">Two workers seldom mask the same area.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Method</HEADER>
<P>
<S ID="S-6" HUMAN="SOLU">In this paper we introduce a test that separates debris craters from true impacts by their alignment.</S>
<S ID="S-7">Debris lands at a low angle and leaves a slightly oval rim.</S>
<S ID="S-8">We fit an ellipse to every rim wider than fifteen pixels.</S>
<S ID="S-9">Long axes that point to a common source are flagged.</S>
<S ID="S-10">The threshold was fixed on synthetic terrain.</S>
<S ID="S-11">Shadows bias the fit, so two images with opposite lighting are used.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Application</HEADER>
<P>
<S ID="S-12">The catalogue holds 31,000 craters on five plains.</S>
<S ID="S-13">Roughly a quarter were flagged.</S>
<S ID="S-14" HUMAN="RESULT">Our results show that two of the plains are 400 million years younger than was thought.</S>
<S ID="S-15">The other three barely move.</S>
<S ID="S-16">Figure 6 maps the inferred sources.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusions</HEADER>
<P>
<S ID="S-17" HUMAN="CLCO">We have shown that contamination can be estimated without subjective masking.</S>
<S ID="S-18">Very distant debris falls steeply and escapes the test.</S>
<S ID="S-19">Returned samples would settle the matter.</S>
</P>
</DIV>
</BODY>
</PAPER>
