<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Later School Starts and Pupils' Sleep</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-5">We examine what happened to sleep when four schools moved their first lesson to nine.</A-S>
<A-S ID="A-1" DOCUMENTC="S-13">Pupils slept 34 minutes longer.</A-S>
<A-S ID="A-2">Bedtimes did not drift.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0" HUMAN="BACKG">It is well known that the body clock runs late during adolescence.</S>
<S ID="S-1">School timetables take little notice of this.</S>
<S ID="S-2">Critics of a later start expect pupils simply to stay up longer.</S>
</P>
<P>
<S ID="S-3" HUMAN="RWRK">Previous studies have relied on diaries, which overstate sleep by up to an hour [2].</S>
<S ID="S-4">Few followed their subjects beyond one term [3].</S>
<S ID="S-5" HUMAN="PUPR">The purpose of this study is to examine what happens to sleep when the first lesson moves to nine.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Methods</HEADER>
<P>
<S ID="S-6">Four schools changed their hours and four did not.</S>
<S ID="S-7">We recruited 412 pupils aged fourteen to sixteen.</S>
<S ID="S-8">Parents gave written consent.</S>
<S ID="S-9">Everyone wore a wrist sensor for two weeks in autumn and again a year later.</S>
<S ID="S-10">Nights before holidays were dropped.</S>
<S ID="S-11">The model includes a random effect for each class.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-12">Complete records were obtained from 371 pupils.</S>
<S ID="S-13" HUMAN="RESULT">We found that pupils at the late schools slept 34 minutes longer.</S>
<S ID="S-14">Their bedtimes moved by only five minutes.</S>
<S ID="S-15">Lateness fell, while marks stayed the same.</S>
<S ID="S-16">Details appear in Table 2.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Discussion</HEADER>
<P>
<S ID="S-17">The schools volunteered, so they may not be typical.</S>
<S ID="S-18">Rural pupils, tied to an early bus, gained least.</S>
<S ID="S-19" HUMAN="CLCO">Our findings suggest that the extra time is really spent asleep.</S>
<S ID="S-20">Effects on sport and part-time jobs were not measured.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-21">We are grateful to the school nurses who handed out the sensors.</S>
</P>
</DIV>
</BODY>
</PAPER>
