<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Brushing Seedlings to Keep Them Short</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Greenhouse seedlings grow tall and weak.</A-S>
<A-S ID="A-1" DOCUMENTC="S-12">We show that brushing them twice a day shortens the stem without reducing the crop.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Crowded seedlings race one another for light.</S>
<S ID="S-1">Their long stems snap during planting.</S>
<S ID="S-2" HUMAN="BACKG">In recent years the chemicals that check this growth have been withdrawn in many countries.</S>
<S ID="S-3">Plants exposed to wind stay stocky without them [1].</S>
</P>
<P>
<S ID="S-4" HUMAN="PUPR">It is not yet known how little stimulation will do, or whether the harvest suffers.</S>
<S ID="S-5" HUMAN="PUPR">Our aim is to answer both questions for the tomato.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Materials and Methods</HEADER>
<P>
<S ID="S-6">Seed was sown in trays of 104 cells.</S>
<S ID="S-7" HUMAN="SOLU">We use a strip of cloth hung from the watering boom to stroke the leaves.</S>
<S ID="S-8">Trays received none, two, ten or forty passes a day.</S>
<S ID="S-9">Treatment began at the first true leaf.</S>
<S ID="S-10">After four weeks we measured height and stem width.</S>
<S ID="S-11">Twenty plants from each group were grown on outdoors.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-12" HUMAN="RESULT">Our results show that two passes a day shorten the stem by a quarter without reducing the crop.</S>
<S ID="S-13">Further passes added little.</S>
<S ID="S-14">At forty, the leaf edges were torn.</S>
<S ID="S-15">Flowering began on the same date in all groups.</S>
<S ID="S-16">Yields are summarised in Table 2.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Discussion</HEADER>
<P>
<S ID="S-17">Wet leaves should not be brushed, for fear of spreading disease.</S>
<S ID="S-18">Peppers proved more delicate in a side trial.</S>
<S ID="S-19" HUMAN="CLCO">We conclude that growers can control height with equipment that they already own.</S>
<S ID="S-20">The cloth needs washing once a week.</S>
</P>
</DIV>
</BODY>
</PAPER>
