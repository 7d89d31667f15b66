"""The Dignity Filter."""
