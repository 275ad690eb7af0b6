<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Bristle Ramps for Young Eels</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-6">We compare three surfaces for ramps that carry young eels over weirs.</A-S>
<A-S ID="A-1" DOCUMENTC="S-15">Bristles of mixed spacing pass the widest range of sizes.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Young eels swim upstream each spring in search of fresh water.</S>
<S ID="S-1">Even a low weir can stop them.</S>
<S ID="S-2" HUMAN="BACKG">The decline of the species has become a major concern for river managers.</S>
<S ID="S-3">Wet ramps offer a way round, provided that the animals can grip.</S>
</P>
<P>
<S ID="S-4" HUMAN="PUPR">Little is known about which surface suits eels of different sizes.</S>
<S ID="S-5">Suppliers quote figures from trials with a single age group [2].</S>
<S ID="S-6" HUMAN="PUPR;SOLU">In this study we compare three surfaces side by side at a working weir.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Methods</HEADER>
<P>
<S ID="S-7">The ramps were lined with studs, uniform bristles or bristles of mixed spacing.</S>
<S ID="S-8">One pump fed all three.</S>
<S ID="S-9">We swapped their positions weekly.</S>
<S ID="S-10">A trap at the top was emptied at dawn.</S>
<S ID="S-11">The catch was measured and released above the weir.</S>
<S ID="S-12">Water temperature was noted at the same time.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-13">In all, 6,140 eels made the climb.</S>
<S ID="S-14">Most came on moonless nights.</S>
<S ID="S-15" HUMAN="RESULT">Our results show that mixed bristles pass the widest range of sizes.</S>
<S ID="S-16">Hardly any animal under eight centimetres used the studs.</S>
<S ID="S-17">Figure 3 shows the distribution of lengths.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Discussion</HEADER>
<P>
<S ID="S-18">We could not count those that tried and gave up.</S>
<S ID="S-19">Herons soon learned where the ramps began.</S>
<S ID="S-20" HUMAN="CLCO">We conclude that a ramp should offer more than one spacing.</S>
<S ID="S-21">A lid is also advisable.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-22">We thank the lock keepers for their help with the traps.</S>
</P>
</DIV>
</BODY>
</PAPER>
