"""A pipeline's, a lexicographer's and a researcher's work on the sample, in the current folder."""

from importlib.resources import files

from cuebook import workflows
from cuebook.classifier import extract
from cuebook.lexicon import Store

store, sample = Store("cuebook.db"), str(files("cuebook.data") / "sample")

# The pipeline acquires a lexicon, freezes it and trains a model, unattended.
first = workflows.run_recipe(store, workflows.Recipe(sample, name="cues"))
print(f"{first.snapshot.ref} has {len(first.snapshot.phrases)} phrases")

# The lexicographer adds a phrase, rejects those of quality 0, and freezes the next version.
workflows.add_phrase(store, "cues", "to our knowledge", quality=2, class_="BACK")
workflows.reject_phrases(store, "cues", workflows.list_phrases(store, "cues", quality=0))
second = workflows.create_snapshot(store, "cues", tag="reviewed")
print(f"{second.ref} has {len(second.snapshot.phrases)} phrases")

# The researcher scores the new version on held-out documents, and compares it with the first.
scored = workflows.evaluate_snapshot(store, second.ref, corpus="cues")
print(f"Role accuracy: {scored.evaluation.roles.accuracy:.1%}", *scored.caveats, sep="\n")
compared = workflows.compare_snapshots(store, first.snapshot.ref, second.ref, corpus="cues")
print(f"Against {first.snapshot.ref}: {compared.comparison.scores['roles'].verdict}")

# The model goes into one file, which works without the store.
workflows.save_model(store, scored.model_name, "cues.model")
print(extract(f"{sample}/roof-moss.xml", 1, model=workflows.load_model("cues.model")).text)
