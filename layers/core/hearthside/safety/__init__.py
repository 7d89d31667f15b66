"""Grading words for danger and scams, and what to advise."""
