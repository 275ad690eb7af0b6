<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Rewetting a Drained Bog with Wool Dams</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-4">We report on dams of waste wool as a means of blocking drains in peat.</A-S>
<A-S ID="A-1" DOCUMENTC="S-13">They raise the water table as much as plastic sheet does.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0" HUMAN="BACKG">It is well known that drained peat releases carbon as it dries.</S>
<S ID="S-1">Blocking the ditches reverses the damage.</S>
<S ID="S-2">Plastic sheet is the usual material, and it stays in the ground for ever.</S>
<S ID="S-3">Hill farms meanwhile burn fleeces that they cannot sell.</S>
</P>
<P>
<S ID="S-4" HUMAN="PUPR">The goal of this work is to find out whether waste wool can block a drain.</S>
<S ID="S-5">Straw bales were tried in [3] and rotted within two winters.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Site and Methods</HEADER>
<P>
<S ID="S-6">The bog lies at 420 metres and was ditched in the 1950s.</S>
<S ID="S-7" HUMAN="SOLU">Our approach is to roll raw fleece into logs and pin them across the ditch with stakes.</S>
<S ID="S-8">Ten ditches received wool, ten plastic and ten nothing.</S>
<S ID="S-9">We sank a dipwell beside each dam.</S>
<S ID="S-10">Levels were read fortnightly for three years.</S>
<S ID="S-11">Sheep were fenced out.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-12">The wool leaked at first, until silt clogged it.</S>
<S ID="S-13" HUMAN="RESULT">The results show that both kinds of dam raise the water table by about fourteen centimetres.</S>
<S ID="S-14">One log washed away in a flood.</S>
<S ID="S-15">No residue of sheep dip was detected downstream.</S>
<S ID="S-16">Bog moss has begun to cover the pools.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusions</HEADER>
<P>
<S ID="S-17" HUMAN="CLCO">We conclude that wool is a practical substitute on gentle slopes.</S>
<S ID="S-18">Steep gullies still call for stone.</S>
<S ID="S-19">Monitoring will continue for another decade.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-20">We thank the estate for access to the moor.</S>
</P>
</DIV>
</BODY>
</PAPER>
