"""Two requests in one breath. The second is a turn of its own, once the first has no question open."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from hearthside.base.records import Record
from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.conversation import open_questions
from hearthside.conversation.belonging import is_request
from hearthside.conversation.calls import Call
from hearthside.conversation.deadline_talk.changes import changes_time_and_contacts
from hearthside.conversation.deadline_talk.returning import back_before_a_request
from hearthside.conversation.planning import alike
from hearthside.conversation.planning.answering import QUESTIONS
from hearthside.conversation.planning.doses.two_things import taken_and_the_rest
from hearthside.conversation.planning.people import told_if_missed
from hearthside.conversation.planning.steps import Said
from hearthside.conversation.routing import takes_any_words
from hearthside.language.clauses import PAUSE, clauses_in
from hearthside.language.reading import Reading, hear
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_in, words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.reminders.just_due import awaiting
from hearthside.situations.records import open_situation
from hearthside.turns import Turn

# Each place that is tried costs a pass of the model.
_LONGEST, _MOST_TRIED = 300, 4
# Two of any other kind, such as two medicines, are one request that its tool takes whole.
_ONE_AT_A_TIME: tuple[Act, ...] = ("remind", "timer", "message", "recall")


class HeldRequest(Record):
    """It holds words, so it lies outside every backup and is soon deleted. Its id is the device's."""

    kind = "held_request"
    shelf = "fleeting"

    text: str
    who: str | None = None
    # It was put off for a question about a danger, and is not doubted a second time.
    doubted: bool = False
    # In place of words: the contact who is to be told of missed check-ins.
    to_tell: str | None = None

    @property
    def call(self) -> tuple[str, dict[str, str | None]]:
        if not self.to_tell:
            return "share_moment", {"text": self.text, "who": self.who}
        plan = {"change": "start_telling", "about": "missed_check_in", "contact": self.to_tell}
        return "change_sharing", {**plan, "who": self.who}


class SecondRefused(Refusal):
    """The turn is taken again with this, so that the first request is not lost along with the second."""


def apart(turn: Turn, call: Call, read: Callable[..., Call]) -> tuple[Call, HeldRequest | None]:
    """The call for the first request, and the second. Any other call comes back as it is."""
    if not call.heard or not takes_any_words(call) or call.source != "said" or turn.host.plans:
        return call, None
    text = call.heard.text
    if call.grade.level == "green" and (contact := told_if_missed(Said(turn, call.heard.read()))):
        return call, HeldRequest(id=turn.grant.id, text="", who=call.raw.get("who"), to_tell=contact)
    places = list(_places(text))[::-1][:_MOST_TRIED] if len(text) <= _LONGEST else []
    may_have_two = places or (len(text) <= _LONGEST and len(turn.maybe) == 1 and awaiting(turn))
    if not may_have_two or call.grade.level != "green":
        return call, None
    reading = turn.reading
    if not reading or turn.grade.level != "green" or changes_time_and_contacts(Said(turn, reading)):
        return call, None
    if pair := _two_reminders(reading):
        held = HeldRequest(id=turn.grant.id, text=pair[1], who=call.raw.get("who"))
        return read(call.others, call.tool.name, {**call.raw, "text": pair[0]}, call.host), held
    tried = (
        at
        for at in places
        if ("more" in reading.states and _are_two(turn, reading, text[: at[0]], text[at[1] :]))
        or (reading.open != "message" and back_before_a_request(turn, text[: at[0]], text[at[1] :]))
    )
    if not (place := _after_a_dose(turn, reading) or next(tried, None)):
        return call, None
    held = HeldRequest(id=turn.grant.id, text=text[place[1] :].strip(), who=call.raw.get("who"))
    return read(call.others, call.tool.name, {**call.raw, "text": text[: place[0]]}, call.host), held


def _two_reminders(whole: Reading) -> tuple[str, str] | None:
    """In "remind me at four to ring Jo and at five to cook", the asking belongs to both."""
    times, tasks = (whole.places.get(kind, ()) for kind in ("when", "what"))
    if whole.act not in ("remind", "timer") or len(times) != 2 or not tasks:
        return None
    text, firsts, second = whole.text, (times[0], tasks[0]), min([times[1], *tasks[1:2]])
    if len(tasks) == 1 and not length_at("to", words_of(text[times[1] + len(whole.all("when")[1]) :]), 0):
        return None
    joins = [
        word
        for word in words_in(text)
        if max(firsts) < word.start <= second and holds("joiner", [word.folded])
    ]
    if not joins:
        return None
    first, rest = text[: joins[-1].start].strip(" ,"), text[joins[-1].end :].strip()
    asks = [
        holds("before_remembering", words) or holds("a_timer", words)
        for words in map(words_of, (first, rest))
    ]
    if all(asks):
        return first, rest
    asking = clauses_in(text[: min(firsts)], "before_remembering")[-1:]
    words = without("to", words_of("".join(asking)))
    return (first, " ".join([*words, rest])) if holds("before_remembering", words) else None


