"""Connections, transactions and the schema. Start at `database`."""
