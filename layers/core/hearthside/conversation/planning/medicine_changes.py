"""A doctor's order, or a new strength, for a medicine on the list.

These come among other news, so they are looked for whatever the turn's act. Each is only offered.
"""

from dataclasses import replace

from hearthside.conversation.planning.amending import retimed
from hearthside.conversation.planning.clauses import Clause, clauses_of
from hearthside.conversation.planning.doses.at_hand import is_one_of_theirs, prompted, their_medicines
from hearthside.conversation.planning.doses.several import each_its_own_way
from hearthside.conversation.planning.medicines import clause_of
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.clauses import clauses_in
from hearthside.language.scheme import Act
from hearthside.language.times.references import refers_to
from hearthside.language.tokens import sentences_of, words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.medicines.strengths import (
    amount_of,
    amounts_denied,
    strengths_told,
    with_strength,
    without_strength,
)
from hearthside.reminders.managing import standing_named

# Their own planners hear the medicine: it is in a message, a reminder or a question, or is being added.
_SPOKEN_FOR: tuple[Act, ...] = ("message", "remind", "dose_advice", "dose_check", "ask_safety")
_ORDERS = ("withholding", "stopping_a_medicine", "changing_a_medicine")
_JUST_BEFORE = 3
# Between an order and its medicine, as in "changed the dose of my evening Keppra".
_MOST_BETWEEN = 2


def change_told(said: Said) -> Step | None:
    reading = said.reading
    if not _may_tell(said) or not their_medicines(said) or clause_of(reading).is_anothers:
        return None
    if said.last.adds_a_reminder and (said.last.proposal or said.last.wanted):
        # The words are about what is being added.
        return None
    if reading.open == "dose" and each_its_own_way(said):
        # They are answering the prompt, and the order only says why one dose is left.
        return None
    names = [name for name in said.each("med") if is_one_of_theirs(said, name)]
    orders = _orders(said, names) if names and holds("a_prescriber", words_of(reading.text)) else {}
    if reading.act in _SPOKEN_FOR and not orders:
        return None
    if not orders:
        return _new_strength(said, names, ordered=False)
    (name, order), *others = orders.items()
    step = _as_ordered(said, name, order)
    if others and step:
        rest = said.turn.locale.listed([other for other, _ in others])
        return replace(step, opening=said.turn.say("medicines.one_order_first", what=name, rest=rest))
    return step


def _may_tell(said: Said) -> bool:
    """Most turns name no medicine and hold no strength, and need nothing to be read from the store."""
    reading = said.reading
    told = reading.all("med") or strengths_told(reading.text, [], anywhere=True)
    return bool(told) and reading.open not in ("message", "practice", "note", "okay")


def _orders(said: Said, names: list[str]) -> dict[str, Clause]:
    """For each medicine, the clause with its order. One that names none is about the last that was named."""
    orders: dict[str, Clause] = {}
    in_hand: list[str] = []
    order: Clause | None = None
    dictated = [
        *said.reading.all("message"),
        *(said.reading.all("what") if said.reading.act == "remind" else ()),
    ]
    for sentence in sentences_of(said.reading.text):
        for clause in clauses_of(sentence) or [Clause(sentence)]:
            named = [name for name in names if name in clause.text]
            of_another = not named and any(name in clause.text for name in said.each("med"))
            in_hand = named or ([] if of_another else in_hand)
            order = clause if _is_an_order(clause, named) else order if clause.only_lists(names) else None
            if order and (named or holds("something", clause.words)):
                orders |= {name: order for name in in_hand if not any(name in each for each in dictated)}
    return orders


def _is_an_order(clause: Clause, named: list[str]) -> bool:
    """Not "don't stop it", "should I stop it?", or "don't take aspirin with the Eliquis"."""
    words = clause.words
    if "?" in clause.text or holds("opens_a_request", words) or holds("whether", words):
        return False
    sizes = [max(length_at(name, words, at) for name in _ORDERS) for at in range(len(words))]
    if (at := next((at for at, size in enumerate(sizes) if size), None)) is None:
        return False
    if holds("negation", words[max(0, at - _JUST_BEFORE) : at]) or holds("about", words[:at][-1:]):
        return False
    between = words_of(clause.text.partition(named[0])[0])[at + sizes[at] :] if named else []
    return len(without("small", between)) <= _MOST_BETWEEN and not holds("along_with", between)


def _as_ordered(said: Said, name: str, order: Clause) -> Step | None:
    turn, words = said.turn, order.words
    if not (holds("withholding", words) or holds("stopping_a_medicine", words)):
        if said.reading.act == "med_add" and said.span("when"):
            return None
        return _new_strength(said, [name], ordered=True) or retimed(said, name)
    if holds("changing_a_medicine", words_of(said.reading.text)) and (
        step := _new_strength(said, [name], ordered=False)
    ):
        return step
    spans = [
        when for when in said.reading.all("when") if clauses_in(when, "joiner")[0].strip() in order.text
    ] or order.alone.all("when")
    when = " ".join(spans) or None
    now = turn.person.local(turn.unit.now)
    pointer = refers_to(when or "", now, turn.locale.language)
    if pointer.one_turn and pointer.parts and pointer.days == {now.date()}:
        return calling("manage_reminders", action="skipped", what=name, when=when, unsure=True)
    if pointer.one_turn and pointer.parts and len(pointer.days) == 1:
        return calling("manage_reminders", action="cancel", what=name, when=when)
    if when or not holds("stopping_a_medicine", words):
        step = calling("manage_reminders", action="pause", what=name, when=when)
        return step if when else replace(step, opening=turn.say("medicines.to_pause", what=name))
    return calling("manage_reminders", action="cancel", what=name)


def _new_strength(said: Said, names: list[str], *, ordered: bool) -> Step | None:
    """A number is a new strength only where the words speak of a change, or say nothing else."""
    reading, last = said.reading, said.last
    was_asked = last.arguments.get("action") == "change" and last.wanted == "when"
    denied = amounts_denied(reading.text)
    of_a_change = ordered or was_asked or reading.act == "remind_change"
    told = strengths_told(reading.text, names, anywhere=bool(of_a_change or denied))
    if reading.act == "dose_taken" or (reading.act == "med_add" and said.span("when")) or len(names) > 1:
        return None
    what = names[0] if names else last.arguments.get("what") if was_asked else None
    listed = {each.name for each in standing_named(said.turn, what) if each.medicine}
    replaced = {each for each in listed if amount_of(each) in denied}
    if not what and (reading.all("med") or not replaced):
        return None
    listed = replaced or listed
    if len(listed) > 1 and not what:
        listed &= set(prompted(said))
    new = [each for each in told if amount_of(each) not in map(amount_of, listed)]
    if len(listed) != 1 or len(new) != 1 or not (of_a_change or replaced or _says_no_more(said, names)):
        return None
    medicine = {"name": with_strength(without_strength(listed.pop()), new[0])}
    return calling("manage_reminders", action="add_medicines", medicines=[medicine])


def _says_no_more(said: Said, names: list[str]) -> bool:
    """As in "my Keppra is 750 milligrams now"."""
    words = without("it_is", without("right_now", words_of(said.reading.text)))
    is_short = Clause(" ".join(words)).only_lists(names)
    return said.reading.open != "dose" and is_short
