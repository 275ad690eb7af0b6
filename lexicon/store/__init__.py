"""The relational store. All SQL lives here."""
