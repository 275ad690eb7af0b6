import pytest

from cuebook.corpus.errors import InputError
from cuebook.corpus.text.inflection import bases, forms, lemma
from cuebook.corpus.text.languages import (
    check_language,
    english_words,
    is_english_word,
    stemmer,
    stop_words,
)


@pytest.mark.parametrize(
    "family",
    [
        "show shows showed shown showing",
        "be am is are was were been being",
        "study studies studied studying",
        "argue argues argued arguing",
        "plan plans planned planning",
        "hope hopes hoped hoping",
        "model models modeled modelled modeling modelling",
        "address addresses addressed addressing",
        "agree agrees agreed agreeing",
        "tie ties tied tying",
        "criterion criteria",
        "new newer newest",
    ],
)
def test_a_word_has_these_forms_and_no_other(family):
    base, *others = family.split()
    assert forms(base) & english_words() == {base, *others}
    assert {lemma(form, english_words()) for form in others} == {base}


@pytest.mark.parametrize("word", ["news", "during", "thus", "its", "evening", "series", "analysis"])
def test_what_only_looks_inflected_is_left(word):
    assert bases(word) == ()
    assert lemma(word) == word


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("de-AT", "de"),
        (" German", "de"),
        ("EN_us", "en"),
        ("eng", "en"),
        ("ger", "de"),
        ("haw", "haw"),
    ],
)
def test_language_codes(code, expected):
    assert check_language(code) == expected


@pytest.mark.parametrize("code", ["", "e", "klingon", "12"])
def test_what_is_no_language_code(code):
    with pytest.raises(InputError, match="ISO 639"):
        check_language(code)


def test_a_language_without_resources_still_works():
    assert stemmer("de")("zeigen") == stemmer("de")("zeige")
    assert stemmer("haw")("aloha") == "aloha"
    assert "the" in stop_words("en")
    assert not stop_words("haw")


def test_looking_up_one_word_agrees_with_the_dictionary():
    assert all(map(is_english_word, english_words()))
    assert not any(map(is_english_word, ["", "eelz", "Eel", "\uffff"]))
