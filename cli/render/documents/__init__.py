"""Results for documents that are classified, summarised or matched."""
