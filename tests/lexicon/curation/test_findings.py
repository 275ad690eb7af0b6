import pytest

from cuebook.lexicon.curation.findings import Findings
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.patterns import PatternError
from support.workbench import small_corpus


def test_a_pattern_too_large_to_match_does_not_hide_the_others():
    word_classes = {"MANY": tuple(f"word{n} more" for n in range(100))}
    findings, huge = Findings(Concordance(small_corpus(), word_classes)), "@MANY @MANY @MANY"
    with pytest.raises(PatternError):
        findings.check(huge)
    assert [len(each) for each in findings.wordings([[huge], ["we show", huge]])] == [0, 1]
    assert findings.coverage("CO/CL", [huge, "we show"]) == 0.5
    assert findings.matched(huge).evidence.sentences == 0
