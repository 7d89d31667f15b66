"""The record of doses, as it is said and shown."""

from datetime import date, datetime, timedelta

from hearthside.base.cards import Card, Line, Section, lines
from hearthside.base.replies import Reply, spoken
from hearthside.language.times.schedule import moment
from hearthside.language.word_lists import is_only
from hearthside.medicines.doses import FRESH, Dose, button, dose_records, open_doses, recent_doses, when_said
from hearthside.medicines.known import is_known
from hearthside.medicines.names import names_nothing, pick, thing
from hearthside.reminders.keeping import next_dose, reminders_of
from hearthside.reminders.medicine_history import history_rows
from hearthside.turns import Turn
from hearthside.wording.words import capital

LOOK_BACK = timedelta(days=31)
MAX_SPOKEN = 3
MAX_DAYS_SPOKEN = 7
# "I took it at ten past eight" is about the eight o'clock dose, if there is none at ten past.
SLACK_MINUTES = 60


def say_when(turn: Turn, at: datetime) -> str:
    return when_said(turn.locale, turn.person, at, turn.unit.now)


def coming_doses(turn: Turn) -> list[Dose]:
    """Each medicine's next dose, which is not stored until it falls due."""
    return [
        next_dose(turn.unit, turn.person, reminder, reminder.slot)
        for reminder in reminders_of(turn.unit, turn.person.id)
        if reminder.medicine and reminder.slot
    ]


def pick_doses(turn: Turn, doses: list[Dose], what: str | None, when: str | None) -> list[Dose]:
    return pick(turn, doses, what, when, lambda dose: [turn.person.local(dose.at)], SLACK_MINUTES)


def did_i_take(turn: Turn, what: str | None, when: str | None, *, wants_advice: bool) -> Reply:
    """The record, and never more than the record."""
    unit, person = turn.unit, turn.person
    today = person.local(unit.now).date()
    if when and is_only("upcoming", when) and (reply := _still_to_come(turn, what)):
        return reply
    doses = pick_doses(turn, recent_doses(unit, person.id), what, when)
    coming = pick_doses(turn, coming_doses(turn), what, when)
    if not doses or (when and doses[-1].day < today):
        # A dose that was taken early may be tomorrow's.
        held = dose_records(unit, person, today - LOOK_BACK, today + timedelta(days=1))
        doses = pick_doses(turn, held, what, when)
    if not (doses or coming or names_nothing(what)):
        # One that is not due at that time is still known, and its next time is the answer.
        coming = pick_doses(turn, coming_doses(turn), what, None)
    unknown = not (doses or coming or names_nothing(what) or wants_advice) and not any(
        map(is_known, thing(what or ""))
    )
    if unknown:
        # "No record" of their own name for a medicine would invite a second dose of it.
        doses = pick_doses(turn, recent_doses(unit, person.id), None, when)
    # Today's, and the latest of any medicine that has had none today.
    latest = {dose.of: dose.day for dose in doses}
    doses = [dose for dose in doses if dose.day >= min(today, doses[-1].day if when else latest[dose.of])]
    coming = [dose for dose in coming if dose.day == today or not doses]
    doubt = not wants_advice and (any(dose.state == "unanswered" for dose in doses) or not doses)
    speech = spoken(
        # Someone who thinks of taking more must not have to wait for this.
        turn.say("doses.no_advice") if wants_advice else None,
        turn.say("doses.unknown_name") if unknown and doses else None,
        *statuses(turn, doses),
        None if doses or wants_advice else turn.say("doses.no_record"),
        turn.say("doses.next", what=coming[0].what, when=say_when(turn, coming[0].at)) if coming else None,
        turn.say("doses.no_advice") if doubt else None,
    )
    return with_record(turn, speech, doses)


def _still_to_come(turn: Turn, what: str | None) -> Reply | None:
    """Today's doses that have had no answer, and then the rest of the day's or else the next."""
    today = turn.person.local(turn.unit.now).date()
    unanswered = [dose for dose in open_doses(turn.unit, turn.person.id) if dose.day == today]
    doses, coming = (pick_doses(turn, each, what, None) for each in (unanswered, coming_doses(turn)))
    together: dict[datetime, list[str]] = {}
    for dose in coming:
        if dose.day == today or dose.at == coming[0].at:
            together.setdefault(dose.at, []).append(dose.what)
    said = [
        turn.say(
            "doses.then" if place else "doses.next", what=turn.locale.listed(names), when=say_when(turn, at)
        )
        for place, (at, names) in enumerate(together.items())
    ]
    return with_record(turn, spoken(*statuses(turn, doses), *said), doses) if doses or said else None


