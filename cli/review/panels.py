"""What the panels of the review screen show, as lines of a given width."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from cuebook.cli.render.evidence import aligned, line_label, one_line, share
from cuebook.lexicon.curation.review import Entry, ReviewSession, is_open
from cuebook.lexicon.matching.concordance import Concordance, Hit, Line
from cuebook.lexicon.matching.rates import Rate, class_rate, gold_rate, singles_out_gold
from cuebook.lexicon.phrases import Evidence, Phrase
from cuebook.workflows.results import counted

MATCH = "bold yellow"
_MARKS = {"accepted": ("✓", "green"), "rejected": ("✗", "red")}
_WIDEST_LABEL = 12


@dataclass(frozen=True)
class Findings:
    """The matches of one or more patterns, in the order to show them, and their counts."""

    hits: list[Hit]
    evidence: Evidence

    @classmethod
    def of(cls, concordance: Concordance, patterns: tuple[str, ...]) -> "Findings":
        hits = concordance.hits(*patterns)
        return cls(concordance.examples(hits), concordance.evidence(hits))


def entry_row(session: ReviewSession, entry: Entry, width: int) -> Text:
    """The head's pattern and values, and how many more phrases stand with it."""
    members = session.members(entry)
    if not members:
        return Text("  (removed by a colleague)", "dim")
    more = f" +{len(members) - 1}" if len(members) > 1 else ""
    return _row(_mark(session, members), session.phrases[members[0]].phrase, "", more, width)


def member_row(session: ReviewSession, entry: Entry, id_: int, width: int) -> Text:
    branch = "└ " if id_ == session.members(entry)[-1] else "├ "
    wider = " wider" if id_ == entry.wider else ""
    return _row(_mark(session, [id_]), session.phrases[id_].phrase, branch, wider, width)


def _mark(session: ReviewSession, ids: Sequence[int]) -> tuple[str, str]:
    phrases = [session.phrases[id_].phrase for id_ in ids]
    waiting = [id_ for id_, phrase in zip(ids, phrases, strict=True) if is_open(phrase)]
    if not waiting:
        return _MARKS[min(phrase.status for phrase in phrases)]
    if session.skipped.issuperset(waiting):
        return "»", "yellow"
    return ("·", "dim") if len(waiting) == len(ids) else ("…", "yellow")


def _row(mark: tuple[str, str], phrase: Phrase, branch: str, suffix: str, width: int) -> Text:
    values = f" {phrase.quality:>2} {one_line(phrase.class_)[:11]:<11}"
    room = max(width - len(values) - len(branch) - len(suffix) - 2, 4)
    pattern = Text(one_line(phrase.pattern))
    pattern.truncate(room, overflow="ellipsis")
    padding = " " * (room - pattern.cell_len)
    return Text.assemble(mark, " ", (branch, "dim"), pattern, (suffix, "cyan"), padding, values)


def count_lines(
    session: ReviewSession, ids: Sequence[int], findings: Findings, totals: Evidence, width: int
) -> list[Text]:
    """Spread, precision, and a bar for each role."""
    evidence, phrase = findings.evidence, session.phrases[ids[0]].phrase
    if not evidence.sentences:
        return [Text("No match in the training split.", "dim")]
    spread = f"{counted(evidence.sentences, 'sentence')} in {evidence.documents:,}"
    lines = [Text(f"{spread} of {counted(totals.documents, 'doc')}")]
    if singles_out_gold(totals) and (gold := gold_rate(evidence)):
        lines.append(_rate_line("gold", gold, totals.gold / totals.sentences))
    scheme = session.lexicon.scheme
    usual = class_rate(totals, phrase.class_, scheme)
    if usual and usual.hits and (right := class_rate(evidence, phrase.class_, scheme)):
        lines.append(_rate_line("class", right, usual.value))
    roles = sorted(evidence.roles.items(), key=lambda item: -item[1])
    named = min(max((len(role) for role, _ in roles), default=0), _WIDEST_LABEL)
    for role, count in roles:
        bar = "■" * max(1, round((width - named - 8) * count / sum(evidence.roles.values())))
        style = "cyan" if role in scheme.classes.get(phrase.class_, ()) else "dim"
        label = f"{one_line(role)[:named]:<{named}} {share(count):>5} "
        lines.append(Text.assemble(label, (bar, style)))
    return lines


def _rate_line(name: str, rate: Rate, usual: float) -> Text:
    return Text.assemble(
        f"{name:<5} ",
        (f"{rate.value:>4.0%}", "bold"),
        f" ({100 * rate.low:.0f}-{100 * rate.high:.0f})",
        (f"  base {usual:.0%}", "dim"),
    )


def value_line(session: ReviewSession, ids: Sequence[int]) -> Text:
    """The whole pattern, which the queue may have cut short, with who set its values."""
    phrase = session.phrases[ids[0]].phrase
    text = Text(one_line(phrase.pattern), "bold")
    if len(ids) > 1:
        # The queue gives the head's quality, and the members may not all fit beneath it.
        low, *_, high = sorted(session.phrases[id_].phrase.quality for id_ in ids)
        spread = f", quality {low} to {high}" * (low < high)
        return Text.assemble(text, (f"  and {len(ids) - 1} more{spread}; → opens them", "dim"))
    setters = {"status": phrase.status_by, "quality": phrase.quality_by, "class": phrase.class_by}
    own = [name for name, setter in setters.items() if setter == "person" and name != "status"]
    facts = [phrase.status + " by a run" * (is_open(phrase) and phrase.status != "candidate")]
    facts += [f"{' and '.join(own)} by a person"] * bool(own)
    note = f"  {one_line(phrase.note)}" if phrase.note else ""
    return Text.assemble(text, (note, "italic"), (f"  {'; '.join(facts)}", "dim"))


def concordance_rows(lines: Sequence[Line], mark_gold: bool, width: int) -> list[Text]:
    labels = [line_label(line, mark_gold)[:_WIDEST_LABEL] for line in lines]
    margin = max(map(len, labels), default=0)
    room = width - margin - 1
    # A phrase that opens its sentences leaves the room to what follows it.
    before = min(max((len(line.left) for line in lines), default=0), room // 3)
    return [
        Text.assemble((f"{label:<{margin}} ", "green"), aligned(line, before, room - before, MATCH))
        for line, label in zip(lines, labels, strict=True)
    ]


def whole_sentence(line: Line, mark_gold: bool) -> Text:
    return Text.assemble(
        (f"{one_line(line.document)}:{line.number} ", "dim"),
        (f"{line_label(line, mark_gold)} ".lstrip(), "green"),
        one_line(line.left),
        (one_line(line.match), MATCH),
        one_line(line.right),
    )
