"""Settled safety questions, each answered from a named source. docs/safety.md explains the matching."""

from hearthside.answers.catalogue import SettledAnswer
from hearthside.answers.finding import find, fits, is_plainly_asked
from hearthside.answers.replies import reply, reply_with

__all__ = ["SettledAnswer", "find", "fits", "is_plainly_asked", "reply", "reply_with"]
