"""Adding and updating the phrases of a lexicon from a file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.labels.scheme_files import load_scheme
from cuebook.lexicon.curation.importing import ImportPlan, apply_import, plan_import
from cuebook.lexicon.exchange.categories import with_classes
from cuebook.lexicon.exchange.phrase_lists import read_phrase_list
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.lexicons import find_lexicon
from cuebook.lexicon.store.names import check_name
from cuebook.workflows.results import counted


@dataclass(frozen=True)
class PhraseImport:
    """What an import did or would do, and the repairs made in reading its file.

    `refusal` says what must be put right before anything is imported, and is otherwise empty.
    """

    plan: ImportPlan
    repairs: Repairs
    refusal: str


def import_phrase_file(
    store: Store,
    lexicon: str,
    file: Path,
    *,
    quality: int | None = None,
    prefer: Literal["ours", "theirs"] | None = None,
    skip_invalid: bool = False,
    columns: Mapping[str, str] | None = None,
    scheme: str | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
) -> PhraseImport:
    """Import a table, list or dictionary into a lexicon, which is created if need be.

    `quality` is for new phrases that have none. `columns` gives the file's header for `pattern`,
    `quality` or `class`. `scheme` names a scheme, or a file that maps categories to roles.
    """
    check_name("lexicon", lexicon)
    repairs = Repairs()
    mapping = load_scheme(scheme) if scheme else None
    listed = read_phrase_list(
        file, repairs, needs_quality=quality is None, encoding=encoding, columns=columns or {}
    )

    def planned(db: Transaction | None) -> PhraseImport:
        table, classes, noted = listed.table, None, Repairs()
        if listed.has_categories or mapping:
            held = find_lexicon(db, lexicon) if db else None
            own = held.scheme if held else None
            table, classes = with_classes(
                table, name=lexicon, scheme=own, mapping=mapping, repairs=noted
            )
        plan = plan_import(
            db, lexicon, table, quality=quality, overwrite=prefer == "theirs", scheme=classes
        )
        plan.repairs.add(noted)
        refusal = _refusal(plan, skip_invalid=skip_invalid, settled=prefer is not None)
        return PhraseImport(plan, repairs, refusal)

    def is_due(result: PhraseImport) -> bool:
        return not dry_run and not result.refusal and bool(result.plan.added or result.plan.updated)

    # Where there is no store yet, the file is checked first, so that a refusal creates none.
    result = None if store.exists() else planned(None)
    if result is None or is_due(result):
        with store.reading() if dry_run else store.writing("phrase import") as db:
            if result is None or find_lexicon(db, lexicon):
                result = planned(db)
            if is_due(result):
                apply_import(db, lexicon, result.plan)
    return result


def _refusal(plan: ImportPlan, *, skip_invalid: bool, settled: bool) -> str:
    reasons = []
    if plan.invalid and not skip_invalid:
        reasons.append(f"correct {counted(len(plan.invalid), 'bad row')} or give --skip-invalid")
    if plan.conflicts and not settled:
        conflicts = counted(len(plan.conflicts), "conflict")
        reasons.append(f"settle {conflicts} with --prefer ours (the lexicon) or theirs (the file)")
    return "; ".join(reasons)
