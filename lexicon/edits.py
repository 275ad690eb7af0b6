"""What a person changes about a phrase."""

from dataclasses import dataclass, replace

from cuebook.lexicon.phrases import Phrase, Status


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
