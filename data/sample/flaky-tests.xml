<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Finding Order-Dependent Tests by Bisection</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Some tests fail only after certain others have run.</A-S>
<A-S ID="A-1" DOCUMENTC="S-8">We present an algorithm that finds the culprit in a logarithmic number of runs.</A-S>
<A-S ID="A-2" DOCUMENTC="S-15">It explained 47 of 52 such failures.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">A test that passes alone may fail in company.</S>
<S ID="S-1">The usual cause is state left behind by an earlier test.</S>
<S ID="S-2" HUMAN="TOPIC">This paper deals with the diagnosis of hidden dependencies in large test suites.</S>
<S ID="S-3">Developers often respond by rerunning the build until it is green.</S>
</P>
<P>
<S ID="S-4">Tracing every write to memory reveals the dependency [3].</S>
<S ID="S-5" HUMAN="RWRK">In contrast to previous work, we treat the program as a black box.</S>
<S ID="S-6">Nothing has to be recompiled.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">The Algorithm</HEADER>
<P>
<S ID="S-7">Let the victim be the test that fails.</S>
<S ID="S-8" HUMAN="SOLU;PUPR">In this paper we present an algorithm that finds the culprit in a logarithmic number of runs.</S>
<S ID="S-9">The tests before the victim are split into halves.</S>
<S ID="S-10">Each half is run in a fresh process, followed by the victim.</S>
<S ID="S-11">If neither half provokes the failure, both are kept and split again.</S>
<S ID="S-12">We cache outcomes so that no order is tried twice.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Evaluation</HEADER>
<P>
<S ID="S-13">We collected failures from nineteen projects.</S>
<S ID="S-14">The largest suite has eleven thousand tests.</S>
<S ID="S-15" HUMAN="RESULT">Our experiments show that the algorithm explains 47 of the 52 failures.</S>
<S ID="S-16">The other five depended on the clock.</S>
<S ID="S-17">A median search took six minutes.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusion</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We have presented a simple tool that turns a mysterious failure into a pair of tests.</S>
<S ID="S-19">It does not repair them.</S>
<S ID="S-20">Suites that run in parallel need a different treatment.</S>
</P>
</DIV>
</BODY>
</PAPER>
