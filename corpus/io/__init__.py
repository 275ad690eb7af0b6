"""Bytes, tables, JSON and XML, read as people save them. Start at `files`."""
