<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Telling Scribes Apart in Harbour Ledgers</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-9">We describe a method for attributing ledger pages to scribes by their abbreviations.</A-S>
<A-S ID="A-1" DOCUMENTC="S-14">It agrees with signed pages in nine cases out of ten.</A-S>
<A-S ID="A-2">The ledgers turn out to be the work of a small, stable office.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">The harbour ledgers fill sixty volumes and cover nearly a century.</S>
<S ID="S-1">Only one page in thirty bears a signature.</S>
<S ID="S-2" HUMAN="PUPR">We address the problem of attributing the unsigned pages to their scribes.</S>
<S ID="S-3">Knowing the writer would help to date many loose leaves.</S>
</P>
<P>
<S ID="S-4">Letter shapes are the traditional evidence [1].</S>
<S ID="S-5" HUMAN="RWRK">Previous work has relied on sharp images, from which slant and stroke width are measured [2].</S>
<S ID="S-6">Our volumes survive only on scratched microfilm.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Approach</HEADER>
<P>
<S ID="S-7">Clerks shortened common words in ways of their own.</S>
<S ID="S-8">The word for barrel alone appears in fourteen forms.</S>
<S ID="S-9" HUMAN="SOLU">In this paper we describe a method for attributing pages by the abbreviations that they contain.</S>
<S ID="S-10">Each page becomes a vector of relative frequencies.</S>
<S ID="S-11">It is then assigned to the nearest signed page.</S>
<S ID="S-12">Pages with fewer than twenty abbreviations are skipped.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Evaluation</HEADER>
<P>
<S ID="S-13">We hid each signature in turn.</S>
<S ID="S-14" HUMAN="RESULT">The method achieves an accuracy of 91 percent on the signed pages.</S>
<S ID="S-15">Two clerks, probably master and apprentice, account for most of the confusion.</S>
<S ID="S-16">An example is given in Figure 4.</S>
<S ID="S-17">Ink colour could not be checked.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusion</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO;SOLU">We have presented a way of identifying scribes that survives poor reproduction.</S>
<S ID="S-19">Seven hands wrote four fifths of the collection.</S>
<S ID="S-20">Customs rolls from other ports are an obvious next step.</S>
<S ID="S-21">The transcriptions are available on request.</S>
</P>
</DIV>
</BODY>
</PAPER>
