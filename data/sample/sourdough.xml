<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Temperature and Acidity in Rye Sourdough</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-4">We investigate how resting temperature governs the acids in rye sourdough.</A-S>
<A-S ID="A-1" DOCUMENTC="S-14">Cool doughs contain twice as much acetic acid as warm ones.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Background</HEADER>
<P>
<S ID="S-0">Rye flour needs acid if it is to bake into a loaf that can be sliced.</S>
<S ID="S-1">Bakers obtain it from a culture of yeasts and lactic bacteria.</S>
<S ID="S-2" HUMAN="BACKG">It is well known that the flavour of the bread depends on the balance of two acids.</S>
<S ID="S-3">Handbooks give conflicting advice on how to shift that balance [1, 2].</S>
</P>
<P>
<S ID="S-4" HUMAN="PUPR">The aim of this paper is to establish how resting temperature governs the acids in the dough.</S>
<S ID="S-5">Wheat doughs are left aside.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Materials and Methods</HEADER>
<P>
<S ID="S-6">One starter was divided among eighteen jars.</S>
<S ID="S-7">These rested in water baths at 18, 24 and 30 degrees.</S>
<S ID="S-8">We drew a sample every two hours.</S>
<S ID="S-9" HUMAN="SOLU">Our method is based on titrating each sample before and after the volatile acid is distilled off.</S>
<S ID="S-10">All flour came from a single sack.</S>
<S ID="S-11">The jars were moved between baths after each batch.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-12">Total acidity rose fastest in the warmest bath.</S>
<S ID="S-13">After sixteen hours it had levelled off everywhere.</S>
<S ID="S-14" HUMAN="RESULT">Our results show that cool doughs contain twice as much acetic acid as warm ones.</S>
<S ID="S-15">One jar grew mould and was discarded.</S>
<S ID="S-16">Loaf volume hardly varied, as can be seen in Table 3.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Discussion</HEADER>
<P>
<S ID="S-17">A similar trend has been reported for barley mash [6].</S>
<S ID="S-18">The bacteria themselves were not identified.</S>
<S ID="S-19" HUMAN="CLCO">These findings suggest that a baker can steer flavour without changing the starter.</S>
<S ID="S-20">Stiffer doughs would be worth a separate study.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-21">We are grateful to the mill that donated the flour.</S>
</P>
</DIV>
</BODY>
</PAPER>
