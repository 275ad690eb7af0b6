"""The change log.

Start at `changes`, through which every change to a lexicon passes.
"""
