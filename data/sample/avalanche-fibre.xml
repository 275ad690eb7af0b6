<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Detecting Avalanches with Buried Telephone Fibre</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-7">We describe a detector that uses the fibre beside a mountain road.</A-S>
<A-S ID="A-1" DOCUMENTC="S-13">It recognised every avalanche that reached the road during two winters.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">The pass is closed about twenty times each winter.</S>
<S ID="S-1">In fog, nobody knows whether a slope has already released.</S>
<S ID="S-2" HUMAN="BACKG">Remote detection of avalanches is an important problem for road authorities.</S>
<S ID="S-3">Radar covers one gully at a time [2].</S>
</P>
<P>
<S ID="S-4" HUMAN="PUPR">Unfortunately, existing systems are too costly to line a whole valley.</S>
<S ID="S-5">A telephone cable already runs along the verge.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Method</HEADER>
<P>
<S ID="S-6">Laser pulses sent down a spare strand reveal tiny strains along its length.</S>
<S ID="S-7" HUMAN="SOLU">This paper presents a detector that picks out avalanches from those vibrations.</S>
<S ID="S-8">Lorries are the chief source of confusion.</S>
<S ID="S-9">They move along the cable, whereas snow arrives across it.</S>
<S ID="S-10">We therefore measure the apparent speed of each disturbance.</S>
<S ID="S-11">Anything slower than traffic or shorter than ten seconds is dismissed.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-12">Patrol reports list 37 slides over two winters.</S>
<S ID="S-13" HUMAN="RESULT">The results show that all 22 that reached the road were recognised.</S>
<S ID="S-14">So were nine that stopped above it.</S>
<S ID="S-15">A snow blower raised three false alarms.</S>
<S ID="S-16">Warnings arrived within half a minute.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusions</HEADER>
<P>
<S ID="S-17" HUMAN="CLCO;SOLU">We have presented a way to watch thirty kilometres of road from one cabinet.</S>
<S ID="S-18">Small powder slides remain inaudible.</S>
<S ID="S-19">Rockfall could perhaps be caught in summer.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-20">We would like to thank the road crew for sharing their logbooks.</S>
</P>
</DIV>
</BODY>
</PAPER>
