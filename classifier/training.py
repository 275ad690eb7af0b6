"""Training a model on a snapshot and a set of documents."""

import hashlib
import json
from dataclasses import replace
from importlib.metadata import version

import numpy as np
from scipy import sparse

from cuebook.acquisition.shards.source import Shard
from cuebook.classifier.features.grades import Regrading, sentence_grades
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.features.teufel_moens import Collection
from cuebook.classifier.fitting.bayes import bayes_extraction, bayes_roles
from cuebook.classifier.fitting.curated_weights import with_peoples_classes, with_peoples_qualities
from cuebook.classifier.fitting.linear import linear_extraction, linear_roles
from cuebook.classifier.model import Model, sentence_features
from cuebook.classifier.options import GoldStandard, Options
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.fingerprints import joined_seen
from cuebook.corpus.labels.arrays import Labels
from cuebook.lexicon.snapshots import Snapshot

_DEFAULTS = Options()


def train(
    snapshot: Snapshot, corpus: Corpus | PreparedCorpus, options: Options = _DEFAULTS
) -> Model:
    """Train on every document given: pass the training split."""
    sample = _with_gold(_in_fixed_order(PreparedCorpus.of(corpus)), options.gold)
    labels, name = sample.labels, sample.corpus.name
    extracts, classifies = 0 < labels.gold.sum() < len(labels.gold), bool(labels.labelled.any())
    if snapshot.language != sample.corpus.language:
        raise RefusedError(
            f"{snapshot.ref} is in {snapshot.language}, but the corpus {name!r} is in "
            f"{sample.corpus.language}"
        )
    if not labels.documents:
        raise InputError(
            f"the corpus {name!r} has no training documents; add some with "
            "`cuebook corpus add --split train`"
        )
    if not extracts and not classifies:
        raise InputError(
            f"the training documents of {name!r} have no roles, and single out no sentences as "
            "gold; if they have abstracts, `cuebook corpus align` derives gold from them"
        )

    matches, regrading = sample.matches(snapshot), Regrading.of(snapshot, sample)
    grades = sentence_grades(matches, regrading.of_matches, snapshot)
    collection = Collection.of(sample) if options.classifier == "bayes" else None
    features = sentence_features(sample, snapshot, grades, options, collection)
    for_gold = features.in_groups(options.extraction_groups)
    for_roles = features.in_groups(options.role_groups)
    counts, phrases = labels.has_role.sum(axis=0).tolist(), len(snapshot.phrases)
    roles = dict(zip(sample.corpus.scheme.roles, counts, strict=True))

    extraction = role_step = None
    unused = sparse.csr_array(matches.shape)
    if extracts:
        # A document without any gold is one that nobody marked, not one with nothing to extract.
        marked = np.flatnonzero(labels.by_document(labels.gold))
        rows, own = labels.rows(marked), "phrases" in options.extraction_groups
        if collection:
            extraction = bayes_extraction(for_gold.rows(rows), labels.gold[rows], phrases)
        else:
            found = (matches if own else unused)[rows]
            extraction = linear_extraction(
                for_gold.rows(rows), found, labels.select(marked), options.tune
            )
        if own:
            extraction = with_peoples_qualities(extraction, snapshot, regrading)
    if classifies:
        own = "phrases" in options.role_groups
        if collection:
            role_step = bayes_roles(for_roles, labels.shares, phrases)
        else:
            role_step = linear_roles(for_roles, matches if own else unused, labels, options.tune)
        if own:
            role_step = with_peoples_classes(role_step, snapshot, regrading, roles)

    return Model(
        snapshot,
        options,
        name,
        joined_seen(snapshot.seen, sample.fingerprints),
        tuple(roles),
        tuple(counts),
        regrading.stated.specificity,
        collection,
        extraction,
        role_step,
    )


def training_key(sample: PreparedCorpus, options: Options) -> str:
    """The same for two trainings on one snapshot exactly when they would give the same model."""
    documents = sorted(
        hashlib.sha256(repr(replace(document, split=None)).encode()).hexdigest()
        for document in sample.corpus.documents
    )
    parts = [version("cuebook"), options.to_json(), sample.corpus.scheme.roles, documents]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def _in_fixed_order(sample: PreparedCorpus) -> PreparedCorpus:
    """The order of documents decides the order of sums, and so the last digits of weights."""
    digests = [each.digest for each in sample.fingerprints]
    order = sorted(range(len(digests)), key=digests.__getitem__)
    return sample if order == list(range(len(order))) else sample.select(order)


def _with_gold(sample: PreparedCorpus, standard: GoldStandard) -> PreparedCorpus:
    """The sample with the gold of one standard alone, and with no roles on the other's."""
    if standard == "both":
        return sample
    labels = sample.labels
    sentences = (s for document in sample.corpus.documents for s in document.sentences)
    gold = np.array([getattr(sentence, standard) for sentence in sentences], bool)
    if not gold.any():
        raise InputError(
            f"the training documents of {sample.corpus.name!r} have no {standard} gold"
        )
    kept = Labels(labels.bounds, gold, labels.has_role & (gold | ~labels.gold)[:, None])
    whole = (sample, np.arange(labels.documents))
    return PreparedCorpus(sample.corpus, Shard(sample.shard.tokens, kept), None, whole)
