"""All SQL, in one module for each stored thing.

Start at `log.changes`, through which every change to a lexicon passes.
"""