def _after_a_dose(turn: Turn, whole: Reading) -> tuple[int, int] | None:
    """The model does not count "took it" as a request, but it must not be lost to the one that follows."""
    if not (parts := taken_and_the_rest(Said(turn, whole))):
        return None
    rest = parts[1]
    # The warning against a second dose comes before all else, so that question stays with the answer.
    asks = is_request(Said(turn, rest.alone)) and "dose_advice" not in (rest.alone.act, rest.at_a_prompt.act)
    # "She stood over us" is no child's milestone in a home with no child.
    asks &= rest.alone.act != "milestone" or "parent" in turn.person.kinds
    return (rest.start, rest.start) if asks and rest.alone.grade.level == "green" else None


def _places(text: str) -> Iterator[tuple[int, int]]:
    """Where one request might end and another start, with any joining words between them."""
    words = words_in(text)
    folded, at = [word.folded for word in words], 1
    while at < len(words):
        after = at
        while size := length_at("next_request", folded, after):
            after += size
        paused = PAUSE.search(text, words[at - 1].end, words[at].start)
        if (after > at or paused) and after < len(words):
            yield paused.end() if paused and paused[0] == "?" else words[at - 1].end, words[after].start
        at = after + 1


def _are_two(turn: Turn, whole: Reading, first_words: str, second_words: str) -> bool:
    if whole.act == "deadline" and holds("supposing", words_of(second_words)[:1]):
        # "And if I don't answer, call Jordan" is the deadline's own second half.
        return False
    if whole.act == "message" and length_at("to", words_of(second_words), 0):
        # So is the "and to grab some more" of a message.
        return False
    second = hear(second_words).read()
    if second.grade.level != "green" or not is_request(Said(turn, second)):
        return False
    first = hear(first_words).read(whole.open)
    one_time = len(whole.all("when")) <= 1 and not (first.all("when") and second.all("what"))
    if whole.act == first.act == "med_add" and second.act == "remind" and one_time and not whole.all("what"):
        # With no task or time of its own, "can you keep on top of that?" is about the medicine.
        return False
    if second.act in alike(first.act) and second.act not in _ONE_AT_A_TIME:
        return False
    if (
        first.act in ("message", "call")
        and second.act == "message"
        and not Said(turn, second).contacts_wanted()
    ):
        # "Text Leo and tell him…" is one message.
        return False
    asks = first.act in alike(whole.act) or is_request(Said(turn, first))
    return asks and first.grade.level == "green" and "more" not in first.states


def due(turn: Turn, reply: Reply, held: HeldRequest | None) -> HeldRequest | None:
    """The second request, if its time has come. Until then it is kept."""
    unit, question = turn.unit, open_questions.latest(turn.unit, turn.grant)
    if not question or not (held or question.holds_request):
        return held
    asks = (
        reply.ticket
        or "asks" in reply.facts
        or isinstance(reply.facts.get("answer"), bool)
        or question.code in (*QUESTIONS, "note", "practice")
    )
    if asks:
        if held:
            unit.put(held.model_copy(update={"expires": unit.now + open_questions.OPEN_FOR}), vital=False)
            question.holds_request = True
            unit.put(question, vital=False)
        return None
    if question.holds_request:
        question.holds_request = False
        unit.put(question, vital=False)
        if earlier := unit.get(HeldRequest, turn.grant.id):
            unit.delete(earlier)
            held = held or earlier
    if held and held.to_tell and reply.facts.get("status") != "done":
        return None
    situation = open_situation(turn)
    return None if turn.grade.level != "green" or (situation and situation.grade.urgent) else held


def joined(first: Reply, second: Reply) -> Reply:
    return replace(
        second,
        speech=spoken(first.speech, second.speech),
        facts=first.facts | second.facts,
        card=second.card or first.card,
        done_by=second.done_by or first.done_by,
        failed=first.failed and second.failed,
    )
