<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Placing Street Names on Rotating Maps</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Labels on a rotating map collide and flicker.</A-S>
<A-S ID="A-1" DOCUMENTC="S-7">We present an algorithm that gives each label one unbroken range of angles.</A-S>
<A-S ID="A-2">It runs fast enough for a phone.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">A navigation display turns with the traveller, but its text stays upright.</S>
<S ID="S-1">Names that were well apart then run into each other.</S>
<S ID="S-2" HUMAN="TOPIC">This paper is concerned with the labelling of maps that rotate.</S>
<S ID="S-3">Hiding a name at each collision produces a distracting flicker.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Related Work</HEADER>
<P>
<S ID="S-4">The static problem is already intractable [1].</S>
<S ID="S-5">Zooming has been treated at length in [2] and [5].</S>
<S ID="S-6" HUMAN="RWRK">Previous work on rotation has relied on integer programming, which takes minutes for one district.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Algorithm</HEADER>
<P>
<S ID="S-7" HUMAN="SOLU">We present an algorithm that gives each label one unbroken range of angles.</S>
<S ID="S-8">Every pair of neighbours conflicts in at most four intervals.</S>
<S ID="S-9">We compute these once, when the tile is loaded.</S>
<S ID="S-10">Labels are then taken in order of importance.</S>
<S ID="S-11">Each receives the longest range still free.</S>
<S ID="S-12">Lemma 2 bounds the loss against the optimum.</S>
<S ID="S-13">Its proof is a routine packing argument.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Experiments</HEADER>
<P>
<S ID="S-14">Tiles from eight cities were used.</S>
<S ID="S-15" HUMAN="RESULT">The algorithm achieves 96 percent of the optimal visibility in three milliseconds a tile.</S>
<S ID="S-16">Medieval centres are the hardest cases.</S>
<S ID="S-17">Memory use is negligible.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Conclusion</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We have shown that a greedy choice removes flicker at almost no cost.</S>
<S ID="S-19">Tilted views are not covered.</S>
<S ID="S-20">It would be interesting to let labels slide along their streets.</S>
</P>
</DIV>
</BODY>
</PAPER>
