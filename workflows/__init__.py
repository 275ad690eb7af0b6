"""What users do with a store, as functions that print nothing."""
