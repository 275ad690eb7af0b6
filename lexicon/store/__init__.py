"""All SQL, in one module for each stored thing.

Start at `changes`, through which every change to a lexicon passes.
"""
