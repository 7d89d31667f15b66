"""The Dignity Filter: keeps speech plain and adult without changing what it means."""

from dignity.editor import MAX_CHARACTERS, polish, review
from dignity.findings import Finding, Kind
from dignity.lexicon import LANGUAGES

__all__ = ["LANGUAGES", "MAX_CHARACTERS", "Finding", "Kind", "polish", "review"]
