"""Which doses an answer is about. Put down to the wrong one, it can cost a dose or double one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from hearthside.language.times.references import days_named, refers_to
from hearthside.language.times.symbols import MAX_CHARACTERS
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.medicines.doses import (
    ANSWER_WITHIN,
    CORRECTED_WITHIN,
    FRESH,
    Dose,
    dose_records,
    latest_of_each,
    open_doses,
    recent_doses,
)
from hearthside.medicines.known import is_known
from hearthside.medicines.names import means_all, names_nothing, resembling, thing
from hearthside.reminders.dose_record import coming_doses, pick_doses
from hearthside.turns import Turn
from hearthside.wording.words import plain_words

Answer = Literal["taken", "skipped", "not_taken"]

# A dose reported this long before its time is that dose, taken early.
EARLY = timedelta(hours=2)


def last_said(now: datetime, doses: Sequence[Dose]) -> list[Dose]:
    """The open doses that were just brought up, which is what "it" means."""
    lately = [
        dose for dose in doses if dose.is_open and timedelta() <= now - dose.brought_up <= ANSWER_WITHIN
    ]
    newest = max((dose.brought_up for dose in lately), default=None)
    return [dose for dose in lately if dose.brought_up == newest]


@dataclass(frozen=True)
class Told:
    """One answer, in the person's words."""

    answer: Answer
    what: str | None = None
    when: str | None = None
    medicine: bool | None = None
    # They did not plainly say so, and are asked first.
    unsure: bool = False
    # They have none to take, so asking again would only nag.
    none_left: bool = False
    # Beside other answers, the turn's other times are theirs, and a time that fits no dose is not guessed at.
    one_of_several: bool = False
    # The strengths that they spoke of, which may not be those on the list.
    strength: str | None = None


class Meant(NamedTuple):
    doses: list[Dose]
    # "Sure" doses can be noted, "guessed" ones need a yes, and of "options" one must be chosen.
    how: Literal["sure", "guessed", "options"]


def answerable(turn: Turn, what: str | None, when: str | None) -> list[Dose]:
    """The last day's doses and those soon to come. Naming an earlier day reaches further back."""
    unit, person = turn.unit, turn.person
    now = person.local(unit.now)
    today, first = now.date(), (now - CORRECTED_WITHIN).date()
    looks_back = any(day < today for day in refers_to(when or "", now, turn.locale.language).days)
    held = recent_doses(unit, person.id)
    # A button, or the yes to a question, gives ids, which end in the dose's day and time.
    ids = [each for each in (what or "").split(",") if re.search(r"-\d{12}$", each)]
    coming = [dose for dose in coming_doses(turn) if dose.day == today or dose.at - now <= EARLY]
    if looks_back or set(ids) - {dose.id for dose in held + coming}:
        held = dose_records(unit, person, first, today + timedelta(days=1))
    return [dose for dose in held if not dose.as_needed] + coming


def meant_among(turn: Turn, told: Told, found: list[Dose]) -> Meant:
    """`found` are all the doses that the name and the time fit."""
    now, answer, what, when = turn.unit.now, told.answer, told.what, told.when
    if found[0].id in (what or ""):
        return Meant(found, "sure")
    if (means_all(what) or _is_my_pills(what)) and (whole := _all_of_a_time(turn, answer, found, what, when)):
        return Meant(whole, "sure")
    coming = [dose for dose in found if not dose.is_filed and not turn.unit.get(Dose, dose.id)]
    past = [dose for dose in found if dose not in coming]
    doses = _likeliest(turn, answer, past, coming) or found
    if when and all(dose.day < turn.person.local(now).date() for dose in found):
        # "I took it yesterday" does not say which of yesterday's two.
        doses = [dose for dose in found if dose.is_open] or doses
    options = doses + _rivals(now, answer, doses, coming)
    if len(options) == len(doses) and _is_clear(turn, answer, doses, what, when):
        # In "not yet, after lunch", the time is when they will take it.
        # Nor does the "waking" of "I'm not waking him, skip it" point at the morning's dose.
        left = answer == "not_taken" or (answer == "skipped" and not _names_a_time(turn))
        put_off = left and doses == last_said(now, recent_doses(turn.unit, turn.person.id))
        if (
            when
            or put_off
            or told.one_of_several
            or not (options := _said_of_another_time(turn, doses, found, what))
        ):
            return Meant(doses, "sure")
    return Meant(options, "guessed" if len(options) == 1 else "options")


def _names_a_time(turn: Turn) -> bool:
    now, words = turn.person.local(turn.unit.now), words_of(turn.words[:MAX_CHARACTERS])
    return holds("half_of_the_day", words) or bool(days_named(turn.words, now, turn.locale.language))


def guessed(
    turn: Turn, answer: Answer, among: list[Dose], what: str | None, when: str | None
) -> Meant | None:
    """What a name or a time that fits no dose is likeliest to mean."""
    unit, person = turn.unit, turn.person
    prompted = last_said(unit.now, recent_doses(unit, person.id))
    if prompted and answer == "not_taken":
        # Whichever they meant, this only leaves the prompt open.
        return Meant(prompted, "sure")
    if named := pick_doses(turn, among + coming_doses(turn), what, None):
        found = [dose for dose in prompted if dose in named]
    elif alike := resembling(turn, what or "", among):
        found = pick_doses(turn, alike, None, when)
    elif any(map(is_known, thing(what or ""))):
        found = []
    else:
        only_one = among if len({dose.of for dose in among + coming_doses(turn)}) == 1 else []
        found = pick_doses(turn, prompted or open_doses(unit, person.id) or only_one, None, when) or prompted
    if not found:
        return None
    doses = meant_among(turn, Told(answer, when=when), found).doses
    return Meant(doses, "guessed" if len(doses) == 1 else "options")


