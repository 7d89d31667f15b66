"""What a turn leaves behind, whichever step answered it."""

from hearthside.base.replies import Refusal, Reply
from hearthside.companion.discretion import heed
from hearthside.companion.thread import keep_the_thread
from hearthside.consent import proposals
from hearthside.conversation.calls import FAULT, Call
from hearthside.incidents.check_ins import hear, hear_call_out
from hearthside.incidents.records import trigger_of
from hearthside.practice.progress import offer_later
from hearthside.situations import opening
from hearthside.situations.records import open_situation
from hearthside.situations.review import ask_for_review
from hearthside.situations.rewording import ask_for_rewording
from hearthside.turns import Turn


def leave_behind(turn: Turn, call: Call, refusal: Refusal | None, reply: Reply) -> None:
    if call.tool.hears and refusal is not FAULT:
        opening.after(turn, reply)
    if len(turn.maybe) > 1 or not call.tool.hears:
        return
    urgent = bool(turn.grade.urgent or reply.urgent)
    # An emergency that reached nobody must not also cancel the missed check-in that would.
    if urgent and reply.told == [] and trigger_of(turn.grade) == "emergency":
        hear_call_out(turn.unit, turn.person)
    else:
        hear(turn.unit, turn.person, well=not urgent)
    if refusal:
        # A wish for privacy holds even when the tool that heard it refused.
        if refusal is not FAULT and turn.reading and turn.source == "said":
            heed(turn, turn.reading)
        return
    ask_for_review(turn)
    ask_for_rewording(turn)
    situation = open_situation(turn)
    keep_the_thread(turn, reply, in_trouble=bool(situation and situation.about != "recall"))
    offer_later(turn)
    if turn.locale.model_dump() != turn.person.locale.model_dump():
        proposals.ask_in(turn.unit, reply, turn.locale)
