<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Listening for Loose Bolts on Steel Footbridges</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-7">We propose a technique for detecting loose bolts from the sound of footsteps.</A-S>
<A-S ID="A-1" DOCUMENTC="S-15">On a test span it found 28 of 30 loosened joints.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Bolted joints work loose under repeated loading.</S>
<S ID="S-1">Inspectors find them by tapping each head with a hammer.</S>
<S ID="S-2" HUMAN="BACKG">In recent years the cost of such inspections has attracted much attention.</S>
<S ID="S-3">A small town may own fifty footbridges and employ one engineer.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Previous Work</HEADER>
<P>
<S ID="S-4">Shifts in natural frequency indicate severe damage [2].</S>
<S ID="S-5">Washers with built-in gauges are accurate but expensive [4].</S>
<S ID="S-6" HUMAN="PUPR">To our knowledge, there is no method that detects a single loose bolt without access to the joint.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Method</HEADER>
<P>
<S ID="S-7" HUMAN="SOLU">In this article we propose a technique for detecting loose bolts from the sound of footsteps.</S>
<S ID="S-8">A slack joint rattles briefly after every step.</S>
<S ID="S-9">Four contact microphones are clamped to the handrail.</S>
<S ID="S-10">The signal is filtered to remove everything below two kilohertz.</S>
<S ID="S-11">Differences in arrival time then give the position of the rattle.</S>
<S ID="S-12">We average over a hundred crossings.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Results</HEADER>
<P>
<S ID="S-13">A twelve-metre span was erected in the laboratory yard.</S>
<S ID="S-14">Bolts were slackened one at a time by a quarter turn.</S>
<S ID="S-15" HUMAN="RESULT">The method achieves a detection rate of 28 joints in 30.</S>
<S ID="S-16">Both misses lay directly over a bearing.</S>
<S ID="S-17">Hail set off the only false alarm.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Conclusion</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We have demonstrated that ordinary pedestrians supply all the excitation that is needed.</S>
<S ID="S-19">Painted joints may rattle less.</S>
<S ID="S-20">Future work will include older riveted structures.</S>
</P>
</DIV>
</BODY>
</PAPER>
