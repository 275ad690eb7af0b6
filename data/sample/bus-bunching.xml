<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Holding Rules against Bus Bunching</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Buses on busy routes tend to arrive in pairs.</A-S>
<A-S ID="A-1" DOCUMENTC="S-8">We propose a holding rule that needs only the gap to the following bus.</A-S>
<A-S ID="A-2" DOCUMENTC="S-15">In simulation it cuts waiting time by a fifth.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">A late bus collects more passengers and so falls further behind.</S>
<S ID="S-1">The one after it finds empty stops and catches up.</S>
<S ID="S-2" HUMAN="TOPIC">This paper is concerned with the control of headways on urban bus routes.</S>
<S ID="S-3">Operators usually pad the timetable, which slows every journey.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Related Work</HEADER>
<P>
<S ID="S-4">Optimal control of a whole fleet was first studied in [2].</S>
<S ID="S-5">Later models added transfers and limited capacity [3, 4].</S>
<S ID="S-6" HUMAN="RWRK;PUPR">However, previous approaches require forecasts of demand that few operators possess.</S>
<S ID="S-7">Drivers also distrust instructions that they cannot understand [5].</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Method</HEADER>
<P>
<S ID="S-8" HUMAN="SOLU">We propose a holding rule that needs only the gap to the following bus.</S>
<S ID="S-9">At each control stop the driver waits for a fixed share of that gap.</S>
<S ID="S-10">No wait may exceed ninety seconds.</S>
<S ID="S-11">We set the share to one third after a few trial runs.</S>
</P>
<P>
<S ID="S-12">The simulated route has 34 stops and eleven vehicles.</S>
<S ID="S-13">Passengers arrive at random, at rates taken from ticket records.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Experiments</HEADER>
<P>
<S ID="S-14">Each scenario was run two hundred times.</S>
<S ID="S-15" HUMAN="RESULT">We found that the rule cuts mean waiting time by 21 percent.</S>
<S ID="S-16">Time on board rose by less than a minute.</S>
<S ID="S-17">Table 1 breaks these figures down by hour.</S>
<S ID="S-18">Road works near the terminus weakened the effect.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Conclusions</HEADER>
<P>
<S ID="S-19" HUMAN="CLCO">We conclude that local information is enough to keep buses evenly spaced.</S>
<S ID="S-20">Routes that share a corridor may behave differently.</S>
<S ID="S-21">We hope to test the rule on the street next year.</S>
</P>
</DIV>
</BODY>
</PAPER>
