"""How far the review of a lexicon has come."""

from collections.abc import Iterable
from dataclasses import dataclass

from cuebook.lexicon.curation.evidence import consult, usual_corpus
from cuebook.lexicon.curation.findings import Findings
from cuebook.lexicon.curation.listing import load_listing, parse_roles
from cuebook.lexicon.curation.progress import RoleProgress, lexicon_progress
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.lexicons import get_lexicon
from cuebook.workflows.curating.evidence import record_consultation
from cuebook.workflows.results import Result


@dataclass(frozen=True, kw_only=True)
class ProgressResult(Result):
    """The progress of a whole lexicon and then of each role, or of the roles that were asked for.

    `corpus` is the one in which coverage was counted, if any.
    """

    roles: tuple[RoleProgress, ...]
    corpus: str | None


def review_progress(
    store: Store, lexicon: str, *, corpus: str | None = None, roles: Iterable[str] = ()
) -> ProgressResult:
    """Count each role's decided entries and cues, and the share of its sentences that they cover.

    Coverage is counted in the training split of `corpus`, by default that of the latest run. Its
    documents are recorded as seen by the lexicon.
    """
    with store.reading() as db:
        target = get_lexicon(db, lexicon)
        wanted, listing = parse_roles(target, roles), load_listing(db, target)
        corpus = corpus or usual_corpus(db, target)
        consultation = consult(db, corpus, target) if corpus else None
    notes = record_consultation(store, consultation, "review") if consultation else ()
    findings = Findings(consultation.concordance) if consultation else None
    found = lexicon_progress(target.scheme, listing.entries, listing.phrases, findings)
    shown = tuple(each for each in found if not wanted or each.role in wanted)
    return ProgressResult(roles=shown, corpus=corpus, notes=notes)
