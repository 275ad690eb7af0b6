from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.options import Options
from cuebook.classifier.scoring.crossvalidation import fold_outcomes
from support.planted import cue_phrases, planted_corpus, snapshot


def test_each_folds_lexicon_is_made_without_the_documents_that_it_is_scored_on():
    prepared, left_out = PreparedCorpus.of(planted_corpus(6, 3)), []
    names = {document.name for document in prepared.corpus.documents}

    def lexicon(training):
        left_out.extend(names - {document.name for document in training.corpus.documents})
        return snapshot(cue_phrases())

    (outcomes,), sizes = fold_outcomes(
        prepared, lexicon, models=[Options("bayes")], folds=3, seed=0
    )
    assert sorted(left_out) == sorted(names)
    assert (outcomes.labels.documents, sizes) == (9, [3, 3, 3])
