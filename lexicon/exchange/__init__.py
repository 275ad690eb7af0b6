"""File formats in which lexicons come and go."""
