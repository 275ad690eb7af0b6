"""The key by which a stored model is found again, in place of training the same one."""

import hashlib
import json
from dataclasses import fields, replace
from importlib.metadata import version
from operator import attrgetter

from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.options import Options
from cuebook.classifier.serialise import FORMAT_VERSION
from cuebook.corpus.documents import Document, Sentence

_values = attrgetter(*(each.name for each in fields(Sentence)))


def training_key(prepared: PreparedCorpus, options: Options) -> str:
    """A hash of all that decides a model besides its snapshot."""
    documents = sorted(map(_document_key, prepared.corpus.documents))
    made_by = [version("cuebook"), FORMAT_VERSION]
    return _hash([*made_by, options.to_json(), prepared.corpus.scheme.roles, documents])


def released_training_key(prepared: PreparedCorpus, options: Options) -> str:
    """The key as release 0.1.0 computed it, when a document had no `distinct_from`."""
    described = (
        repr(replace(each, split=None)).removesuffix(", distinct_from=())") + ")"
        for each in prepared.corpus.documents
    )
    documents = sorted(hashlib.sha256(each.encode()).hexdigest() for each in described)
    return _hash(["0.1.0", options.to_json(), prepared.corpus.scheme.roles, documents])


def _document_key(document: Document) -> str:
    rest = repr(replace(document, sentences=(), split=None))
    return _hash([document.corpus, rest, *map(_values, document.sentences)])


def _hash(parts: list[object]) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
