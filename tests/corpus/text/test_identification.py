import pytest

from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.text.identification import other_language

GERMAN = (
    "In dieser Arbeit untersuchen wir, wie sich die Temperatur auf das Wachstum junger Bäume "
    "auswirkt. Die Ergebnisse zeigen, dass warme Winter den Austrieb deutlich verzögern."
)
ENGLISH = (
    "In this paper we ask how temperature affects the growth of young trees near 北京. The results "
    "show that warm winters delay their budding, and that the effect is greatest in the north."
)
TERSE = (
    "Patient admitted Monday, severe chest pain, shortness of breath. Blood pressure high. Started "
    "aspirin, oxygen therapy. Discharged home Friday, stable condition, follow-up next week."
)
CHINESE = (
    "本文使用 BERT 模型研究温度对幼树生长的影响。实验结果表明，温暖的冬季明显推迟了发芽的时间。"
)


@pytest.mark.parametrize(
    ("texts", "language", "likely"),
    [
        ([GERMAN], "en", "de"),
        ([GERMAN], "de", None),
        ([ENGLISH], "de", "en"),
        ([CHINESE], "en", "zh"),
        ([CHINESE], "zh", None),
        ([ENGLISH], "en", None),
        ([TERSE], "en", None),
        ([ENGLISH] * 6 + [GERMAN] * 2, "en", None),
        (["Guten Tag."], "en", None),
        (["12 + 7 = 19; (3.5, 4.1)"] * 50, "en", None),
        ([GERMAN], "gsw", None),
        ([], "en", None),
    ],
)
def test_only_a_plain_difference_is_reported(texts, language, likely):
    document = Document("a", tuple(map(Sentence, texts)))
    assert other_language([document], language) == likely
