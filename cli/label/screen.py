"""The full-screen labelling queue: a sentence in its context, the guess, and the keys."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType

from cuebook.cli.label import panels
from cuebook.cli.label.dialogs import MatchPicker, Progress
from cuebook.cli.label.style import HELP, KEYS, KEYS_WITHOUT_GUESS, STYLE
from cuebook.cli.render.evidence import aligned, one_line
from cuebook.cli.render.labels import decisions_summary
from cuebook.cli.render.output import plain
from cuebook.cli.review.dialogs import ChoicePrompt, Dialog, Notice, Prompt
from cuebook.cli.review.panels import wrapped
from cuebook.cli.review.widgets import Panel
from cuebook.corpus.errors import CuebookError, NotFoundError
from cuebook.corpus.labels.decisions import Place, label_text
from cuebook.corpus.labels.scheme_files import load_scheme, shipped_schemes
from cuebook.corpus.labels.schemes import Scheme
from cuebook.workflows.labelling.matches import find_matches
from cuebook.workflows.labelling.roles import split_names, with_new_roles
from cuebook.workflows.labelling.session import LabelSession
from cuebook.workflows.results import counted

_POLL_SECONDS = 0.2
_PREVIEWED = 40


class LabelApp(App[None]):
    CSS = STYLE
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, session: LabelSession, *, phrase: str | None = None) -> None:
        super().__init__()
        self.session = session
        self.dialog: Dialog | None = None
        self._message = Text("Each decision is saved at once.", "dim")
        self._gold, self._scroll = session.is_gold, 0
        # The roles picked so far, while several are being given.
        self._several: list[str] | None = None
        self._learnt: tuple[object, ...] = ()
        if session.awaits_roles:
            self._add_roles()
        elif phrase:
            self._show_matches(phrase)
        actions: dict[str, Callable[[], object]] = {
            "enter": self._confirm,
            "r": self._ask_role,
            "m plus": self._toggle_several,
            "escape": self._cancel,
            "n": partial(self._decide, ()),
            "g": self._toggle_gold,
            "s space": self._skip,
            "u": self._undo,
            "a": self._add_roles,
            "slash": self._ask_phrase,
            "left h": partial(self._move, -1),
            "right l": partial(self._move, 1),
            "up k": partial(self._scroll_by, -3),
            "down j": partial(self._scroll_by, 3),
            "c": lambda: self._open(Progress(session)),
            "question_mark": lambda: self._open(Notice("Keys", Text.from_markup(HELP), tall=True)),
            "q": self.exit,
        }
        self._actions = {key: action for keys, action in actions.items() for key in keys.split()}

    def compose(self) -> ComposeResult:
        yield Panel("title", lambda width, _: [panels.title(self.session, width)])
        yield Panel("text", self._draw_text)
        yield Panel("guess", self._draw_guess)
        yield Panel("roles", self._draw_roles)
        yield Panel("message", lambda *_: [self._message])
        yield Panel("keys", self._draw_keys)

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self._poll)
        self._redraw()

    def on_panel_resized(self) -> None:
        self._redraw()

    def on_key(self, event: events.Key) -> None:
        self._press(event.key, event.character or "" if event.is_printable else "")

    def on_paste(self, event: events.Paste) -> None:
        if isinstance(self.dialog, Prompt):
            self._press("", " ".join(event.text.split()))

    def _press(self, key: str, text: str) -> None:
        roles = dict(zip(panels.ROLE_KEYS, self.session.state.corpus.scheme.roles, strict=False))
        try:
            if dialog := self.dialog:
                if dialog.press(key, text) and self.dialog is dialog:
                    self.dialog = None
            elif text in roles:
                self._give(roles[text])
            elif action := self._actions.get(key):
                action()
        except CuebookError as error:
            self.dialog = Notice("Not saved", Text(plain(str(error))))
            self._message = Text("Not saved.", "bold red")
        self._redraw()

    def _give(self, role: str) -> None:
        if self._several is None:
            self._decide([role])
        elif role in self._several:
            self._several.remove(role)
        else:
            self._several.append(role)

    def _confirm(self) -> None:
        if self._several is not None:
            if self._several:
                self._decide(self._several)
        elif own := self.session.own_label:
            self._decide(own.roles)
        elif guess := self.session.guess:
            has_role = guess.role in self.session.state.corpus.scheme.roles
            self._decide([guess.role] if has_role else [])
        elif self.session.place:
            self._message = Text("There is no guess to confirm. Press the key of a role.")

    def _decide(self, roles: Sequence[str]) -> None:
        if self.session.place:
            self.session.decide(roles, gold=self._gold)
            self._moved(f"Saved: {label_text(roles, self._gold)}.")

    def _skip(self) -> None:
        if self.session.place:
            self.session.skip()
            fair = " Skipping hard ones makes the score too high."
            self._moved("Skipped." + fair * (self.session.task == "held-out"))

    def _undo(self) -> None:
        try:
            self._moved(f"Undone: {decisions_summary(self.session.undo())}.")
        except NotFoundError:
            self._message = Text("You have no label left to undo.")

    def _toggle_gold(self) -> None:
        self._gold = not self._gold

    def _toggle_several(self) -> None:
        self._several = [] if self._several is None else None

    def _cancel(self) -> None:
        self._several = None

    def _move(self, steps: int) -> None:
        self.session.move(steps)
        self._moved()

    def _scroll_by(self, lines: int) -> None:
        self._scroll += lines

    def _ask_role(self) -> None:
        scheme = self.session.state.corpus.scheme

        def typed(name: str) -> None:
            alike = [role for role in scheme.roles if name.casefold() in role.casefold()]
            self._give(alike[0] if len(alike) == 1 else scheme.parse_role(name))

        self.dialog = ChoicePrompt("Role", "", typed, scheme.roles)

    def _add_roles(self) -> None:
        first = self.session.awaits_roles
        scheme = Scheme("", ()) if first else self.session.state.corpus.scheme
        shipped = shipped_schemes() if first else []

        def preview(text: str, width: int) -> list[Text]:
            if (name := text.strip()) in shipped:
                roles = load_scheme(name).scheme.roles
            else:
                roles = with_new_roles(scheme, split_names(text)).roles
            advice = "Separate the names with commas. You can add more later."
            advice += f" Or name a scheme: {', '.join(shipped)}." * first
            listed = Text(one_line(f"Roles: {', '.join(roles)}" if roles else ""))
            return [Text(), *wrapped(Text(advice, "dim"), width), Text(), *wrapped(listed, width)]

        def typed(text: str) -> None:
            if text.strip() in shipped:
                self.session.add_roles(scheme=text.strip())
            elif names := split_names(text):
                self.session.add_roles(names)

        self.dialog = Prompt("Name the roles" if first else "Add a role", "", typed, preview)
        self.dialog.tall = first

    def _ask_phrase(self) -> None:
        if self.session.task != "queue":
            self._message = Text("Phrases label training sentences only.")
            return

        @lru_cache(8)
        def preview(pattern: str, width: int) -> list[Text]:
            if not pattern.strip():
                return [Text("Such as: we ~hold that", "dim")]
            concordance = self.session.concordance
            hits = find_matches(concordance, pattern).values()
            lines = map(concordance.line, islice(hits, _PREVIEWED))
            rows = (aligned(line, width // 3, width - width // 3) for line in lines)
            return [Text(counted(len(hits), "training sentence"), "dim"), *rows]

        self.dialog = Prompt("Phrase", "", self._show_matches, preview)

    def _show_matches(self, pattern: str) -> None:
        def chosen(places: Sequence[Place], role: str) -> None:
            done = counted(self.session.label_matches(places, [role]), "sentence")
            self._message = Text(one_line(f"Saved: {done} as {role}. No score will count them."))

        if pattern.strip():
            self.dialog = MatchPicker(self.session, pattern, chosen)

    def _open(self, dialog: Dialog) -> None:
        self.dialog = dialog

    def _moved(self, message: str = "") -> None:
        self._gold, self._scroll, self._several = self.session.is_gold, 0, None
        self._message = Text(one_line(message))

    def _poll(self) -> None:
        """Show a guess or a curve that has been worked out since the last key."""
        learner = self.session.learner
        learnt = (self.session.guess, learner.advice is None, learner.curve, learner.failure)
        if learnt != self._learnt:
            self._learnt = learnt
            self._redraw()

    def _redraw(self) -> None:
        session, dialog = self.session, self.dialog
        where = panels.text_title(session, session.place) if session.place else "Done"
        named = {
            "text": dialog.title if dialog else where,
            "guess": "Labels" if session.task == "final" else "Guess",
            "roles": "Roles" if self._several is None else "Several roles",
        }
        self.screen.set_class(bool(dialog), "asking")
        self.screen.set_class(bool(dialog and dialog.tall), "tall")
        rows = len(self._draw_roles(self.size.width - 2, 0))
        for panel in self.query(Panel):
            if panel.id in named:
                panel.border_title = Text(f" {one_line(named[panel.id])} ")
            if panel.id == "roles":
                panel.styles.height = min(rows + 1, self.size.height // 2)
            panel.refresh()

    def _draw_text(self, width: int, height: int) -> list[Text]:
        if self.dialog:
            return self.dialog.lines(width, height)
        if not (place := self.session.place):
            return [Text(), Text("That was the last. q leaves, ← goes back, c shows the curve.")]
        lines, self._scroll = panels.context_lines(
            self.session, place, width=width, height=height, scroll=self._scroll
        )
        return lines

    def _draw_guess(self, width: int, height: int) -> list[Text]:
        if not (place := self.session.place):
            return []
        return panels.guess_lines(self.session, place, gold=self._gold, width=width)

    def _draw_roles(self, width: int, height: int) -> list[Text]:
        return panels.role_lines(self.session, self._several or (), width)

    def _draw_keys(self, width: int, height: int) -> list[Text]:
        if self.dialog:
            return [Text(self.dialog.hint, "yellow")]
        if self._several is not None:
            picked = one_line("; ".join(self._several)) or "Press the key of each role"
            return [Text(f"{picked}. Enter saves, Esc cancels", "yellow")]
        return [Text.from_markup(KEYS if self.session.task == "queue" else KEYS_WITHOUT_GUESS)]
