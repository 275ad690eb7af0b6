"""One person's pass through the queue. Each decision is saved at once, in its own transaction."""

import threading
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from cuebook.classifier.labelling.guessing import CurvePoint, Guess
from cuebook.corpus.documents import NO_ROLE
from cuebook.corpus.labels.decisions import Decision, Label, Mode, Place
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.transactions import current_author
from cuebook.lexicon.store.documents import labels
from cuebook.workflows.labelling.matches import changed_by, training_concordance
from cuebook.workflows.labelling.queues import Advice, Learner, Task, has_curve, waiting
from cuebook.workflows.labelling.roles import awaits_roles, set_roles
from cuebook.workflows.labelling.state import LabelState

_CHOSEN_AHEAD = 20


class BackgroundLearner:
    """Learns from the newest state in a thread of its own, so that nobody waits for it.

    Each result is replaced whole. `curve` is None until it is measured for the newest state.
    """

    def __init__(self, author: str) -> None:
        self.advice: Advice | None = None
        self.upcoming: Sequence[Place] = ()
        self.curve: Sequence[CurvePoint] | None = None
        self.failure: Exception | None = None
        self._author = author
        self._learner: Learner | None = None
        self._to_learn: LabelState | None = None
        self._to_measure: LabelState | None = None
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def learn(self, state: LabelState) -> None:
        with self._lock:
            self._to_learn = state
            self._start()

    def measure(self, state: LabelState) -> None:
        with self._lock:
            self.curve = None if has_curve(state) else ()
            self._to_measure = state if self.curve is None else None
            self._start()

    @property
    def busy(self) -> bool:
        return self._thread is not None

    def wait(self) -> None:
        while thread := self._thread:
            thread.join()

    def _start(self) -> None:
        if self._thread is None:
            # A daemon, since nothing is lost if the program ends while it is learning.
            self._thread = threading.Thread(target=self._work, daemon=True)
            self._thread.start()

    def _work(self) -> None:
        while True:
            with self._lock:
                state = self._to_learn or self._to_measure
                if state is None:
                    self._thread = None
                    return
                learns, self._to_learn = self._to_learn is not None, None
            try:
                self._step(state, learns=learns)
            except Exception as error:
                # Labelling goes on without guesses, and the screen says why.
                self.failure, self._to_measure, self.curve = error, None, ()

    def _step(self, state: LabelState, *, learns: bool) -> None:
        self._learner = self._learner or Learner(state)
        if learns:
            advice = self._learner.advice(state)
            self.upcoming = advice.best(_CHOSEN_AHEAD, exclude=state.skipped(self._author))
            self.advice = advice
            return
        curve = self._learner.curve(state)
        with self._lock:
            if self._to_measure is state:
                self.curve, self._to_measure = curve, None


