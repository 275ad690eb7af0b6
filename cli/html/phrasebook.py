"""A phrase book as one self-contained HTML page."""

import hashlib
from base64 import b64encode
from importlib.resources import files

from cuebook.cli.html.pages import page_environment
from cuebook.cli.render import phrasebook as words
from cuebook.lexicon.phrasebook.book import Phrasebook

_MOST_WORDINGS = 40


def phrasebook_page(book: Phrasebook) -> str:
    script = (files("cuebook.cli.html") / "templates" / "phrasebook.js").read_text(encoding="utf-8")
    template = page_environment().get_template("phrasebook.html")
    return template.render(
        book=book,
        sections=list(book.by_role()),
        words=words,
        most_wordings=_MOST_WORDINGS,
        script=script,
        # The page's policy lets this script run, and no other.
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
