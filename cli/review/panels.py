"""The evidence that the review screen shows, as lines of a given width."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from cuebook.cli.render.evidence import aligned, line_label, one_line, share
from cuebook.cli.render.phrases import word_class_lines
from cuebook.lexicon.curation.listing import ListedEntry, is_open
from cuebook.lexicon.curation.review import ReviewSession
from cuebook.lexicon.entries import Wording
from cuebook.lexicon.matching.concordance import Line
from cuebook.lexicon.matching.rates import Rate, class_rate, gold_rate, singles_out_gold
from cuebook.lexicon.phrases import Evidence, Phrase
from cuebook.workflows.results import counted

MATCH = "bold yellow"
_WORDINGS_LISTED = 200
_LONGEST_BAR = 30


def wrapped(text: Text, width: int) -> list[Text]:
    return list(text.wrap(Console(), max(width, 1)))


def count_lines(
    session: ReviewSession, entry: ListedEntry, ids: Sequence[int], width: int, height: int
) -> list[Text]:
    """The values and counts of the first phrase, and the wordings of them all."""
    phrase = session.phrases[ids[0]].phrase
    patterns = [session.phrases[id_].phrase.pattern for id_ in ids]
    lines = wrapped(_values(entry, phrase), width)[:2]
    if not (findings := session.findings):
        lines.append(Text("No corpus: name one with --corpus for evidence.", "dim"))
        return lines + _wording_lines(entry.wordings, width, height - len(lines))
    evidence = findings.matched(phrase.pattern).evidence
    spread, *rates = figures(session, phrase.class_, evidence)
    if len(ids) > 1:
        pooled = findings.matched(*patterns).evidence
        together = "both" if len(ids) == 2 else f"all {len(ids)}"
        spread.append(f"; {together} patterns: {pooled.sentences:,}")
        for name, rate, _ in _rates(session, phrase.class_, pooled)[:1]:
            spread.append(f", {rate.value:.0%} {one_line(name)}")
    lines += [spread, *_packed(rates, width)]
    room = height - len(lines)
    roles = [Text(f"{one_line(r)} {share(n)}", "dim") for r, n in _commonest_roles(evidence)]
    if room > 2:
        lines += _packed(roles, width)[:1]
    elif rates:
        lines[-1] = _packed([lines[-1], *roles], width)[0]
    return lines + _wording_lines(findings.wordings([patterns])[0], width, height - len(lines))


def figures(session: ReviewSession, class_: str, evidence: Evidence) -> list[Text]:
    """How widely something matches, and then how often it is gold and of its class."""
    if not evidence.sentences or not session.findings:
        return [Text("No match in the training split", "dim")]
    documents = counted(session.findings.concordance.totals.documents, "doc")
    spread = f"{counted(evidence.sentences, 'sentence')} in {evidence.documents:,} of {documents}"
    return [
        Text(spread),
        *(
            Text.assemble(
                f"{one_line(name)} ",
                (f"{rate.value:.0%}", "bold"),
                f" ({100 * rate.low:.0f}-{100 * rate.high:.0f})",
                (f" base {usual:.0%}", "dim"),
            )
            for name, rate, usual in _rates(session, class_, evidence)
        ),
    ]


def _rates(
    session: ReviewSession, class_: str, evidence: Evidence
) -> list[tuple[str, Rate, float]]:
    if not session.findings:
        return []
    totals, scheme = session.findings.concordance.totals, session.lexicon.scheme
    pairs = [("gold", gold_rate(evidence), gold_rate(totals))] * singles_out_gold(totals)
    pairs.append((class_, class_rate(evidence, class_, scheme), class_rate(totals, class_, scheme)))
    return [(name, rate, base.value) for name, rate, base in pairs if rate and base and base.hits]


def _values(entry: ListedEntry, phrase: Phrase) -> Text:
    """The whole pattern, which the queue may have cut short, with what people have set."""
    setters = {"quality": phrase.quality_by, "class": phrase.class_by}
    own = [name for name, setter in setters.items() if setter == "person"]
    facts = [phrase.status + " by a run" * is_open(phrase)] * (phrase.status != "candidate")
    facts += [f"{' and '.join(own)} by a person"] * bool(own)
    parts = (
        (phrase.pattern, "bold"),
        (entry.function, "cyan"),
        (phrase.note, "italic"),
        ("; ".join(facts), "dim"),
    )
    return Text("  ").join(Text(one_line(text), style) for text, style in parts if text)


def _commonest_roles(evidence: Evidence) -> list[tuple[str, float]]:
    return sorted(evidence.roles.items(), key=lambda item: -item[1])


def _packed(items: Iterable[Text], width: int) -> list[Text]:
    """As many whole items on each line as fit."""
    lines: list[Text] = []
    for item in items:
        if lines and lines[-1].cell_len + 3 + item.cell_len <= width:
            lines[-1].append(" · ", "dim").append_text(item)
        else:
            lines.append(Text.assemble(item))
    return lines


def _wording_lines(wordings: Sequence[Wording], width: int, height: int) -> list[Text]:
    items = [
        Text.assemble((one_line(wording.text), "yellow"), f" {wording.count:,}")
        for wording in wordings[: max(width * height // 6, 0)]
    ]
    for shown in range(len(items), 0, -1):
        rest = [Text(f"{len(wordings) - shown:,} more", "dim")] * (shown < len(wordings))
        if len(lines := _packed([*items[:shown], *rest], width)) <= height:
            return lines
    return items[:1]


def details(session: ReviewSession, entry: ListedEntry, ids: Sequence[int]) -> Text:
    """Everything about the selection: patterns, word classes, roles and wordings."""
    phrases = [session.phrases[id_].phrase for id_ in ids]
    patterns = [phrase.pattern for phrase in phrases]
    lines = [Text(one_line(entry.headword), "bold")]
    lines += [Text(one_line(entry.function), "cyan")] * bool(entry.function)
    lines += [
        Text.assemble(one_line(p.pattern), (f"  quality {p.quality}, {one_line(p.class_)}", "dim"))
        for p in phrases
    ]
    if classes := word_class_lines(patterns, session.word_classes):
        lines += [Text("\nWord classes", "bold"), *(Text(one_line(line)) for line in classes)]
    wordings = entry.wordings
    if session.findings:
        [wordings] = session.findings.wordings([patterns])
        if roles := _commonest_roles(session.findings.matched(patterns[0]).evidence):
            lines.append(Text(f"\nRoles of {one_line(patterns[0])}", "bold"))
            named, total = max(len(role) for role, _ in roles), sum(count for _, count in roles)
            for role, count in roles:
                bar = "■" * max(1, round(_LONGEST_BAR * count / total))
                label = f"{share(count):>6} {one_line(role):<{named}} "
                lines.append(Text.assemble(label, (bar, "cyan" if role in entry.roles else "dim")))
    if wordings:
        lines.append(Text("\nWordings", "bold"))
        lines += [Text(f"{w.count:>6,} {one_line(w.text)}") for w in wordings[:_WORDINGS_LISTED]]
        if rest := len(wordings[_WORDINGS_LISTED:]):
            lines.append(Text(f"and {rest:,} more", "dim"))
    return Text("\n").join(lines)


def concordance_rows(lines: Sequence[Line], mark_gold: bool, width: int) -> list[Text]:
    widest = max(width // 5, 2)
    labels = [line_label(line, mark_gold) for line in lines]
    labels = [label if len(label) <= widest else label[: widest - 1] + "…" for label in labels]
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
