<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Stair Climbing after Knee Replacement</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-4">We test whether early practice on stairs speeds recovery from knee replacement.</A-S>
<A-S ID="A-1" DOCUMENTC="S-14">Patients who practised regained independence nine days sooner.</A-S>
<A-S ID="A-2">Pain was no worse.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Background</HEADER>
<P>
<S ID="S-0" HUMAN="BACKG">Knee replacement has become one of the most common planned operations.</S>
<S ID="S-1">Stairs are what patients fear most on going home.</S>
<S ID="S-2">Usual care postpones them until the third week.</S>
<S ID="S-3" HUMAN="PUPR">To our knowledge, no trial has tested that delay.</S>
</P>
<P>
<S ID="S-4" HUMAN="PUPR">The aim of this study is to determine whether early practice on stairs speeds recovery.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Methods</HEADER>
<P>
<S ID="S-5">Adults awaiting a first replacement were eligible.</S>
<S ID="S-6">We excluded those with disorders of balance.</S>
<S ID="S-7">Sealed envelopes assigned 126 patients to two groups.</S>
<S ID="S-8">One group climbed a four-step frame daily from the second day.</S>
<S ID="S-9">The other walked a corridor for the same time.</S>
<S ID="S-10">Assessors did not know the allocation.</S>
<S ID="S-11">The main outcome was a full flight climbed without help.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-12">Five patients were lost to follow-up.</S>
<S ID="S-13">The groups were alike in age and weight.</S>
<S ID="S-14" HUMAN="RESULT">We found that early practice brought independence nine days sooner.</S>
<S ID="S-15">Pain scores did not differ.</S>
<S ID="S-16">There was one fall in each group, neither serious.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Discussion</HEADER>
<P>
<S ID="S-17">All operations took place in a single hospital.</S>
<S ID="S-18">By six months the advantage had gone.</S>
<S ID="S-19" HUMAN="CLCO">Our findings suggest that there is no reason to keep patients off the stairs.</S>
<S ID="S-20">Frailer people should be studied before the advice is made general.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-21">We are grateful to the ward's physiotherapists.</S>
</P>
</DIV>
</BODY>
</PAPER>
