<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Evicting Cache Entries by Time of Day</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-6">We propose an eviction policy that remembers daily rhythms.</A-S>
<A-S ID="A-1" DOCUMENTC="S-15">On traces from a news site it avoids one miss in eight.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Crosswords are requested at breakfast and recipes at six.</S>
<S ID="S-1">A cache that favours recent items forgets both overnight.</S>
<S ID="S-2" HUMAN="PUPR">This paper addresses the problem of keeping items whose popularity comes and goes.</S>
<S ID="S-3">Every miss costs a trip to the origin server.</S>
</P>
<P>
<S ID="S-4">Learned policies can capture such cycles [6].</S>
<S ID="S-5" HUMAN="RWRK">Unlike previous approaches, ours needs neither training nor floating-point arithmetic.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Design</HEADER>
<P>
<S ID="S-6" HUMAN="SOLU;PUPR">In this work we propose an eviction policy that remembers daily rhythms.</S>
<S ID="S-7">Each entry carries twenty-four bits, one for every hour.</S>
<S ID="S-8">A request sets the bit of the current hour.</S>
<S ID="S-9">Bits are cleared at random, so that old habits fade.</S>
<S ID="S-10" HUMAN="SOLU">The main idea is to evict the entry whose next set bit lies furthest ahead.</S>
<S ID="S-11">We sample sixteen entries instead of scanning them all.</S>
<S ID="S-12">Ties are broken by age.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Measurements</HEADER>
<P>
<S ID="S-13">The traces span five weeks and two billion requests.</S>
<S ID="S-14">The first week only warms the cache.</S>
<S ID="S-15" HUMAN="RESULT">Our experiments show that one miss in eight is avoided.</S>
<S ID="S-16">Throughput drops by two percent.</S>
<S ID="S-17">On a worldwide video trace, where time zones blur the rhythm, nothing is gained.</S>
<S ID="S-18">Figure 7 varies the size of the cache.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusion</HEADER>
<P>
<S ID="S-19" HUMAN="CLCO">We have demonstrated that three bytes of history can stand in for a learned model.</S>
<S ID="S-20">Weekly cycles would need seven bits more.</S>
<S ID="S-21">The change to summer time causes one bad morning.</S>
</P>
</DIV>
</BODY>
</PAPER>
