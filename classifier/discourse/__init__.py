"""Extraction from discourse trees."""
