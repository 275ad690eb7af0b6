<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Closing Rules in Livestock Auctions Online</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">We examine how the closing rule affects prices in online cattle sales.</A-S>
<A-S ID="A-1" DOCUMENTC="S-14">Extending the deadline after each bid raises them by three percent.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Many cattle markets have moved from the ring to the screen.</S>
<S ID="S-1">Some close each lot at a fixed time, while others extend it after a late bid.</S>
<S ID="S-2" HUMAN="TOPIC">The subject of this paper is the effect of auction rules on what farmers earn.</S>
<S ID="S-3">Theory gives no clear answer [1].</S>
</P>
<P>
<S ID="S-4" HUMAN="RWRK">Previous studies have compared different websites, whose customers differ in many ways [2, 3].</S>
<S ID="S-5">Such comparisons confuse the rule with the crowd.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Data and Method</HEADER>
<P>
<S ID="S-6">One cooperative changed its software region by region over two years.</S>
<S ID="S-7" HUMAN="SOLU">Our method is based on comparing each region with those that had not yet switched.</S>
<S ID="S-8">The records cover 58,000 lots.</S>
<S ID="S-9">We control for breed, weight and season.</S>
<S ID="S-10">Lots withdrawn by the seller are omitted.</S>
<S ID="S-11">Standard errors are clustered by sale.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Findings</HEADER>
<P>
<S ID="S-12">Prices moved in parallel before the change.</S>
<S ID="S-13">Under the fixed deadline, two bids in five came in the last ten seconds.</S>
<S ID="S-14" HUMAN="RESULT">We find that extending the deadline raises prices by three percent.</S>
<S ID="S-15">The gain is larger for small lots.</S>
<S ID="S-16">Sales now last about twenty minutes longer.</S>
<S ID="S-17">The number of buyers did not change.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Concluding Remarks</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We conclude that a fixed deadline favours buyers with fast connections at the sellers' expense.</S>
<S ID="S-19">Sheep sales offer a chance to repeat the exercise.</S>
<S ID="S-20">Collusion is beyond the reach of our data.</S>
</P>
</DIV>
</BODY>
</PAPER>
