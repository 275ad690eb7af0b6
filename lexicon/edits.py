"""What a person changes about a phrase or an entry."""

from dataclasses import dataclass, replace

from cuebook.corpus.errors import InputError, RefusedError
from cuebook.lexicon.phrases import Phrase, Status

MAX_NAME_CHARACTERS = 500


@dataclass(frozen=True, slots=True)
class Edit:
    """New values; None leaves one as it is."""

    pattern: str | None = None
    quality: int | None = None
    class_: str | None = None
    status: Status | None = None
    note: str | None = None

    def applied_to(self, phrase: Phrase) -> Phrase:
        """Each value given becomes a person's, even one that a run had right."""
        if self.pattern is not None:
            phrase = replace(phrase, pattern=self.pattern.strip())
        if self.quality is not None:
            phrase = replace(phrase, quality=self.quality, quality_by="person")
        if self.class_ is not None:
            phrase = replace(phrase, class_=self.class_, class_by="person")
        if self.status is not None:
            phrase = replace(phrase, status=self.status, status_by="person")
        if self.note is not None:
            phrase = replace(phrase, note=self.note)
        return phrase


@dataclass(frozen=True, slots=True, kw_only=True)
class EntryEdit:
    """New values for an entry. None leaves one as it is, and an empty text clears it."""

    headword: str | None = None
    function: str | None = None
    is_cue: bool | None = None

    def values(self) -> dict[str, str | bool]:
        """The values that are given, by name, with each text on one line."""
        values: dict[str, str | bool] = {} if self.is_cue is None else {"is_cue": self.is_cue}
        for name, text in (("headword", self.headword), ("function", self.function)):
            if text is None:
                continue
            if len(text) > MAX_NAME_CHARACTERS:
                raise InputError(
                    f"a {name} has at most {MAX_NAME_CHARACTERS} characters, and this one has "
                    f"{len(text):,}; put the rest in a note"
                )
            values[name] = " ".join(text.split())
        return values


def adopted(held: Phrase, wanted: Phrase) -> Phrase:
    """`held` with a person's values. Adding must not quietly overwrite a colleague's."""
    if (
        (held.quality_by == "person" and held.quality != wanted.quality)
        or (held.class_by == "person" and held.class_ != wanted.class_)
        or (held.note and wanted.note not in ("", held.note))
        or held.status == "rejected"
    ):
        raise RefusedError(
            f'the lexicon already has "{held.pattern}" ({held.status}, quality {held.quality}, '
            f"{held.class_}); change it with `cuebook phrase edit`"
        )
    return replace(wanted, pattern=held.pattern, origin=held.origin, note=wanted.note or held.note)
