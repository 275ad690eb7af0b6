"""A program that was written against a release still finds all that it used."""

import json
from pathlib import Path

import pytest
from releases import interface

RECORDS = sorted(Path(__file__).parent.glob("*/interface.json"))


@pytest.fixture(params=RECORDS, ids=lambda path: path.parent.name)
def released(request):
    return json.loads(request.param.read_text(encoding="utf-8"))


def lost_paths(released, found):
    """The released paths that are gone, or have another type.

    Nothing can be said of what lies under a key whose value is null or empty this time.
    """
    found = set(found.split())
    hollow = {path.removesuffix(":list").removesuffix(":object") for path in found} - {""}

    def is_kept(path):
        key, _, kind = path.partition(":")
        if path in found or any(key == e or key.startswith((f"{e}.", f"{e}[")) for e in hollow):
            return True
        inside = {"": (":", ".", "["), "list": ("[",), "object": (".",)}.get(kind, ())
        return any(each.startswith(key + mark) for each in found for mark in inside)

    return [path for path in released.split() if not is_kept(path)]


def test_a_lost_or_retyped_key_is_noticed():
    def lost(old, new):
        return lost_paths(*(" ".join(interface.key_paths(each)) for each in (old, new)))

    assert lost({"a": [{"b": 1}]}, {"a": [{"c": 1}]}) == [".a[].b:int"]
    assert lost({"a": 1}, {"a": "1"}) == [".a:int"]
    assert lost({"a": None}, {"ab": 1}) == [".a"]
    assert lost([{"a": 1}], []) == ["[].a:int"]
    assert lost({"a": [], "b": None, "c": [1]}, {"a": [1], "b": 2, "c": [], "d": 0}) == []


def test_every_command_keeps_its_arguments_and_options(released):
    commands = interface.commands()
    for name, old in released["commands"].items():
        new = commands[name]
        assert set(old["options"]) <= set(new["options"]), name
        assert set(new["required"]) <= set(old["required"]), name
        count = len(old["arguments"])
        kept, added = new["arguments"][:count], new["arguments"][count:]
        for was, now in zip(old["arguments"], kept, strict=True):
            assert now["required"] <= was["required"] and now["many"] >= was["many"], name
        assert not any(argument["required"] for argument in added), name


def test_every_public_name_keeps_its_parameters_and_members(released):
    names = interface.python_names()
    for name, old in released["python"].items():
        new = names[name]
        assert (old is None) == (new is None), name
        if old is not None:
            positional = [each.rstrip("=") for each in old if not each.startswith("*")]
            assert [each.rstrip("=") for each in new[: len(positional)]] == positional, name
            assert all(each in new or f"{each}=" in new for each in old), name
            assert all(each in old or each.endswith("=") for each in new), name


def test_every_command_keeps_its_status_keys_and_columns(released, cuebook, tmp_path):
    interface.write_inputs(tmp_path)
    for line, (status, printed) in released["session"].items():
        found_status, found = interface.answer(line)
        assert found_status == status, line
        if line.endswith("--json"):
            assert lost_paths(printed, found) == [], line
        else:
            assert found.startswith(printed), line
    columns = interface.exported_columns()
    for file, old in released["columns"].items():
        assert set(old) <= set(columns[file]), file
        # A review sheet is read by its headers, and now leads with the headword.
        assert file == "out-queue.csv" or columns[file][: len(old)] == old, file
