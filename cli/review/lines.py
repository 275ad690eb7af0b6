"""The concordance lines of the review screen: which are shown, and in what order."""

from rich.text import Text

from cuebook.cli.review import panels
from cuebook.cli.review.cursor import Cursor
from cuebook.lexicon.curation.findings import Matched
from cuebook.lexicon.curation.review import ReviewSession
from cuebook.lexicon.matching.concordance import Hit, Line
from cuebook.lexicon.matching.rates import singles_out_gold
from cuebook.lexicon.patterns import parse_pattern

_FILTERS = {None: "all", True: "gold only", False: "not gold"}
_QUOTING_FIRST = 2
_SENTENCES_READ = 40
_PREVIEWED = 40


class Lines:
    """The lines of the selected pattern, or of an entry's head alone, so that all are true of it.

    `first` is the index of the first one on the screen.
    """

    def __init__(self, session: ReviewSession, cursor: Cursor) -> None:
        self._session, self._cursor, self._findings = session, cursor, session.findings
        self._marks_gold = bool(
            self._findings and singles_out_gold(self._findings.concordance.totals)
        )
        self._gold: bool | None = None
        self.first = 0

    def matched(self) -> Matched | None:
        if not self._findings or not (ids := self._cursor.selected()):
            return None
        return self._findings.matched(self._session.phrases[ids[0]].phrase.pattern)

    def quoting(self) -> list[Hit]:
        """The head's matches in sentences that have the very words of the headword."""
        entry = self._cursor.entry
        if not self._findings or self._cursor.member or not (held := self._session.patterns(entry)):
            return []
        return self._findings.quoting(entry.headword, held[0])

    def scroll(self, lines: int) -> None:
        if self.first + lines < len(self._hits()):
            self.first = max(self.first + lines, 0)

    def next_filter(self) -> None:
        if self._marks_gold:
            self._gold = {None: True, True: False, False: None}[self._gold]

    def title(self, height: int) -> str:
        total = len(self._hits())
        title = f"Lines {min(self.first + 1, total)}-{min(self.first + height, total)} of {total:,}"
        return title + f" · {_FILTERS[self._gold]} · * gold" * self._marks_gold

    def rows(self, width: int, height: int) -> list[Text]:
        return panels.concordance_rows(self._page(height), self._marks_gold, width)

    def whole_sentences(self) -> Text:
        lines = self._page(_SENTENCES_READ)
        return Text("\n\n").join(panels.whole_sentence(line, self._marks_gold) for line in lines)

    def preview(self, id_: int, pattern: str, width: int) -> list[Text]:
        """The counts and lines of a new pattern for a phrase. Raises what is wrong with it."""
        session, used = self._session, parse_pattern(pattern).class_names()
        session.check_pattern(id_, pattern)
        if not self._findings:
            return []
        self._findings.check(pattern)
        matched, class_ = self._findings.matched(pattern), session.phrases[id_].phrase.class_
        lines = [Text("; ").join(panels.figures(session, class_, matched.evidence)[:2])]
        undefined = sorted(used - session.word_classes.keys())
        lines += [Text(f"@{name} is no word class of this lexicon.", "red") for name in undefined]
        shown = list(map(self._findings.concordance.line, matched.hits[:_PREVIEWED]))
        return [*lines, *panels.concordance_rows(shown, self._marks_gold, width)]

    def _page(self, size: int) -> list[Line]:
        hits = self._hits()[self.first :][:size]
        return list(map(self._findings.concordance.line, hits)) if self._findings else []

    def _hits(self) -> list[Hit]:
        if not (matched := self.matched()) or not self._findings:
            return []
        gold = self._findings.concordance.labels.gold
        hits = dict.fromkeys([*self.quoting()[:_QUOTING_FIRST], *matched.hits])
        return [hit for hit in hits if self._gold in (None, gold[hit.sentence])]
