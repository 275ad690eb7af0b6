<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Teaching Fractions on a Number Line</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Children often treat a fraction as two separate numbers.</A-S>
<A-S ID="A-1" DOCUMENTC="S-14">We show that ten short lessons with a number line reduce this error.</A-S>
<A-S ID="A-2">The gain persists for six months.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Many ten-year-olds believe that an eighth is more than a third.</S>
<S ID="S-1">They are comparing the denominators as whole numbers.</S>
<S ID="S-2" HUMAN="BACKG">Misconceptions of this kind have received much attention in the study of learning.</S>
<S ID="S-3">Textbooks mostly introduce fractions as slices of a pie.</S>
</P>
<P>
<S ID="S-4" HUMAN="RWRK;PUPR">However, previous studies of alternatives were run by researchers and not by ordinary teachers [1, 2].</S>
<S ID="S-5">What works in a laboratory may wilt in a class of thirty.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">The Lessons</HEADER>
<P>
<S ID="S-6" HUMAN="SOLU">In this paper we describe a sequence of ten lessons built around a line chalked on the floor.</S>
<S ID="S-7">Pupils stand where they think a fraction belongs.</S>
<S ID="S-8">The class then checks by folding a rope.</S>
<S ID="S-9">No lesson lasts more than a quarter of an hour.</S>
<S ID="S-10">Teachers received a leaflet and no other preparation.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Evaluation</HEADER>
<P>
<S ID="S-11">Twenty-four classes were assigned by lot.</S>
<S ID="S-12">We tested them before, just after and half a year later.</S>
<S ID="S-13">The papers were marked blind.</S>
<S ID="S-14" HUMAN="RESULT">We find that the error falls from 46 percent of answers to 19.</S>
<S ID="S-15">Little of the gain had faded at the last test.</S>
<S ID="S-16">Adding fractions was no easier than before.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Discussion</HEADER>
<P>
<S ID="S-17">Novelty may account for some of the enthusiasm.</S>
<S ID="S-18" HUMAN="CLCO">These findings suggest that a sense of size can be taught apart from calculation.</S>
<S ID="S-19">Decimals could be approached in the same way.</S>
<S ID="S-20">The leaflet is reproduced in Appendix B.</S>
</P>
</DIV>
</BODY>
</PAPER>
