<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Reading Quantities in Old Cookery Books</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Old recipes measure in eggshells, walnuts and pennyworths.</A-S>
<A-S ID="A-1" DOCUMENTC="S-6">We describe a system that converts such quantities to grams.</A-S>
<A-S ID="A-2" DOCUMENTC="S-15">Its estimates are close to those in modern editions.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Cooks of the eighteenth century seldom owned scales.</S>
<S ID="S-1">They wrote of butter the size of a walnut.</S>
<S ID="S-2" HUMAN="PUPR">We address the problem of turning such expressions into modern units.</S>
<S ID="S-3">Historians of diet need the numbers to estimate what people ate.</S>
</P>
<P>
<S ID="S-4" HUMAN="RWRK">Earlier work has focused on recipes from the web, where units come from a short list [1, 4].</S>
<S ID="S-5">Spelling is a further obstacle in our material.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">System Overview</HEADER>
<P>
<S ID="S-6" HUMAN="SOLU">This paper describes a system that converts household comparisons to grams.</S>
<S ID="S-7">A small grammar first marks the amount, the measure and the food.</S>
<S ID="S-8">The measure is looked up in a table of volumes.</S>
<S ID="S-9">Density supplies the final step.</S>
<S ID="S-10">Prices are handled separately, using market records for the year of printing.</S>
<S ID="S-11" HUMAN="SOLU">The key idea is to carry a range of values through every step instead of a single guess.</S>
<S ID="S-12">Phrases such as "enough" are left alone.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Evaluation</HEADER>
<P>
<S ID="S-13">We took 600 ingredient lines from books that have a modern edition.</S>
<S ID="S-14">The grammar covered 548 of them.</S>
<S ID="S-15" HUMAN="RESULT">Our experiments show that the range contains the editor's figure in 86 percent of cases.</S>
<S ID="S-16">Eggs, which were smaller then, cause a steady bias.</S>
<S ID="S-17">Some of the editors disagree among themselves.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusion</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO">We have described a converter that makes its uncertainty visible.</S>
<S ID="S-19">Manuscript recipes will be harder.</S>
<S ID="S-20">We have not yet cooked the results.</S>
</P>
</DIV>
</BODY>
</PAPER>
