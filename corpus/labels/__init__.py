"""Label schemes, and the mapping of a file's labels onto them. Start at `schemes`."""
