<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>What "Shall" Means in Tenancy Agreements</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-8">We analyse the uses of "shall" in two thousand tenancy agreements.</A-S>
<A-S ID="A-1" DOCUMENTC="S-13">Fewer than half impose a duty.</A-S>
<A-S ID="A-2" DOCUMENTC="S-17">We argue that the word should be dropped from standard forms.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Drafting manuals reserve "shall" for obligations [1].</S>
<S ID="S-1">Courts have nevertheless read it as "may", "will" and "is".</S>
<S ID="S-2" HUMAN="TOPIC">This article deals with the language of contracts that lay people sign.</S>
<S ID="S-3">A tenant seldom has a lawyer at hand.</S>
</P>
<P>
<S ID="S-4" HUMAN="RWRK">Earlier work has concentrated on statutes, which are written by specialists [2, 3].</S>
<S ID="S-5">Leases are more often patched together from older leases.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Material</HEADER>
<P>
<S ID="S-6">The agreements were lodged with a deposit scheme over five years.</S>
<S ID="S-7">Names and addresses had been removed.</S>
<S ID="S-8" HUMAN="SOLU">We analyse each use of the word by asking who, if anyone, could be in breach.</S>
<S ID="S-9">Take the clause "notice shall be deemed served".</S>
<S ID="S-10">Nobody can disobey it.</S>
<S ID="S-11">Doubtful cases were put in a class of their own.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Findings</HEADER>
<P>
<S ID="S-12">The word occurs 61,000 times.</S>
<S ID="S-13" HUMAN="RESULT">We found that only 44 percent of its uses impose a duty.</S>
<S ID="S-14">Most of the rest state definitions or future events.</S>
<S ID="S-15">A typical lease mixes three senses on its first page.</S>
<S ID="S-16">Forms that use "must" are far more consistent.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusion</HEADER>
<P>
<S ID="S-17" HUMAN="CLCO">We have argued that the word is beyond rescue and should be dropped from standard forms.</S>
<S ID="S-18">Existing leases would be unaffected.</S>
<S ID="S-19">Commercial contracts may tell another story.</S>
<S ID="S-20">How tenants themselves read these clauses has yet to be asked.</S>
</P>
</DIV>
</BODY>
</PAPER>
