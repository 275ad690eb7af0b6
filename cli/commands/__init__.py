"""The commands. A module is named as its command is typed."""
