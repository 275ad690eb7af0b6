<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Where to Shelve Books that Travel between Branches</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">We study libraries in which books stay wherever they are returned.</A-S>
<A-S ID="A-1" DOCUMENTC="S-14">A simple quota prevents shelves from overflowing and halves the van traffic.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">Readers borrow near home and return near work.</S>
<S ID="S-1">Carrying every book back keeps two vans busy in our city.</S>
<S ID="S-2" HUMAN="BACKG">In recent years many libraries have let their stock float instead.</S>
<S ID="S-3" HUMAN="PUPR">The main drawback of this policy is that branches near stations overflow while others empty.</S>
</P>
<P>
<S ID="S-4">Shared bicycles pose a similar puzzle [2].</S>
<S ID="S-5">Books differ in that no two titles are interchangeable.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">A Quota Rule</HEADER>
<P>
<S ID="S-6" HUMAN="SOLU">We propose a rule that gives each branch a quota for every genre.</S>
<S ID="S-7">A returned book stays if there is room under the quota.</S>
<S ID="S-8">Otherwise it goes to the branch with the greatest shortfall.</S>
<S ID="S-9">Second copies always move on.</S>
<S ID="S-10">Quotas are revised each quarter from loans.</S>
<S ID="S-11">Staff see nothing but a destination on the screen.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Simulation</HEADER>
<P>
<S ID="S-12">We replayed 1.9 million loans from fourteen branches.</S>
<S ID="S-13">Reservations were served first, as they are today.</S>
<S ID="S-14" HUMAN="RESULT">Our experiments show that van traffic is halved and no shelf overflows.</S>
<S ID="S-15">Picture books float best.</S>
<S ID="S-16">Local history hardly moves under any policy.</S>
<S ID="S-17">The variety on offer is plotted in Figure 5.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Conclusion</HEADER>
<P>
<S ID="S-18" HUMAN="CLCO;SOLU">We have described a compromise that keeps most of the savings of a floating stock.</S>
<S ID="S-19">The replay cannot show how browsing responds to different shelves.</S>
<S ID="S-20">Two branches have agreed to a pilot.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-21">We thank the circulation desk for exporting the loan records.</S>
</P>
</DIV>
</BODY>
</PAPER>
