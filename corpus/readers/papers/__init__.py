"""Readers of unlabelled papers.

Each reader makes `marked_text`, which `builder` turns into a document.
"""
