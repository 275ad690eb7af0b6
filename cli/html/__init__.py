"""Self-contained HTML pages, with their templates. Start at `pages`."""
