import random

import numpy as np
import pytest

from cuebook.corpus.text.sentences import split_sentences
from cuebook.corpus.text.tokens import tokenize, tokenize_all
from cuebook.corpus.text.unspaced import closed_up, joined


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("用BERT-base提高3.5个点[12]。", "用 bert-base 提 高 3.5 个 点 [REF] 。"),
        ("中-英ＧＰＴ４", "中 - 英 gpt4"),
        ("ﾃﾞｰﾀを使った", "デー タ を 使 っ た"),
        ("ให้\u200bเห็นว่า", "ให้ เห็ น ว่า"),
        ("ភាសាខ្មែរ", "ភា សា ខ្មែ រ"),
        ("မြန်မာ", "မြန် မာ"),
        ("大韓民國은 민주 국가", "大韓民國은 민주 국가"),
    ],
)
def test_unspaced_letters_are_tokens(text, tokens):
    found = tokenize(text)
    assert [token.text for token in found] == tokens.split()
    assert [tokenize(text[start:end])[0].text for _, start, end in found] == tokens.split()


def test_offsets_and_arrays_agree_on_any_mixture():
    chance = random.Random(0)
    signs = "中文のデーﾃﾞゟเกำ้น\u17d2ខa1.-' \u200b\xad\u0301한，"
    texts = ["".join(chance.choices(signs, k=chance.randrange(12))) for _ in range(2000)]
    together = tokenize_all(texts)
    some = together.select(np.arange(0, len(texts), 7))
    for number, text in enumerate(texts):
        tokens = tokenize(text)
        assert together.words(number) == [token.text for token in tokens]
        assert all(0 <= start < end <= len(text) for _, start, end in tokens)
        if number % 7 == 0:
            whole = [token.text for token in tokenize(text, rules=1)]
            assert some.unsplit.tokens.words(number // 7) == whole


def test_tokens_are_written_as_their_script_writes_them():
    assert joined(["^", "如", "图", "[NUM]", "所", "示"]) == "^ 如图 [NUM] 所示"
    assert joined(token.text for token in tokenize("นำเสนอ")) == "นำเสนอ"
    assert closed_up("at 北 京 university") == "at 北京 university"
    assert closed_up("結 果 、 本 稿") == "結果、本稿"


@pytest.mark.parametrize(
    "sentences",
    [
        ["他说：“很好。”", "然后走了。"],
        ["准确率为3.5%。[12]", "真的吗?", "是的!", "见（图1。下同）所示。"],
        ["本稿では，手法を示す．", "精度は３．５である．", "「速い。安い。」と述べた。"],
        ["ខ្ញុំទៅផ្ទះ។", "គាត់មក។"],
        [
            "งานวิจัยนี้ศึกษาผลของอุณหภูมิต่อการงอกของเมล็ด และการเติบโตของต้นกล้าในโรงเรือนแบบปิด ",
            "ผลการทดลองแสดงให้เห็นว่า เมล็ดงอกได้ดีที่สุดที่อุณหภูมิ 25 องศาเซลเซียส",
        ],
    ],
)
def test_sentences_are_found_whatever_the_language_is_said_to_be(sentences):
    text = "".join(sentences)
    assert [text[a:b] for a, b in split_sentences(text)] == [s.strip() for s in sentences]
