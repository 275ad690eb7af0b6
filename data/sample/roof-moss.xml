<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Moss Roofs and Storm Water</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Planted roofs are too heavy for many old buildings.</A-S>
<A-S ID="A-1" DOCUMENTC="S-14">We show that a thin mat of moss retains half the rain of a summer storm.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0" HUMAN="BACKG">Flooding from overloaded drains has become a major problem in dense cities.</S>
<S ID="S-1">Roofs make up about a third of the sealed surface.</S>
<S ID="S-2">Planting them delays the runoff [1].</S>
<S ID="S-3" HUMAN="PUPR;RWRK">Unfortunately, existing systems are too heavy for most timber buildings.</S>
<S ID="S-4">Moss needs no soil and recovers from drought within minutes.</S>
</P>
<P>
<S ID="S-5" HUMAN="PUPR">Our goal is to measure how much rain a bare mat of moss can hold back.</S>
<S ID="S-6">The rest of the paper is organised as follows.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Experimental Setup</HEADER>
<P>
<S ID="S-7">Eight panels were built at a pitch of fifteen degrees.</S>
<S ID="S-8">Four carried moss and four plain felt.</S>
<S ID="S-9">Their gutters drained into tipping buckets.</S>
<S ID="S-10">We logged every tip for fourteen months.</S>
<S ID="S-11">Snowfall was excluded from the analysis.</S>
<S ID="S-12">Birds pulled up part of one mat in spring, and we patched it.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-13">There were 83 storms in the period.</S>
<S ID="S-14" HUMAN="RESULT">We found that the moss retained half the rain of an average summer storm.</S>
<S ID="S-15">In November the share fell to a tenth.</S>
<S ID="S-16">A saturated mat weighed nine kilograms per square metre.</S>
<S ID="S-17">Peak flow came eleven minutes later than from felt.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusions</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We have shown that useful retention is possible at a fraction of the usual weight.</S>
<S ID="S-19">The benefit is small where rain falls on most days.</S>
<S ID="S-20">How long the mats last remains to be seen.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-21">This work was supported by a municipal grant.</S>
</P>
</DIV>
</BODY>
</PAPER>
