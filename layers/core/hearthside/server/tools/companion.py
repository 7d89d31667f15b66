"""Everyday talk."""

from typing import Annotated

from pydantic import Field

from hearthside.base.replies import Reply
from hearthside.companion.cues import read_cues
from hearthside.companion.rapport import rapport_of
from hearthside.companion.smalltalk import kind_of_reply, word_reply
from hearthside.server import danger
from hearthside.server.catalog import Words, tool
from hearthside.turns import Turn


@tool("Share a moment", words=["text"])
def share_moment(
    turn: Turn, text: Annotated[Words, Field(description="What the person said, word for word.")]
) -> Reply:
    """Call this for everyday talk that no other tool covers: news, plans, feelings, stories, an answer to a
    question about their day, or "are you a real person?". It replies at once, remembers what matters and
    asks about it later. If `level` is not green, say `speech` as it is.
    """
    if turn.grade.level != "green":
        return danger.respond(turn)
    rapport, cues = rapport_of(turn.unit, turn.person), read_cues(text)
    kind = "listening" if "are_you_ai" in cues.about else kind_of_reply(cues, rapport, turn.unit.now)
    speech = word_reply(kind, rapport, turn.locale, name=turn.person.name)
    turn.unit.put(rapport)
    return Reply(speech)
