"""The full-screen review: the queue, the evidence for what is selected, and the keys."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid

from cuebook.cli.render.changes import some_of
from cuebook.cli.render.evidence import one_line
from cuebook.cli.render.output import plain
from cuebook.cli.render.progress import COVERAGE_NOTE, progress_table
from cuebook.cli.review import panels, titles
from cuebook.cli.review.cursor import Cursor
from cuebook.cli.review.dialogs import (
    ChoicePrompt,
    ClassPicker,
    Confirmation,
    Dialog,
    Notice,
    Prompt,
    RowPicker,
)
from cuebook.cli.review.lines import Lines
from cuebook.cli.review.queue_rows import queue_rows
from cuebook.cli.review.style import HELP, KEYS, STYLE
from cuebook.cli.review.widgets import Panel
from cuebook.corpus.errors import CuebookError
from cuebook.corpus.labels.schemes import ZERO
from cuebook.lexicon.curation.listing import functions_in_use
from cuebook.lexicon.curation.review import ReviewSession
from cuebook.lexicon.edits import Edit, EntryEdit
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.matching.rates import class_rate
from cuebook.lexicon.phrases import QUALITIES, Evidence, Status
from cuebook.workflows.results import counted

_CUES_NAMED = 12


class ReviewApp(App[None]):
    CSS = STYLE
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (130, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "low"), (32, "high")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, session: ReviewSession, concordance: Concordance | None) -> None:
        super().__init__()
        self.session = session
        if concordance:
            session.consult(concordance)
        self.cursor = Cursor(session)
        self._lines = Lines(session, self.cursor)
        self._sought = ""
        self._message = Text("Each decision is saved at once.", "dim")
        self.dialog: Dialog | None = None
        far = len(session.entries) + 1
        actions: dict[str, Callable[[], object]] = {
            "a": partial(self._decide, "accepted"),
            "r": partial(self._decide, "rejected"),
            "s space": self._skip,
            "w": self._widen,
            "A": partial(self._decide_cues, "accepted"),
            "R": partial(self._decide_cues, "rejected"),
            "H": self._rename,
            "F": self._file,
            "C": self._toggle_cue,
            "tab": partial(self._next_role, 1),
            "shift+tab": partial(self._next_role, -1),
            "p": self._choose_role,
            "i": self._describe,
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
        self._actions = {key: action for keys, action in actions.items() for key in keys.split()}

    def compose(self) -> ComposeResult:
        yield Panel("title", lambda width, _: [titles.screen_title(self.session, width)])
        with Grid():
            yield Panel("queue", partial(queue_rows, self.session, self.cursor))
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
            elif action := self._actions.get(key):
                action()
        except CuebookError as error:
            # What was typed is shown again, so that it need not be thought out twice.
            typed = f"\n\nYou typed: {self.dialog.value}" if isinstance(self.dialog, Prompt) else ""
            self.dialog = Notice("Not saved", Text(plain(f"{error}{typed}")))
            self._message = Text("Not saved.", "bold red")
        self._redraw()

    def _decide(self, status: Status) -> None:
        self._save(dict.fromkeys(self.cursor.targets(), Edit(status=status)), status, advance=True)

    def _decide_cues(self, status: Status) -> None:
        shown = (self.session.entries[index] for index in self.cursor.shown)
        cues = [entry for entry in shown if entry.is_cue and self.session.open_members(entry)]
        if not cues:
            self._moved("No cue is open here.")
            return
        ids = [id_ for entry in cues for id_ in self.session.open_members(entry)]
        what = counted(len(cues), "open cue") + f" of {self.cursor.role}" * bool(self.cursor.role)

        def confirmed() -> None:
            self.session.decide(dict.fromkeys(ids, Edit(status=status)))
            self._moved(f"{what}: {status}. u takes that back.")

        names = some_of([entry.headword for entry in cues], _CUES_NAMED)
        verb = "Accept" if status == "accepted" else "Reject"
        self.dialog = Confirmation(f"{verb} {what}?", Text(one_line(names)), confirmed)

    def _rename(self) -> None:
        def typed(headword: str) -> None:
            self._label(EntryEdit(headword=headword), "renamed")

        patterns = self.session.patterns(self.cursor.entry)
        findings = self.session.findings
        wordings = findings.wordings([patterns])[0] if findings else self.cursor.entry.wordings
        choices = [wording.text for wording in wordings]
        self.dialog = ChoicePrompt("Headword", self.cursor.entry.headword, typed, choices)

    def _file(self) -> None:
        def typed(function: str) -> None:
            done = f'filed under "{function.strip()}"' if function.strip() else "no function"
            self._label(EntryEdit(function=function), done)

        choices = functions_in_use(self.session.all_entries, first=self.cursor.entry.roles)
        title = 'Function, such as "stating a gap"'
        self.dialog = ChoicePrompt(title, self.cursor.entry.function, typed, choices)

    def _toggle_cue(self) -> None:
        is_cue = not self.cursor.entry.is_cue
        self._label(EntryEdit(is_cue=is_cue), "now a cue" if is_cue else "now an entry")

    def _label(self, edit: EntryEdit, done: str) -> None:
        self.session.label(self.cursor.entry, edit)
        self._moved(f'"{self.cursor.entry.headword}": {done}.')

    def _next_role(self, step: int) -> None:
        roles = [None, *self.session.lexicon.scheme.roles, ZERO]
        at = roles.index(self.cursor.role) if self.cursor.role in roles else 0
        while not self.cursor.show_role(roles[(at := at + step) % len(roles)]):
            pass
        self._moved("" if self.cursor.role else "All roles.")

    def _choose_role(self) -> None:
        progress = self.session.progress()
        roles = [each.role for each in progress]

        def chosen(at: int) -> None:
            self._moved("" if self.cursor.show_role(roles[at]) else "The queue has none of those.")

        self.dialog = RowPicker(
            "Progress by role",
            progress_table(progress),
            footnote=COVERAGE_NOTE,
            current=roles.index(self.cursor.role) if self.cursor.role in roles else 0,
            chosen=chosen,
        )

    def _describe(self) -> None:
        if ids := self.cursor.selected():
            text = panels.details(self.session, self.cursor.entry, ids)
            self.dialog = Notice("Details (↑ ↓ and Space scroll)", text, tall=True)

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
            scheme, matched = self.session.lexicon.scheme, self._lines.matched()
            evidence = matched.evidence if matched else Evidence(0, 0, 0)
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
                lru_cache(8)(partial(self._lines.preview, ids[0])),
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
        self._lines.scroll(pages * self._lines_shown())

    def _filter(self) -> None:
        self._lines.next_filter()
        self._moved()

    def _read(self) -> None:
        if text := self._lines.whole_sentences():
            self.dialog = Notice("Whole sentences (↑ ↓ and Space scroll)", text, tall=True)

    def _seek(self) -> None:
        def typed(text: str) -> None:
            self._sought = text
            self._moved("" if self.cursor.find(text) else f'Nothing in the queue has "{text}".')

        self.dialog = Prompt("Find a headword, pattern or function", self._sought, typed)

    def _help(self) -> None:
        self.dialog = Notice("Keys", Text.from_markup(HELP), tall=True)

    def _save(self, edits: Mapping[int, Edit], done: str, advance: bool = False) -> None:
        if edits:
            self.session.decide(edits)
            first, *others = edits
            name = self.session.phrases[first].phrase.pattern
            if set(edits) == set(self.session.members(self.cursor.entry)):
                name, others = self.cursor.entry.headword, []
            more = f" and {counted(len(others), 'other')}" if others else ""
            show = self._advance if advance else self._moved
            show(f'"{name}"{more}: {done}.')

    def _advance(self, message: str) -> None:
        was_cue = self.cursor.entry.is_cue
        try:
            if not self.cursor.advance():
                message = "That was the last. q leaves; ↑ goes back over your decisions."
                if self.cursor.role:
                    message = "That was the last of this role. Tab goes to the next."
            elif self.cursor.entry.is_cue and not was_cue:
                message = "Cues follow. A accepts them all, and R rejects them all."
        except CuebookError as error:
            message = f"Saved, but {error}"
        self._moved(message)

    def _moved(self, message: str = "") -> None:
        self._lines.first = 0
        self._message = Text(one_line(message))

    def _redraw(self) -> None:
        named = {
            "queue": titles.queue_title(self.session, self.cursor),
            "counts": titles.entry_title(self.cursor, len(self._lines.quoting())),
            "lines": self.dialog.title if self.dialog else self._lines.title(self._lines_shown()),
        }
        self.screen.set_class(bool(self.dialog), "asking")
        self.screen.set_class(bool(self.dialog and self.dialog.tall), "tall")
        for panel in self.query(Panel):
            if panel.id in named:
                panel.border_title = Text(f" {one_line(named[panel.id])} ")
            panel.refresh()

    def on_panel_resized(self) -> None:
        self._redraw()

    def _lines_shown(self) -> int:
        return max(self.query_one("#lines").size.height, 1)

    def _draw_keys(self, width: int, height: int) -> list[Text]:
        return [Text(self.dialog.hint, "yellow") if self.dialog else Text.from_markup(KEYS)]

    def _draw_counts(self, width: int, height: int) -> list[Text]:
        if not (ids := self.cursor.selected()):
            return []
        return panels.count_lines(self.session, self.cursor.entry, ids, width, height)

    def _draw_lines(self, width: int, height: int) -> list[Text]:
        if self.dialog:
            return self.dialog.lines(width, height)
        return self._lines.rows(width, height)
