<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Rainfall Reconstructed from Millers' Diaries</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Millers noted the days on which they lacked water.</A-S>
<A-S ID="A-1" DOCUMENTC="S-7">We use their diaries to reconstruct summer rainfall back to 1720.</A-S>
<A-S ID="A-2" DOCUMENTC="S-17">The longest drought predates all gauges.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Reservoirs are designed for the worst drought on record.</S>
<S ID="S-1">In this region the record begins in 1868.</S>
<S ID="S-2" HUMAN="PUPR">The problem is that so short a series may omit the events that matter most.</S>
<S ID="S-3" HUMAN="RWRK">Previous studies have used tree rings, which respond to warmth as well as to rain [2].</S>
</P>
<P>
<S ID="S-4">A water mill stops when its stream runs low.</S>
<S ID="S-5">Idle days meant lost income and were carefully written down.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Sources and Method</HEADER>
<P>
<S ID="S-6">We located diaries from nine mills.</S>
<S ID="S-7" HUMAN="SOLU;PUPR">In this article we describe a method for reconstructing summer rainfall from the days on which they stood idle.</S>
<S ID="S-8">Stoppages for repairs and feast days are removed first.</S>
<S ID="S-9">Each mill is then scaled to its neighbours.</S>
<S ID="S-10">Thirty years of overlap with gauges fix the relation to rainfall.</S>
<S ID="S-11">A new wheel is treated as a new mill.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-12">The series runs from 1720 with only four gaps.</S>
<S ID="S-13" HUMAN="RESULT">The results indicate that idle days explain 71 percent of the variance in measured rain.</S>
<S ID="S-14">Wet summers cannot be told apart, since the wheel simply kept turning.</S>
<S ID="S-15">Five dry years in a row begin in 1740.</S>
<S ID="S-16">Grain prices peak at the same time.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusions</HEADER>
<P>
<S ID="S-17" HUMAN="CLCO">We conclude that the longest drought of three centuries came before the first gauge.</S>
<S ID="S-18">Present reservoirs would not have lasted through it.</S>
<S ID="S-19">Similar diaries probably lie unread elsewhere.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-20">We are grateful to the county archive for its help.</S>
</P>
</DIV>
</BODY>
</PAPER>
