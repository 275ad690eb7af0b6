<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper, model-written and model-labelled. Its findings are fiction. -->
<PAPER>
<METADATA>
<TITLE>Fewer Alarms on a Night Ward</TITLE>
</METADATA>
<ABSTRACT>
<A-S ID="A-0">Most bedside alarms need no action.</A-S>
<A-S ID="A-1" DOCUMENTC="S-6">We evaluate a delay of fifteen seconds before an oxygen alarm sounds.</A-S>
<A-S ID="A-2" DOCUMENTC="S-13">Alarms fell by two thirds and no emergency was missed.</A-S>
</ABSTRACT>
<BODY>
<DIV DEPTH="1">
<HEADER ID="H-0">Introduction</HEADER>
<P>
<S ID="S-0">A monitored bed raises well over a hundred alarms a day.</S>
<S ID="S-1" HUMAN="BACKG">It is widely accepted that staff stop hearing signals which are nearly always false.</S>
<S ID="S-2">Patients, for their part, cannot sleep.</S>
<S ID="S-3">A finger clip that slips for a moment is the commonest trigger.</S>
</P>
<P>
<S ID="S-4" HUMAN="RWRK">Previous work has focused on intensive care, where a nurse is always in the room [3].</S>
<S ID="S-5">General wards have one nurse to ten beds at night.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-1">Methods</HEADER>
<P>
<S ID="S-6" HUMAN="PUPR;SOLU">In this study we evaluate a delay of fifteen seconds before the oxygen alarm sounds.</S>
<S ID="S-7">Very low readings bypass the delay.</S>
<S ID="S-8">Three wards adopted the setting in successive months.</S>
<S ID="S-9">The monitors' own logs supplied the counts.</S>
<S ID="S-10">We reviewed every call to the emergency team.</S>
<S ID="S-11">Noise was recorded in the corridor.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-2">Results</HEADER>
<P>
<S ID="S-12">The study covered 4,300 nights in bed.</S>
<S ID="S-13" HUMAN="RESULT">We found that alarms fell by two thirds and that no emergency was missed.</S>
<S ID="S-14">Those that remained were answered twice as fast.</S>
<S ID="S-15">Requests for sleeping tablets declined slightly.</S>
<S ID="S-16">Corridor noise was dominated by trolleys throughout.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-3">Discussion</HEADER>
<P>
<S ID="S-17">Emergencies are rare, so a small risk cannot be ruled out.</S>
<S ID="S-18">Children were not included.</S>
<S ID="S-19" HUMAN="CLCO">These results suggest that a quieter ward is also a more attentive one.</S>
<S ID="S-20">The setting has been kept.</S>
</P>
</DIV>
<DIV DEPTH="1">
<HEADER ID="H-4">Acknowledgements</HEADER>
<P>
<S ID="S-21">We thank the night staff of all three wards.</S>
</P>
</DIV>
</BODY>
</PAPER>
