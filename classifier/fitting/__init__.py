"""The estimators that turn features into weights. Start at `linear`."""
