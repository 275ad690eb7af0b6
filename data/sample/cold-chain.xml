<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>A Wax Indicator for Vaccine Boxes</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-6">We present a paper strip that records how long a box has been too warm.</A-S>
<A-S ID="A-1">It costs a few cents and needs no battery.</A-S>
<A-S ID="A-2" DOCUMENTC="S-14">Readings agree with electronic loggers.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0" HUMAN="BACKG">Keeping medicines cool in transit is an important problem wherever roads are poor.</S>
<S ID="S-1">A spoiled vial looks exactly like a sound one.</S>
<S ID="S-2">Electronic loggers travel with large shipments but rarely reach the last clinic.</S>
</P>
<P>
<S ID="S-3">Labels that darken with heat are in wide use [2].</S>
<S ID="S-4" HUMAN="RWRK">Unlike previous designs, ours is read as a length and not as a shade.</S>
<S ID="S-5">That matters under a dim lamp.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Design</HEADER>
<P>
<S ID="S-6" HUMAN="SOLU;PUPR">In this article we present a paper strip that records how long a box has been too warm.</S>
<S ID="S-7">A dyed wax sits in a blister at one end.</S>
<S ID="S-8">Above eight degrees it melts and creeps along the fibres.</S>
<S ID="S-9">It stops as soon as the box cools.</S>
<S ID="S-10">Printed marks give the elapsed hours.</S>
<S ID="S-11">The user starts the strip by pressing the blister.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Field Trial</HEADER>
<P>
<S ID="S-12">We packed 240 strips beside loggers on six delivery routes.</S>
<S ID="S-13">Nurses read them on arrival without training.</S>
<S ID="S-14" HUMAN="RESULT">The results indicate that strip and logger agree to within forty minutes.</S>
<S ID="S-15">Seven blisters leaked.</S>
<S ID="S-16">Humidity had no measurable influence.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusion</HEADER>
<P>
<S ID="S-17" HUMAN="CLCO">We have presented an indicator cheap enough to go into every box.</S>
<S ID="S-18">It does not reveal freezing, which is just as harmful.</S>
<S ID="S-19">Shelf life is now being tested.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-20">This work was supported by a regional health fund.</S>
</P>
</DIV>
</BODY>
</PAPER>
