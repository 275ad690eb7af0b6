"""`acquire` on documents without labels, and what becomes of its lexicon afterwards."""

import csv
import random

import pytest

COURT = {
    "It was submitted that {} {} failed.": "Argument",
    "We are unable to {} {} now.": "Ruling",
    "{} {} happened.": "Facts",
}
RESEARCH = {
    "In this paper we propose {} {} models.": "Goal",
    "Our results show that {} {} grow.": "Finding",
    "{} {} happened.": "Other",
}


def write(path, frames, *, labelled=False, documents=20):
    chance = random.Random(0)
    words = ["".join(chance.choices("bcdfgklmnprstv", k=6)) for _ in range(400)]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["doc", "text", "label"][: 2 + labelled])
        for number in range(documents):
            for frame, role in frames.items():
                text = frame.format(*chance.sample(words, 2))
                writer.writerow([number, text, role][: 2 + labelled])
    return path


@pytest.fixture
def acquired(cuebook, tmp_path):
    def acquire(frames, name="bare", **options):
        cuebook("corpus", "add", name, write(tmp_path / f"{name}.csv", frames, **options))
        return cuebook("acquire", name, "--into", "cues")

    return acquire


def phrases(cuebook):
    keys = ("pattern", "quality", "class", "note")
    return [{key: each[key] for key in keys} for each in cuebook.json("phrase", "list", "cues")]


def test_judgments_give_ungraded_entries_and_no_guesses(cuebook, acquired):
    done = acquired(COURT)
    assert "it was submitted that" in done.out and "we are unable to" in done.out
    assert "cuebook label" in done.err and "guess" not in done.err
    assert {(each["quality"], each["class"]) for each in phrases(cuebook)} == {(0, "ZERO")}
    cuebook("runs", "repeat", 1)


def test_research_gets_guesses_that_are_marked(cuebook, acquired):
    assert "has guessed" in acquired(RESEARCH).err
    guessed = [each for each in phrases(cuebook) if each["class"] != "ZERO"]
    assert guessed and all("guessed by starter@" in each["note"] for each in guessed)
    cuebook("runs", "repeat", 1)


@pytest.mark.parametrize("frames", [COURT, RESEARCH])
def test_the_lexicon_takes_a_labelled_run_under_other_roles(cuebook, acquired, frames):
    acquired(frames)
    before = phrases(cuebook)
    acquired(frames, "labelled", labelled=True)
    graded = phrases(cuebook)
    assert {each["class"] for each in graded} - {"ZERO"} <= set(frames.values())
    assert any(each["quality"] > 0 for each in graded)
    assert not any(each["note"] for each in graded)
    cuebook("db", "check")
    cuebook("undo", "cues")
    assert phrases(cuebook) == before
    cuebook("acquire", "labelled", "--into", "cues")
    cuebook("runs", "withdraw", 3)
    assert {each["pattern"] for each in phrases(cuebook)} == {each["pattern"] for each in before}
    cuebook("db", "check")


def test_a_run_without_labels_leaves_grades_alone(cuebook, acquired):
    acquired(COURT, "labelled", labelled=True)
    before = {each["pattern"]: (each["quality"], each["class"]) for each in phrases(cuebook)}
    acquired(COURT)
    after = {each["pattern"]: (each["quality"], each["class"]) for each in phrases(cuebook)}
    assert after.items() >= before.items()


def test_a_persons_class_is_never_dropped_for_a_new_scheme(cuebook, acquired, tmp_path):
    acquired(COURT)
    cuebook("phrase", "edit", "cues", phrases(cuebook)[0]["pattern"], "--class", "TOPI")
    cuebook("corpus", "add", "labelled", write(tmp_path / "l.csv", COURT, labelled=True))
    assert "a person gave" in cuebook("acquire", "labelled", "--into", "cues", status=1).err


@pytest.mark.parametrize(
    ("frames", "options", "reason"),
    [
        (COURT, {"documents": 2}, "must recur in 3 documents"),
        ({"{} {}.": "A"}, {}, "no wording is spread widely"),
        (dict.fromkeys(COURT, "A"), {"labelled": True}, "nothing tells them apart"),
        ({"{} {}.": "A", "{1} {0}.": "B"}, {"labelled": True}, "add documents or labels"),
    ],
)
def test_an_empty_run_says_why(acquired, frames, options, reason):
    assert reason in acquired(frames, **options).err


def test_run_says_what_to_do_next(cuebook, tmp_path):
    assert "Next: cuebook label bare" in cuebook("run", write(tmp_path / "bare.csv", COURT)).err


def test_the_lexicon_takes_the_roles_that_are_named_later(cuebook, acquired):
    acquired(RESEARCH)
    cuebook("label", "bare", "--roles", "Goal,Finding", "--export", "sheet.csv")
    cuebook("acquire", "bare", "--into", "cues")
    cuebook("phrase", "edit", "cues", phrases(cuebook)[0]["pattern"], "--class", "Goal")
    cuebook("runs", "withdraw", 1)
    cuebook("db", "check")
    assert "Goal" in {each["class"] for each in phrases(cuebook)}
