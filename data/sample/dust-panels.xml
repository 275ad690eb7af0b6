<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Cleaning Schedules for Desert Solar Farms</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-7">We propose a method for deciding when to wash solar panels.</A-S>
<A-S ID="A-1" DOCUMENTC="S-14">It uses the forecast of dust storms and saves a third of the water.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Dust can rob a panel of one percent of its output every day.</S>
<S ID="S-1">Washing restores it but consumes scarce water.</S>
<S ID="S-2" HUMAN="TOPIC">This paper deals with the maintenance of solar farms in dry climates.</S>
<S ID="S-3">Most sites wash on a fixed calendar.</S>
</P>
<P>
<S ID="S-4">The best fixed interval has a closed form [3].</S>
<S ID="S-5" HUMAN="RWRK;PUPR">However, previous approaches assume that dust settles at a constant rate.</S>
<S ID="S-6">At our site half the yearly load arrived in nine days.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Method</HEADER>
<P>
<S ID="S-7" HUMAN="SOLU">In this paper we propose a method for deciding when to wash from the five-day forecast.</S>
<S ID="S-8">The state is the present loss, read from a pair of reference cells.</S>
<S ID="S-9">Each morning a short dynamic program weighs washing against waiting.</S>
<S ID="S-10">Light rain counts as a hazard, because it turns dust to cement.</S>
<S ID="S-11">The crew can clean one sixth of the field in a night.</S>
<S ID="S-12">We ignore wear on the glass.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-13">Three years of records were replayed.</S>
<S ID="S-14" HUMAN="RESULT">The results show that the same energy is produced with a third less water.</S>
<S ID="S-15">A perfect forecast would add only four points more.</S>
<S ID="S-16">The saving is greatest in spring.</S>
<S ID="S-17">Table 4 lists the costs that we assumed.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusions</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We have demonstrated that even a rough forecast is worth acting on.</S>
<S ID="S-19">Dry brushing robots would change the arithmetic.</S>
<S ID="S-20">Coastal sites, with their salt, deserve their own analysis.</S>
</P>
</DIV>
</BODY>
</PAPER>
