"""A lexicon that has had only runs without labels. Its scheme and its classes are provisional."""

from dataclasses import replace

from sqlalchemy import select

from cuebook.corpus.errors import RefusedError
from cuebook.corpus.labels.schemes import ZERO, Scheme
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.runs import class_under
from cuebook.lexicon.store.db.tables import runs
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.lexicons import Lexicon
from cuebook.lexicon.store.log.changes import Change, apply_changes, current_state
from cuebook.lexicon.store.phrases import list_phrases, phrase_state

GUESS_NOTE = "class guessed by "


def is_provisional(db: Transaction, lexicon: Lexicon) -> bool:
    """Whether the lexicon has had runs, none with labels, and inherited no grades."""
    query = select(runs.c.totals).where(runs.c.lexicon_id == lexicon.id, ~runs.c.withdrawn)
    totals = db.connection.scalars(query).all()
    labelled = any(each["gold"] or each["roles"] for each in totals)
    return bool(totals) and not labelled and not lexicon.parent and not lexicon.merged


def without_guess_note(phrase: Phrase) -> Phrase:
    return replace(phrase, note="") if phrase.note.startswith(GUESS_NOTE) else phrase


def adopt_scheme(db: Transaction, lexicon: Lexicon, scheme: Scheme, run_id: int) -> None:
    """Put the lexicon under `scheme`. A guess that it has no class for becomes `ZERO`.

    Refused if a person gave a class that it lacks.
    """
    moved = []
    for stored in list_phrases(db, lexicon):
        phrase = stored.phrase
        if (class_ := class_under(phrase.class_, scheme)) == phrase.class_:
            continue
        if class_ == ZERO and phrase.class_by == "person":
            raise RefusedError(
                f'a person gave "{phrase.pattern}" the class {phrase.class_} in {lexicon.name!r}, '
                f"but the corpus has the roles {', '.join(scheme.roles)}; set such phrases to ZERO "
                "with `cuebook phrase edit`, or acquire into another lexicon"
            )
        new = replace(without_guess_note(phrase) if class_ == ZERO else phrase, class_=class_)
        state = phrase_state(new, stored.run, stored.score)
        moved.append(Change("phrase", str(stored.id), stored.state, state))
    old = current_state(db, lexicon.id, "lexicon")
    settings = Change("lexicon", "", old, {**(old or {}), "scheme": scheme.to_json()})
    apply_changes(db, lexicon.id, [settings, *moved], run_id)