class LabelSession:
    """The sentences of one `task`, one after another, and the decisions on them.

    `place` is the sentence to decide on, or None when the queue or the `limit` is used up. `trail`
    has the sentences shown so far, of which the person may go back to any.
    """

    def __init__(
        self, store: Store, corpus: str, *, task: Task = "queue", limit: int | None = None
    ) -> None:
        self.store, self.task, self.limit, self.author = store, task, limit, current_author()
        with store.reading() as db:
            self.state = LabelState.load(db, corpus)
            self.awaits_roles = awaits_roles(db, corpus)
        self.learner = BackgroundLearner(self.author)
        self.trail: list[Place] = []
        self.at = 0
        self._waiting = waiting(self.state, task, self.author)
        self._first_change = max((each.change for each in self.state.decisions), default=0) + 1
        self._shown: tuple[Place, Guess] | None = None
        self._learn()
        self._advance()

    @property
    def place(self) -> Place | None:
        return self.trail[self.at] if self.at < len(self.trail) else None

    @property
    def guess(self) -> Guess | None:
        """It stays the same while its sentence is shown, so that a key confirms what was read."""
        place, advice = self.place, self.learner.advice
        if place is None or advice is None:
            return None
        if self._shown is None or self._shown[0] != place:
            guess = advice.guess(place)
            known = guess and guess.role in (*self.state.corpus.scheme.roles, NO_ROLE)
            self._shown = (place, guess) if guess and known else None
        return self._shown[1] if self._shown else None

    @property
    def made(self) -> list[Decision]:
        """The decisions of this session that still stand."""
        recent = (each for each in self.state.decisions if each.change >= self._first_change)
        return [each for each in recent if each.author == self.author]

    @property
    def done(self) -> int:
        """How many sentences were labelled one by one in this session."""
        return len({each.label.place for each in self.made if each.mode == self.task})

    @property
    def own_label(self) -> Label | None:
        """What the person has said of the sentence shown, if they have gone back to it."""
        decisions = self.state.by_place.get(self.place, ()) if self.place else ()
        own = [d.label for d in decisions if (d.author, d.mode) == (self.author, self.task)]
        return own[-1] if own else None

    @property
    def is_gold(self) -> bool:
        """The mark to start from. A second labeller is not shown the first one's."""
        if own := self.own_label:
            return own.gold
        return bool(self.place and self.task != "second" and self.state.sentence(self.place).chosen)

    @cached_property
    def concordance(self) -> Concordance:
        return training_concordance(self.state)

    def decide(self, roles: Iterable[str], *, gold: bool = False) -> None:
        """Label the sentence shown, and go on. No roles means that it has no role."""
        if self.place:
            self._save([self.state.label(self.place, roles, gold=gold)], self.task)
            self._advance()

    def skip(self) -> None:
        """Go on without a label. The sentence comes last from now on."""
        if self.place and not self.own_label:
            self._save([self.state.label(self.place)], "skipped")
        self._advance()

    def label_matches(self, places: Iterable[Place], roles: Sequence[str]) -> int:
        """Give `roles` to matches of a phrase, and return how many of them that changed."""
        new = changed_by(self.state, places, roles)
        self._save([self.state.label(place, roles) for place in new], "phrase")
        return len(new)

    def undo(self) -> list[Decision]:
        """Take back the person's latest change, from this session or an earlier one."""
        with self.store.writing("undo", self.author, create=False) as db:
            undone = labels.undo_labels(db, labels.last_labelling(db, self.state.corpus.name))
            state = self.state.refreshed(db, undone)
        self.state = state
        self._learn()
        place, mode = undone[0].label.place, undone[0].mode
        if len(undone) == 1 and place in self.trail and mode != "phrase":
            self.at = self.trail.index(place)
        elif len(undone) == 1 and mode == self.task and place.document in state.documents:
            self.trail.insert(self.at, place)
        return undone

    def move(self, steps: int) -> None:
        """Go back or forward among the sentences shown so far."""
        self.at = max(min(self.at + steps, len(self.trail) - 1), 0)

    def add_roles(self, roles: Iterable[str] = (), *, scheme: str | None = None) -> None:
        set_roles(self.store, self.state.corpus.name, roles, scheme=scheme)
        with self.store.reading() as db:
            self.state = self.state.refreshed(db)
        self.awaits_roles, self._shown = False, None
        self._learn()

    def _save(self, given: Sequence[Label], mode: Mode) -> None:
        with self.store.writing("label", self.author, create=False) as db:
            labels.save_labels(db, self.state.corpus.name, given, mode=mode)
            state = self.state.refreshed(db)
        self.state = state
        if mode != "skipped":
            self._learn()

    def _learn(self) -> None:
        if self.task == "queue":
            self.learner.learn(self.state)

    def _advance(self) -> None:
        """Go to a sentence that was shown and left open, or else to a new one."""
        decided = {each.label.place for each in self.made if each.mode != "phrase"}
        shown = set(self.trail)

        def is_open(place: Place) -> bool:
            taken = self.task in ("queue", "held-out") and self.state.is_read(place)
            return not taken and place not in decided

        self.at = next((i for i, p in enumerate(self.trail) if is_open(p)), len(self.trail))
        if self.limit is not None and self.done >= self.limit:
            self.at = len(self.trail)
        elif self.at == len(self.trail):
            new = (p for p in chain(self.learner.upcoming, self._waiting) if p not in shown)
            if place := next(filter(is_open, new), None):
                self.trail.append(place)
