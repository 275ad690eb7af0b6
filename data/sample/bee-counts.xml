<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Counting Bees at the Hive Entrance with a Light Barrier</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-4">We present a light barrier that counts bees as they leave and enter a hive.</A-S>
<A-S ID="A-1" DOCUMENTC="S-14">Its daily totals are within four percent of counts from video.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0" HUMAN="BACKG">In recent years there has been growing interest in the early detection of colony collapse.</S>
<S ID="S-1">Foragers that fail to return are among the first signs of trouble.</S>
<S ID="S-2">A keeper who visits once a week will miss them.</S>
<S ID="S-3">Cameras can watch the entrance, but they drain a battery in two days [1].</S>
</P>
<P>
<S ID="S-4" HUMAN="PUPR;SOLU">In this paper we present a light barrier that counts bees as they leave and enter the hive.</S>
<S ID="S-5">Section 2 describes the device and Section 3 its trial.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">The Device</HEADER>
<P>
<S ID="S-6">The entrance is divided into twelve tunnels, each eight millimetres wide.</S>
<S ID="S-7">Two infrared beams cross every tunnel.</S>
<S ID="S-8" HUMAN="SOLU">Our approach is to infer the direction of travel from the order in which the beams are broken.</S>
<S ID="S-9">A bee that turns back breaks the same beam twice and is ignored.</S>
<S ID="S-10">Drones are too large for the tunnels and use a side gate.</S>
</P>
<P>
<S ID="S-11">We mounted the unit on six hives in an orchard.</S>
<S ID="S-12">A small solar panel kept it running from April to August.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-13">Forty hours of video served as the reference.</S>
<S ID="S-14" HUMAN="RESULT">The results show that daily totals are within four percent of the video counts.</S>
<S ID="S-15">Most errors occurred on hot afternoons, when bees crowd the tunnels to fan.</S>
<S ID="S-16">Wax had to be scraped from the lenses twice.</S>
<S ID="S-17">Figure 2 plots the traffic for a typical day.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusion</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We have shown that a cheap counter can follow foraging through a whole season.</S>
<S ID="S-19">Whether the losses it records predict collapse is still an open question.</S>
<S ID="S-20">A winter trial is planned.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-21">We thank the orchard's owners for the use of their hives.</S>
</P>
</DIV>
</BODY>
</PAPER>
