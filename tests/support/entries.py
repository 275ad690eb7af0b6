"""Short ways to work on the entries of a lexicon, each step in a transaction of its own."""

from cuebook.lexicon.curation import clusters, forks, undo, withdraw
from cuebook.lexicon.edits import Edit, EntryEdit
from cuebook.lexicon.store import entries, lexicons, phrases, runs, snapshots
from cuebook.lexicon.store.integrity import check_store


class Desk:
    """One lexicon in a store."""

    def __init__(self, store, name="main"):
        self.store, self.name = store, name

    def do(self, action, *arguments, **options):
        with self.store.writing("test") as db:
            result = action(db, lexicons.get_lexicon(db, self.name), *arguments, **options)
            self.last = db.recorded
        return result

    def run(self, run, accept=True):
        with self.store.writing("test") as db:
            return runs.save_run(db, self.name, run, accept).id

    def withdraw(self, run_id):
        return self.do(lambda db, _: withdraw.withdraw_run(db, run_id))

    def edit(self, pattern, **values):
        def action(db, lexicon):
            stored = phrases.get_phrase(db, lexicon, pattern)
            entries.edit_entries(db, lexicon, {stored.id: EntryEdit(**values)})

        self.do(action)

    def edit_phrase(self, spelt, **values):
        def action(db, lexicon):
            stored = phrases.get_phrase(db, lexicon, spelt)
            edited = Edit(**values).applied_to(stored.phrase)
            phrases.update_phrases(db, lexicon, [(stored, edited)])

        self.do(action)

    def remove(self, pattern):
        self.do(lambda db, x: phrases.remove_phrases(db, x, [phrases.get_phrase(db, x, pattern)]))

    def join(self, *patterns):
        self.do(clusters.merge_clusters, patterns)

    def split(self, *patterns):
        self.do(clusters.split_cluster, patterns)

    def head(self, pattern):
        self.do(clusters.choose_head, pattern)

    def undo(self, change=None):
        self.do(lambda db, x: undo.undo(db, change or undo.last_undoable(db, x).stamp.changeset))

    def freeze(self):
        return self.do(lambda db, _: snapshots.create_snapshot(db, self.name))

    def fork(self, name, snapshot):
        self.do(lambda db, _: forks.fork_lexicon(db, name, snapshot))
        return Desk(self.store, name)

    def merge(self, theirs, *bases, prefer=None):
        return self.do(forks.merge_snapshot, theirs, bases, prefer)

    def restore(self, snapshot):
        self.do(forks.restore_snapshot, snapshot)

    def working(self):
        return self.do(snapshots.working_snapshot)

    def entries(self):
        return [stored.entry for stored in self.do(entries.list_entries)]

    def entry(self, pattern):
        return next(entry for entry in self.entries() if pattern in entry.patterns)

    def statuses(self):
        return {each.phrase.pattern: each.phrase.status for each in self.do(phrases.list_phrases)}

    def problems(self):
        return self.do(lambda db, _: check_store(db))
