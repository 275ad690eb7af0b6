import json

import pytest

from cuebook.lexicon.runs import RunRecord

ACQUIRED = {"method": "contrast", "max_phrases": 9}
FROM = {"from": "a@1", "from_hash": "ab"}


@pytest.mark.parametrize(
    "stored",
    [
        ACQUIRED,
        {"seed": None, **ACQUIRED, **FROM, "input": "cd", "path": "shards"},
        {"seed": 0, **ACQUIRED, "held_out": "ef", "recipe": {}, "corrections": {}, "input": "cd"},
        {"seed": None, "method": "bootstrap", **FROM, "held": ["we"], "input": "cd", "model": None},
    ],
)
def test_a_record_is_written_as_it_was_stored(stored):
    assert json.dumps(RunRecord.from_json(stored).to_json()) == json.dumps(stored)
