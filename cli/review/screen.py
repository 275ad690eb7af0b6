"""The full-screen review: the queue, the evidence for what is selected, and a key for each act."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.widget import Widget

from cuebook.cli.render.evidence import one_line
from cuebook.cli.render.output import plain
from cuebook.cli.review import panels
from cuebook.cli.review.cursor import Cursor
from cuebook.cli.review.dialogs import ClassPicker, Dialog, Notice, Prompt
from cuebook.cli.review.style import HELP, KEYS, STYLE
from cuebook.corpus.errors import CuebookError, InputError
from cuebook.lexicon.curation.review import ReviewSession
from cuebook.lexicon.edits import Edit
from cuebook.lexicon.matching.concordance import Concordance, Hit
from cuebook.lexicon.matching.rates import class_rate, singles_out_gold
from cuebook.lexicon.patterns import parse_pattern
from cuebook.lexicon.phrases import QUALITIES, Evidence, Status
from cuebook.workflows.results import counted

_FILTERS = {None: "all", True: "gold only", False: "not gold"}
_SENTENCES_READ = 40
_PREVIEWED = 40


class Panel(Widget):
    """Draws the lines that `draw` gives for its width and height."""

    def __init__(self, id_: str, draw: Callable[[int, int], Sequence[Text]]) -> None:
        super().__init__(id=id_)
        self._draw = draw

    def render(self) -> Text:
        if not self.size.area:
            return Text()
        lines = [line.copy() for line in self._draw(*self.size)[: self.size.height]]
        for line in lines:
            line.truncate(self.size.width, overflow="ellipsis")
        return Text("\n", no_wrap=True).join(lines)


class ReviewApp(App[None]):
    CSS = STYLE
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (130, "wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, session: ReviewSession, concordance: Concordance | None) -> None:
        super().__init__()
        self.session, self.concordance = session, concordance
        self.cursor = Cursor(session)
        self._marks_gold = bool(concordance and singles_out_gold(concordance.totals))
        self._find = concordance and lru_cache(256)(partial(panels.Findings.of, concordance))
        self._gold: bool | None = None
        self._first_line = 0
        self._sought = ""
        self._message = Text("Each decision is saved at once.", "dim")
        self.dialog: Dialog | None = None
        far = len(session.entries) + 1
        acts: dict[str, Callable[[], object]] = {
            "a": partial(self._decide, "accepted"),
            "r": partial(self._decide, "rejected"),
            "s space": self._skip,
            "w": self._widen,
            **{"minus" if q < 0 else str(q): partial(self._grade, q) for q in QUALITIES},
            "c": self._classify,
            "e": self._edit,
            "n": self._note,
            "u": self._undo,
            "down j": partial(self._move, 1),
            "up k": partial(self._move, -1),
            "home g": partial(self._move, -far),
            "end G": partial(self._move, far),
            "right l enter": partial(self._enter, True),
            "left h escape": partial(self._enter, False),
            "pagedown full_stop": partial(self._turn_page, 1),
            "pageup comma": partial(self._turn_page, -1),
            "f": self._filter,
            "v": self._read,
            "slash": self._seek,
            "question_mark": self._help,
            "q": self.exit,
        }
        self._acts = {key: act for keys, act in acts.items() for key in keys.split()}

    def compose(self) -> ComposeResult:
        yield Panel("title", self._draw_title)
        with Grid():
            yield Panel("queue", self._draw_queue)
            yield Panel("counts", self._draw_counts)
            yield Panel("lines", self._draw_lines)
        yield Panel("message", lambda *_: [self._message])
        yield Panel("keys", self._draw_keys)

    def on_mount(self) -> None:
        self._redraw()

    def on_key(self, event: events.Key) -> None:
        self._press(event.key, event.character or "" if event.is_printable else "")

    def on_paste(self, event: events.Paste) -> None:
        if isinstance(self.dialog, Prompt):
            self._press("", " ".join(event.text.split()))

    def _press(self, key: str, text: str) -> None:
        try:
            if dialog := self.dialog:
                if dialog.press(key, text):
                    self.dialog = None
            elif act := self._acts.get(key):
                act()
        except CuebookError as error:
            # What was typed is shown again, so that it need not be thought out twice.
            typed = f"\n\nYou typed: {self.dialog.value}" if isinstance(self.dialog, Prompt) else ""
            self.dialog = Notice("Not saved", Text(plain(f"{error}{typed}")))
            self._message = Text("Not saved.", "bold red")
        self._redraw()

    def _decide(self, status: Status) -> None:
        self._save(dict.fromkeys(self.cursor.targets(), Edit(status=status)), status, advance=True)

    def _widen(self) -> None:
        entry = self.cursor.entry
        if entry.wider is None or entry.wider not in self.session.phrases:
            self._moved("This entry has no wider pattern.")
            return
        edits = {entry.wider: Edit(status="accepted")}
        for id_ in self.session.open_members(entry):
            edits.setdefault(id_, Edit(status="rejected"))
        self._save(edits, "the first accepted, the rest rejected", advance=True)

    def _grade(self, quality: int) -> None:
        edits = dict.fromkeys(self.cursor.targets(), Edit(quality=quality))
        self._save(edits, f"quality {quality}")

    def _skip(self) -> None:
        waiting = self.session.open_members(self.cursor.entry)
        ids = [id_ for id_ in self.cursor.targets() if id_ in waiting]
        self.session.skip(ids)
        self._advance("Skipped; it comes last next time." if ids else "")

    def _undo(self) -> None:
        if self.session.can_undo:
            self.cursor.go_to(self.session.undo())
            self._moved("Undone.")
        else:
            self._moved("Nothing to undo in this session; `cuebook undo` goes further back.")

    def _classify(self) -> None:
        if ids := self.cursor.targets():
            scheme, findings = self.session.lexicon.scheme, self._findings()
            evidence = findings.evidence if findings else Evidence(0, 0, 0)
            rates = {name: class_rate(evidence, name, scheme) for name in scheme.classes}
            self.dialog = ClassPicker(
                {name: f"{r.value:.0%}" if r and r.hits else "" for name, r in rates.items()},
                self.session.phrases[ids[0]].phrase.class_,
                lambda name: self._save(dict.fromkeys(ids, Edit(class_=name)), name),
            )

    def _edit(self) -> None:
        if ids := self.cursor.selected():
            self.dialog = Prompt(
                "Pattern",
                self.session.phrases[ids[0]].phrase.pattern,
                lambda pattern: self._save({ids[0]: Edit(pattern=pattern)}, "saved"),
                lru_cache(8)(partial(self._preview, ids[0])),
            )

    def _note(self) -> None:
        if ids := self.cursor.selected():
            self.dialog = Prompt(
                "Note",
                self.session.phrases[ids[0]].phrase.note,
                lambda note: self._save({ids[0]: Edit(note=note)}, "note saved"),
            )

    def _move(self, steps: int) -> None:
        self.cursor.move(steps)
        self._moved()

    def _enter(self, inwards: bool) -> None:
        if inwards:
            self.cursor.open()
        else:
            self.cursor.member = None
        self._moved()

    def _turn_page(self, pages: int) -> None:
        first = self._first_line + pages * self._lines_shown()
        if first < len(self._hits()):
            self._first_line = max(first, 0)

    def _filter(self) -> None:
        if self._marks_gold:
            self._gold = {None: True, True: False, False: None}[self._gold]
        self._moved()

    def _read(self) -> None:
        if self.concordance and (hits := self._hits()[self._first_line :][:_SENTENCES_READ]):
            lines = map(self.concordance.line, hits)
            text = Text("\n\n").join(panels.whole_sentence(x, self._marks_gold) for x in lines)
            self.dialog = Notice("Whole sentences (↑ ↓ and Space scroll)", text, tall=True)

    def _seek(self) -> None:
        def typed(text: str) -> None:
            self._sought = text
            self._moved("" if self.cursor.find(text) else f'No pattern holds "{text}".')

        self.dialog = Prompt("Find the next pattern with", self._sought, typed)

    def _help(self) -> None:
        self.dialog = Notice("Keys", Text.from_markup(HELP), tall=True)

    def _save(self, edits: Mapping[int, Edit], done: str, advance: bool = False) -> None:
        if edits:
            self.session.decide(edits)
            first, *others = edits
            more = f" and {counted(len(others), 'other')}" if others else ""
            show = self._advance if advance else self._moved
            show(f'"{self.session.phrases[first].phrase.pattern}"{more}: {done}.')

    def _advance(self, message: str) -> None:
        try:
            if not self.cursor.advance():
                message = "That was the last. q leaves; ↑ goes back over your decisions."
        except CuebookError as error:
            message = f"Saved, but {error}"
        self._moved(message)

    def _moved(self, message: str = "") -> None:
        self._first_line = 0
        self._message = Text(one_line(message))

    def _redraw(self) -> None:
        total, shown = len(self._hits()), self._lines_shown()
        span = f"{min(self._first_line + 1, total)}-{min(self._first_line + shown, total)}"
        titles = {
            "queue": f"Queue {self.cursor.index + 1:,} of {len(self.session.entries):,}",
            "counts": "Counts" + " of the cluster" * (len(self.cursor.selected()) > 1),
            "lines": f"Lines {span} of {total:,}"
            + f" · {_FILTERS[self._gold]} · * gold" * self._marks_gold,
        }
        if self.dialog:
            titles["lines"] = self.dialog.title
        self.screen.set_class(bool(self.dialog), "asking")
        self.screen.set_class(bool(self.dialog and self.dialog.tall), "tall")
        for panel in self.query(Panel):
            panel.border_title = titles.get(panel.id or "")
            panel.refresh()

    def on_resize(self) -> None:
        self.call_after_refresh(self._redraw)

    def _lines_shown(self) -> int:
        return max(self.query_one("#lines").size.height - 1, 1)

    def _findings(self) -> panels.Findings | None:
        ids = self.cursor.selected()
        if not self._find or not ids:
            return None
        try:
            return self._find(tuple(self.session.phrases[id_].phrase.pattern for id_ in ids))
        except InputError:
            return panels.Findings([], Evidence(0, 0, 0))

    def _hits(self) -> list[Hit]:
        findings = self._findings()
        if not findings or not self.concordance:
            return []
        gold = self.concordance.labels.gold
        return [hit for hit in findings.hits if self._gold in (None, gold[hit.sentence])]

    def _preview(self, id_: int, pattern: str, width: int) -> list[Text]:
        used = parse_pattern(pattern).class_names()
        self.session.check_pattern(id_, pattern)
        if not self.concordance:
            return []
        findings = panels.Findings.of(self.concordance, (pattern,))
        counts = panels.count_lines(self.session, [id_], findings, self.concordance.totals, width)
        lines = [Text("; ").join(counts[:2])]
        undefined = sorted(used - self.concordance.word_classes.keys())
        lines += [Text(f"@{name} is no word class of this lexicon.", "red") for name in undefined]
        shown = list(map(self.concordance.line, findings.hits[:_PREVIEWED]))
        return [*lines, *panels.concordance_rows(shown, self._marks_gold, width)]

    def _draw_keys(self, width: int, height: int) -> list[Text]:
        return [Text(self.dialog.hint, "yellow") if self.dialog else Text.from_markup(KEYS)]

    def _draw_title(self, width: int, height: int) -> list[Text]:
        entries = self.session.entries
        done = sum(not self.session.open_members(entry) for entry in entries)
        source = f"{self.concordance.corpus.name}, training split" if self.concordance else ""
        left = Text.assemble((one_line(self.session.lexicon.name), "bold"), "  ", one_line(source))
        filled = 12 * done // len(entries)
        right = Text.assemble(
            ("━" * filled, "green"),
            ("━" * (12 - filled), "dim"),
            f" {done:,} of {len(entries):,} decided",
        )
        left.truncate(max(width - right.cell_len - 1, 0), overflow="ellipsis", pad=True)
        return [Text.assemble(left, " ", right)]

    def _draw_queue(self, width: int, height: int) -> list[Text]:
        rows = []
        for index, member in self.cursor.window(height):
            entry = self.session.entries[index]
            if member is None:
                row = panels.entry_row(self.session, entry, width)
            else:
                row = panels.member_row(self.session, entry, member, width)
            if (index, member) == (self.cursor.index, self.cursor.member):
                row.stylize("bold reverse", 2)
            rows.append(row)
        return rows

    def _draw_counts(self, width: int, height: int) -> list[Text]:
        if not self.concordance:
            return [Text("No corpus: name one with", "dim"), Text("--corpus for evidence.", "dim")]
        if not (findings := self._findings()):
            return []
        ids = self.cursor.selected()
        return panels.count_lines(self.session, ids, findings, self.concordance.totals, width)

    def _draw_lines(self, width: int, height: int) -> list[Text]:
        if self.dialog:
            return self.dialog.lines(width, height)
        if not (ids := self.cursor.selected()):
            return []
        hits = self._hits()[self._first_line :][: height - 1]
        lines = list(map(self.concordance.line, hits)) if self.concordance else []
        rows = panels.concordance_rows(lines, self._marks_gold, width)
        return [panels.value_line(self.session, ids), *rows]
