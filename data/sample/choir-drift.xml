<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Why Unaccompanied Choirs Go Flat</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-4">We investigate the drift of pitch in amateur choirs.</A-S>
<A-S ID="A-1" DOCUMENTC="S-14">Most of it arises at a few chord changes, not from fatigue.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">A choir that starts in tune often ends a semitone low.</S>
<S ID="S-1">Conductors blame tiredness, the weather or the tenors.</S>
<S ID="S-2" HUMAN="BACKG">It is widely accepted that singers prefer pure intervals to those of the piano.</S>
<S ID="S-3">Certain chains of pure intervals do not return to their starting point [1].</S>
</P>
<P>
<S ID="S-4" HUMAN="PUPR">In this paper we investigate whether this arithmetic explains the drift of real choirs.</S>
<S ID="S-5">Earlier measurements concern professional quartets [2].</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Procedure</HEADER>
<P>
<S ID="S-6">We wrote two hymns of equal length and range.</S>
<S ID="S-7" HUMAN="SOLU">Our approach is to build the suspect progression into one piece and keep it out of the other.</S>
<S ID="S-8">Eleven choirs sang both, in random order.</S>
<S ID="S-9">Every singer wore a throat microphone.</S>
<S ID="S-10">None was told the purpose of the session.</S>
<S ID="S-11">Pitch was taken from the middle of each note.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-12">The control hymn sank by nine cents on average.</S>
<S ID="S-13">Its twin sank by fifty-two.</S>
<S ID="S-14" HUMAN="RESULT">We found that three quarters of the drop occurs at four chord changes.</S>
<S ID="S-15">Singing last in the evening had no effect.</S>
<S ID="S-16">One choir, which rehearses with an organ, went sharp.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Discussion</HEADER>
<P>
<S ID="S-17" HUMAN="CLCO">These results suggest that going flat is partly a consequence of listening well.</S>
<S ID="S-18">Arrangers could avoid the progression or double the held note.</S>
<S ID="S-19">Larger rooms may alter the picture.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-20">We would like to thank the singers for giving up a rehearsal.</S>
</P>
</DIV>
</BODY>
</PAPER>
