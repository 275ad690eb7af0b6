<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Vowel Length in Two Valley Dialects</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0" DOCUMENTC="S-4">We argue that vowel length in the upper valley is giving way to a contrast of pitch.</A-S>
<A-S ID="A-1">The evidence comes from three generations of speakers.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">The two dialects are separated by a gorge that had no road until 1961.</S>
<S ID="S-1">Both distinguish long from short vowels, according to the standard grammar [1].</S>
<S ID="S-2" HUMAN="BACKG">The loss of such contrasts has long been a central question in historical phonology.</S>
<S ID="S-3">Visitors remark that young people in the upper valley seem to sing.</S>
</P>
<P>
<S ID="S-4" HUMAN="CLCO;PUPR">In this paper we argue that length in the upper valley is giving way to a contrast of pitch.</S>
<S ID="S-5">We begin with the recordings.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Data</HEADER>
<P>
<S ID="S-6">Thirty-six speakers took part, the oldest aged ninety.</S>
<S ID="S-7">Each named eighty pictures in a quiet kitchen.</S>
<S ID="S-8" HUMAN="SOLU">Our approach is to compare grandparents, parents and children within the same household.</S>
<S ID="S-9">Vowel boundaries were placed on the spectrogram.</S>
<S ID="S-10">Whispered tokens were thrown out.</S>
<S ID="S-11">Consider the words for roof and goat in example (3).</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Analysis</HEADER>
<P>
<S ID="S-12">Among the old, long vowels last almost twice as long as short ones.</S>
<S ID="S-13" HUMAN="RESULT">The results show that the difference has shrunk to twelve milliseconds among the children.</S>
<S ID="S-14">Formerly long vowels now carry a falling tone.</S>
<S ID="S-15">Nothing comparable happens below the gorge.</S>
<S ID="S-16">Girls are somewhat ahead of boys.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Discussion</HEADER>
<P>
<S ID="S-17">Contact with the standard language cannot be the cause, since it has no tones.</S>
<S ID="S-18" HUMAN="CLCO">We conclude that a tonal system can arise within three generations.</S>
<S ID="S-19">Listening tests should show which cue the children attend to.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-20">We thank the families for their patience and their coffee.</S>
</P>
</DIV>
</BODY>
</PAPER>
