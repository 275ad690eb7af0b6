"""Prodigy's JSON Lines, as `db-out` writes them: accepted or rejected labels, choices, spans."""

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.json_layouts import Record, cell_text
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.tables import Columns, Content
from cuebook.corpus.readers.annotations.spans import make_span
from cuebook.corpus.readers.annotations.tasks import Answer, Task, find_value, flattened, objects

_ANSWERS = ("accept", "reject", "ignore")
_SPAN_VIEWS = ("ner", "ner_manual", "spans", "spans_manual")


def tasks(content: Content, columns: Columns, repairs: Repairs) -> list[Task]:
    """The tasks of a Prodigy export, or none if the content is something else."""
    if not isinstance(content, list):
        return []
    answered = [item.record for item in content if item.record.get("answer") in _ANSWERS]
    hashed = any("_task_hash" in record for record in answered)
    if not hashed and len(answered) < len(content):
        return []
    found = []
    for item in content:
        text = find_value(item.record, columns["text"])
        if not isinstance(text, str):
            raise InputError(f"{item.place}: this task has no text; name it with --text-column")
        answers = _answers(item.record, item.place, repairs)
        found.append(
            Task(item._replace(record=flattened(item.record, "meta")), text, answers, text)
        )
    return found


def _answers(record: Record, place: str, repairs: Repairs) -> list[Answer]:
    verdict = record.get("answer")
    if verdict not in ("accept", "reject"):
        repairs.note("ignored or unanswered task read as unlabelled", place)
        return []
    is_choice = "accept" in record or "options" in record
    label = cell_text(record.get("label"))
    if verdict == "reject":
        repairs.note("rejected answer read as no label", place)
    if label and not is_choice and record.get("_view_id") not in _SPAN_VIEWS:
        if not isinstance(record["label"], str | int):
            raise InputError(f"{place}: the label {label[:60]!r} is a structure, not a role")
        # Any spans here only show what a pattern matched.
        return [Answer({"label": [label] if verdict == "accept" else []}, asked=label)]
    if verdict == "reject":
        return []
    spans = [
        make_span(span.get("start"), span.get("end"), span.get("label"), place, span.get("text"))
        for span in objects(record.get("spans"))
        if "label" in span and span.get("answer", "accept") == "accept"
    ]
    if is_choice:
        return [Answer({"label": _chosen(record), **({"spans": spans} if spans else {})})]
    return [Answer({"spans": spans} if spans else {})]


def _chosen(record: Record) -> list[str]:
    """The ids of the chosen options, or their texts where the ids are mere numbers."""
    options = objects(record.get("options"))
    texts = {o["id"]: o.get("text") for o in options if isinstance(o.get("id"), int)}
    accepted = record.get("accept")
    return [
        cell_text(texts.get(each) or each if isinstance(each, int) else each)
        for each in (accepted if isinstance(accepted, list) else [accepted])
    ]
