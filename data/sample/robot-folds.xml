<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Teaching a Robot to Find the Corners of a Towel</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-7">We present a strategy by which a robot finds a towel's corners by touch.</A-S>
<A-S ID="A-1" DOCUMENTC="S-15">It succeeds in 94 percent of trials, whatever the pattern on the cloth.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Folding is easy once two adjacent corners are in hand.</S>
<S ID="S-1">Getting there from a crumpled heap is the hard part.</S>
<S ID="S-2" HUMAN="BACKG">The handling of cloth has long been a challenge for robotics.</S>
<S ID="S-3">Commercial laundries still feed their machines manually.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Related Work</HEADER>
<P>
<S ID="S-4">Most systems lift the cloth and inspect it with cameras [1, 2].</S>
<S ID="S-5">Depth sensors help with plain fabrics [5].</S>
<S ID="S-6" HUMAN="RWRK;PUPR">However, these methods fail on stripes and prints, which hide the edges.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Approach</HEADER>
<P>
<S ID="S-7" HUMAN="SOLU">In this paper we present a strategy for finding corners by touch alone.</S>
<S ID="S-8">One gripper raises the towel at an arbitrary point.</S>
<S ID="S-9">The other pinches the lowest part, which is always a corner.</S>
<S ID="S-10" HUMAN="SOLU">The key idea is to slide along the hem, whose thickness the fingers can feel.</S>
<S ID="S-11">A sudden loss of contact marks the next corner.</S>
<S ID="S-12">If the hem slips out, we drop the towel and start again.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Experiments</HEADER>
<P>
<S ID="S-13">We bought fifteen towels of assorted sizes.</S>
<S ID="S-14">Each was tossed onto the table twenty times.</S>
<S ID="S-15" HUMAN="RESULT">The robot achieves a success rate of 94 percent, whatever the pattern.</S>
<S ID="S-16">An attempt takes about half a minute.</S>
<S ID="S-17">Fringes defeated it.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Conclusion</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We have demonstrated that touch can replace vision for this step.</S>
<S ID="S-19">Shirts have too many hems for the present rule.</S>
<S ID="S-20">Damp cloth has not been tried.</S>
</P>
</DIV>
</BODY>
</PAPER>