def whole_record(turn: Turn, days: int, what: str | None) -> Reply:
    """Every dose and change of the last `days` days, newest first. It is for reading, so has no buttons."""
    today = turn.person.local(turn.unit.now).date()
    first = today - timedelta(days=days - 1)
    doses = dose_records(turn.unit, turn.person, first, today + timedelta(days=1))
    doses = pick_doses(turn, doses, what, None) or doses
    speech = _summary(turn, doses, days) or turn.say("doses.none_yet")
    # It may be printed and read on another day, so even today's doses have their date.
    rows = [_row(turn, dose, moment(turn.locale, dose.at, None, turn.person.zone)) for dose in doses[::-1]]
    sections: list[Section] = [{"style": "rows", "lines": rows or lines(speech)}]
    if changes := history_rows(turn.unit, turn.person, turn.locale, first):
        sections.append({"style": "rows", "heading": turn.say("doses.changes"), "lines": changes})
    return Reply(speech, _facts(turn, doses[::-1]), _card(turn, sections) if doses or changes else None)


def _summary(turn: Turn, doses: list[Dose], days: int) -> str:
    """Whoever asks for the record wants to hear of the gaps in it."""
    due = [dose for dose in doses if not dose.as_needed and dose.state != "away"]
    gaps = [dose for dose in due if dose.state != "taken"]
    if not due:
        return spoken(*statuses(turn, doses))
    count = turn.say(
        "doses.count" if days > 1 else "doses.count_today",
        days=days,
        taken=len(due) - len(gaps),
        due=len(due),
    )
    return spoken(count, *(statuses(turn, gaps) if 1 in (len(gaps), days) else _days_missed(turn, gaps)))


def _days_missed(turn: Turn, gaps: list[Dose]) -> list[str]:
    """Each medicine's days, with medicines that share them in one sentence."""
    days: dict[str, set[date]] = {}
    for dose in gaps:
        days.setdefault(dose.what, set()).add(dose.day)
    together: dict[tuple[date, ...], list[str]] = {}
    for name, its in days.items():
        together.setdefault(tuple(sorted(its)), []).append(name)
    said = [
        turn.say(
            "doses.gaps",
            what=turn.locale.listed(names),
            days=turn.locale.listed([_day_said(turn, day) for day in its[-MAX_DAYS_SPOKEN:]]),
        )
        for its, names in list(together.items())[-MAX_SPOKEN:]
    ]
    more = len(together) > MAX_SPOKEN or any(len(its) > MAX_DAYS_SPOKEN for its in together)
    return said + ([turn.say("doses.more")] if more else [])


def _day_said(turn: Turn, day: date) -> str:
    this_week = turn.person.local(turn.unit.now).date() - day < timedelta(weeks=1)
    return turn.say(f"common.weekday.{day.weekday()}") if this_week else turn.locale.day(day)


def _status(turn: Turn, dose: Dose) -> str:
    if dose.is_open or not dose.answered:
        return turn.say("doses.status.open")
    # "Noted as taken at six" would pass for when it was swallowed.
    later = dose.state == "taken" and dose.answered - dose.at >= FRESH
    how = "reported" if dose.answered_by else "later" if later else "recorded"
    return turn.say(
        f"doses.status.{dose.state}_{how}", answered=say_when(turn, dose.answered), contact=dose.answered_by
    )


def statuses(turn: Turn, doses: list[Dose]) -> list[str]:
    """The latest few, with those that share a time and an answer in one sentence."""
    groups: dict[tuple[str, str], list[str]] = {}
    for dose in (dose for dose in doses if not dose.as_needed):
        groups.setdefault((say_when(turn, dose.at), _status(turn, dose)), []).append(dose.what)
    said = [
        capital(turn.say("doses.record", what=turn.locale.listed(names), when=when, status=status))
        for (when, status), names in groups.items()
    ]
    said += [
        dose.taken_as_needed(turn.locale, turn.person, turn.unit.now) for dose in doses if dose.as_needed
    ]
    return said[-MAX_SPOKEN:] + ([turn.say("doses.more")] if len(said) > MAX_SPOKEN else [])


def _row(turn: Turn, dose: Dose, when: str) -> Line:
    text = turn.say("reminders.item", what=dose.named(turn.locale), when=when)
    return {"text": text, "detail": _status(turn, dose)}


def dose_rows(turn: Turn, doses: list[Dose]) -> list[Line]:
    rows: list[Line] = []
    for dose in doses:
        rows.append(_row(turn, dose, say_when(turn, dose.at)))
        if turn.unit.get(Dose, dose.id):
            action = "taken" if dose.is_open else "not_taken"
            label = turn.say(f"reminders.button.{action}")
            rows[-1]["action"] = button(turn.person, label, action, dose.id)
    return rows


def _facts(turn: Turn, doses: list[Dose]) -> dict[str, object]:
    facts = [
        {"what": dose.what, "due": turn.person.local(dose.at).isoformat(), "state": dose.state}
        for dose in doses
    ]
    return {"doses": facts}


def _card(turn: Turn, sections: list[Section]) -> Card:
    return {
        "kind": "reminders",
        "tone": "neutral",
        "title": turn.say("doses.title"),
        "sections": sections,
        "actions": [],
    }


def with_record(turn: Turn, speech: str, doses: list[Dose]) -> Reply:
    card = _card(turn, [{"style": "rows", "lines": dose_rows(turn, doses)}])
    return Reply(speech, _facts(turn, doses), card if doses else None)
