"""With no plan to run, a message for help needs a yes. In an emergency it must need only one."""

from hearthside.base.cards import lines
from hearthside.base.replies import Refusal, Reply
from hearthside.consent.proposals import Proposal
from hearthside.conversation import open_questions
from hearthside.conversation.calls import Call
from hearthside.language.scheme import Act
from hearthside.people.grants import check_call
from hearthside.situations import following, own_messages
from hearthside.situations.records import Situation, keep, open_situation, under_way
from hearthside.turns import Turn

_MOST_READ_BACKS = 3
_TOOL = "notify_trusted_contact"
_AGAIN: tuple[Act, ...] = ("repeat", "slower", "simpler")


def read_back(turn: Turn, call: Call, reply: Reply) -> None:
    """End the advice with the message itself, and ask again if they speak of something else."""
    # A host that elicits would hold the advice back until it had the answer.
    if reply.ticket or reply.failed or turn.host.elicits or turn.source != "said" or len(turn.maybe) > 1:
        return
    situation = open_situation(turn)
    if not situation or not situation.grade.urgent or situation.private:
        return
    if reply.facts.get("status") == "declined" and not under_way(turn.unit, turn.maybe, turn.grant):
        # A no may mean that it was never an emergency, and only they can say so.
        situation.last, situation.turned_down = "unclear", True
        keep(turn.unit, situation)
        reply.closing = following.sentence(situation, turn.locale, "invite")
        return
    repeats = turn.reading and turn.reading.act in _AGAIN
    asks_again = repeats or (reply.urgent and _is_worth_asking_again(turn, situation))
    if not (offer := reply.facts.get("offer") or (asks_again and _unanswered(turn))):
        return
    try:
        check_call(turn.grant, _TOOL, offer, unit=turn.unit, people=turn.maybe)
        asked = call.others[_TOOL].run(turn, **offer)
    except Refusal:
        return
    situation.read_backs = 1 if "offer" in reply.facts else situation.read_backs + 1
    keep(turn.unit, situation)
    to = asked.facts["to"]
    question = turn.say("risk.send", contact=to, text=offer["message"])
    # A repeat of the last reply already ends with the question.
    reply.closing, reply.ticket = None if reply.speech.endswith(question) else question, asked.ticket
    reply.level, reply.urgent = "red", True
    reply.facts |= {**asked.facts, "offer": offer}
    if not reply.card:
        reply.card = asked.card
        return
    reply.card["sections"].append({"style": "text", "lines": lines(question)})
    reply.card["actions"] = [
        *(action for action in reply.card["actions"] if action.get("tool") != _TOOL),
        {"label": turn.say("risk.tell", contact=to), "answer": True},
        {"label": turn.say("common.no"), "answer": False},
    ]


def _is_worth_asking_again(turn: Turn, situation: Situation) -> bool:
    """A question that ends every reply buries the advice, and in time takes a stray "okay" for its yes."""
    others_know = situation.called or situation.turned_down or own_messages.sent(turn)
    return not others_know and situation.read_backs < _MOST_READ_BACKS


def _unanswered(turn: Turn) -> dict[str, str] | None:
    """The message that the last turn read back, if the person spoke of something else."""
    if open_questions.code_of(turn.unit, turn.grant) != "yesno":
        return None
    last = open_questions.last_turn(turn.unit, turn.grant)
    asked = turn.unit.get(Proposal, last.proposal) if last.tool == _TOOL and last.proposal else None
    return (
        {name: last.arguments[name] for name in ("contact", "message")}
        if asked and asked.state == "open"
        else None
    )