def _is_my_pills(what: str | None) -> bool:
    return not thing(what or "") and holds("several_pills", words_of(what or ""))


def _all_of_a_time(
    turn: Turn, answer: Answer, found: list[Dose], what: str | None, when: str | None
) -> list[Dose]:
    """The doses of "all my morning pills", though they are at 7 and at 8. Empty if there is any doubt."""
    now = turn.person.local(turn.unit.now)
    pointers = [refers_to(said, now, turn.locale.language) for said in (what, when) if said]
    doses = [dose for dose in found if dose.day == found[-1].day]
    if doses[0].day < now.date() and any(pointer.days for pointer in pointers):
        # What they said at the time, of a dose that they left out, is likelier right than a later "all".
        return [dose for dose in doses if dose.is_open or dose.state == answer]
    if not any(pointer.parts for pointer in pointers):
        return []
    plain = all(dose.at - turn.unit.now <= EARLY and (dose.is_open or dose.state == answer) for dose in doses)
    return doses if plain and doses[0].day == now.date() and len(latest_of_each(doses)) == len(doses) else []


def _answered_within(dose: Dose, now: datetime, span: timedelta) -> bool:
    return dose.answered is not None and now - dose.answered <= span


def _likeliest(turn: Turn, answer: Answer, past: list[Dose], coming: list[Dose]) -> list[Dose]:
    now, today = turn.unit.now, turn.person.local(turn.unit.now).date()
    latest = latest_of_each(past)
    just_answered = [
        dose for dose in past if _answered_within(dose, now, FRESH) and (dose.day == today or dose in latest)
    ]
    soon = [dose for dose in coming if dose.at - now <= EARLY]
    unsettled = [dose for dose in latest if dose.is_open and (dose.day == today or not soon)] + soon
    return (
        last_said(now, past)
        or (just_answered if answer == "not_taken" else [])
        # With "I took it" said twice, the second must not be put down to the next medicine.
        or just_answered + unsettled
        or [dose for dose in latest if dose.day == today]
    )


def _rivals(now: datetime, answer: Answer, doses: list[Dose], coming: list[Dose]) -> list[Dose]:
    """In the afternoon, "I'm skipping my tablet" may be about the evening's, and not undo the morning's."""
    settled = [dose for dose in doses if not dose.is_open and not _answered_within(dose, now, ANSWER_WITHIN)]
    return [
        later
        for later in coming
        if later not in doses
        and any(
            len(latest_of_each([dose, later])) == 1
            and (dose.state != answer or later.at - now < now - dose.at)
            for dose in settled
        )
    ]


def _is_clear(turn: Turn, answer: Answer, doses: list[Dose], what: str | None, when: str | None) -> bool:
    now, local, unnamed = turn.unit.now, turn.person.local, names_nothing(what)
    # "I took them" answers for all that were said together. It never covers two doses of one medicine.
    together = len({dose.at for dose in doses}) == 1 and (unnamed or means_all(what) or _is_my_pills(what))
    all_due = means_all(what) and all(dose.at <= now and dose.day == doses[0].day for dose in doses)
    if len(doses) > 1 and not (len(latest_of_each(doses)) == len(doses) and (together or all_due)):
        return False
    for dose in doses:
        overturns = not dose.is_open and dose.state != answer
        if overturns and unnamed and not when and not _answered_within(dose, now, ANSWER_WITHIN):
            return False
        # Hours ahead, "I took my tablet" may be about one that has no reminder.
        if dose.is_open and dose.at - now > EARLY and answer != "not_taken":
            pointers = (refers_to(said, local(now), turn.locale.language) for said in (what, when) if said)
            if not any(pointer.singles_out(local(dose.at)) for pointer in pointers):
                return False
    return True


def _said_of_another_time(turn: Turn, doses: list[Dose], found: list[Dose], what: str | None) -> list[Dose]:
    """The doses to ask between, if a host passed on "I took it this morning" without its time."""
    local, language = turn.person.local, turn.locale.language
    if not turn.words:
        return []
    # The "night" of "night pills" is no time.
    names = {word for dose in doses for word in plain_words(dose.what)}
    words = [word for word in plain_words(turn.words[:MAX_CHARACTERS]) if word not in names]
    said = refers_to(" ".join(words), local(turn.unit.now), language)
    # A number among other words is too often a count of tablets.
    said.clocks = []
    if not said.understood:
        return []
    if any(said.fits(local(dose.at)) for dose in doses):
        # "I took the morning one, do you mean the night one?" fits two doses of one medicine.
        others = [
            dose
            for dose in found
            if dose not in doses and dose.day == doses[0].day and said.fits(local(dose.at))
        ]
        return doses if len(set(said.parts)) > 1 and any(dose.of == doses[0].of for dose in others) else []
    if what and refers_to(what, local(turn.unit.now), language).singles_out(local(doses[0].at)):
        return []
    return [dose for dose in found if dose in doses or said.fits(local(dose.at))]
