"""Discourse trees and their gold extracts. Start at `trees`."""
