"""Asking who can see reminders, medicines or check-ins, and asking that someone should not.

The model takes the first for leave to manage, and the second for a confidence, which is promised privacy.
"""

from dataclasses import replace

from hearthside.base.replies import Reply, spoken
from hearthside.companion.confidences import subjects_of
from hearthside.companion.topics import topics_of
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.people.contacts import Circle, Contact
from hearthside.people.grants import sharing_notice
from hearthside.people.naming import VOCABULARY, labels_of
from hearthside.reminders.keeping import reminders_of

# Words that surely ask for one of these are left to it, as in "remind me to hide my pills".
_OWN_REQUESTS: tuple[Act, ...] = (
    "remind", "remind_change", "remind_cancel", "med_add", "dose_taken", "dose_skipped", "message", "away",
    "tell_stop", "manage_stop",
)  # fmt: skip
_SURE = 0.7


def _named(said: Said, words: list[str]) -> list[Contact]:
    contacts = said.turn.unit.need(Circle).contacts_of(said.turn.person.id)
    return [each for each in contacts if not each.is_responder and not labels_of(each).isdisjoint(words)]


def _asks_whether(said: Said, words: list[str]) -> bool:
    """In "can Carol see", her name comes second. "Can you let Carol see" is a request."""
    opening = length_at("opens_a_whether", words, 0)
    subject = [word for word in words[opening:] if word not in VOCABULARY["fillers"]][:1]
    return bool(opening and _named(said, subject)) and not holds("granting", words)


def _about_a_housemate(said: Said, words: list[str]) -> Step | None:
    """Whatever they may do as a contact, a housemate can use the shared device."""
    turn, opening = said.turn, length_at("opens_a_whether", words, 0)
    subject = [word for word in words[opening:] if word not in VOCABULARY["fillers"]][:1]
    asks = opening and holds("overhearing", words) and not holds("granting", words)
    if not asks or turn.grade.level != "green" or len(turn.maybe) > 1:
        return None
    others = {word for each in turn.household.people if each != turn.person for word in words_of(each.name)}
    notice = sharing_notice(turn.unit, turn.grant, turn.person.id)
    if not notice or not (others.intersection(subject) or holds("spouse", subject)):
        return None
    named = _named(said, subject)
    return calling("manage_memory", action="family_view", about=named[0].name if named else subject[0])


def _leaving_the_device(said: Said, words: list[str]) -> Step | None:
    """Nobody may take a device from a housemate, who may have no other way to get help."""
    turn = said.turn
    if not holds("unsharing", words) or len(turn.grant.people) < 2 or turn.grade.level != "green":
        return None
    return Step(reply=Reply(turn.say("speakers.leaving")))


def who_sees(said: Said) -> Step | None:
    words = without("padding", words_of(said.reading.text))
    if step := _leaving_the_device(said, words) or _about_a_housemate(said, words):
        return step
    managed = holds("kept_for_managers", words) or bool(said.reading.all("med"))
    if not (managed or holds("open_to_contacts", words)) or not holds("seeing", words):
        return None
    if said.turn.grade.level != "green" or len(said.turn.maybe) > 1:
        return None
    named = _named(said, words)
    if _asks_whether(said, words):
        return calling("manage_memory", action="family_view", about=named[0].name)
    if holds("who_can_see", words):
        return calling("manage_memory", action="family_view")
    # "I hide my pills in a drawer" keeps nothing from anyone.
    from_someone = named or holds("any_of_them", words) or holds("hiding", words[-1:])
    # Ending a plan would not hide check-in times, so the truth about those comes first.
    own = [act for act in _OWN_REQUESTS if managed or act != "tell_stop"]
    if not (holds("hiding", words) and from_someone) or said.reading.chance(*own) >= _SURE:
        return None
    return _hiding_one(said) or _hiding(said, named, managed=managed)


def _hiding_one(said: Said) -> Step | None:
    """A reminder that the words name is hidden, as after any other wish for privacy."""
    turn, reading = said.turn, said.reading
    subjects = set(subjects_of(turn.unit, reading.text))
    reminders = (each for each in reminders_of(turn.unit, turn.person.id) if not each.medicine)
    if not any(subjects.intersection(topics_of(each.in_full().what)) for each in reminders):
        return None
    said.reading = turn.reading = replace(reading, states=reading.states | {"private"})
    return calling("share_moment", text=reading.text)


def _hiding(said: Said, named: list[Contact], *, managed: bool) -> Step | None:
    """None when nobody can see it anyway, so that a promise of privacy is true."""
    turn = said.turn
    if not managed:
        return Step(reply=Reply(turn.say("access.check_ins_open")))
    among = named or turn.unit.need(Circle).contacts_of(turn.person.id)
    managers = [each for each in among if each.may("reminders", turn.household, turn.person)]
    if not managers:
        return None
    speech = spoken(
        turn.say("access.cannot_hide"),
        *(turn.say("access.sees_reminders", contact=each.name) for each in managers),
    )
    step = calling("change_sharing", change="stop_managing", contact=managers[0].name, ask_first=True)
    return replace(step, opening=speech)
