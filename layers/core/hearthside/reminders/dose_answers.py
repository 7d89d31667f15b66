"""Noting what is said about a dose. Any doubt gets a question that names it."""

from dataclasses import replace

from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.base.waiting import tell
from hearthside.language.times.tapers import amount_before
from hearthside.medicines.doses import (
    ANSWER_WITHIN,
    FRESH,
    OPEN_FOR,
    Dose,
    open_doses,
    recent_doses,
    refile,
    stop_asking,
    when_said,
)
from hearthside.medicines.names import is_a_name, names_nothing, resembling
from hearthside.medicines.strengths import amount_of, with_strength
from hearthside.people.announcements import report_untrusted
from hearthside.reminders import as_needed
from hearthside.reminders.asking import as_options, ask_if_so, which_one
from hearthside.reminders.dose_finding import Meant, Told, answerable, guessed, meant_among
from hearthside.reminders.dose_record import coming_doses, pick_doses, say_when, statuses, with_record
from hearthside.reminders.keeping import Reminder, keep_dose, reminders_of
from hearthside.reminders.told_late import when_had
from hearthside.turns import Turn
from hearthside.wording import Locale


def record(turn: Turn, told: Told) -> Reply:
    answer, what, when = told.answer, told.what, told.when
    recent = recent_doses(turn.unit, turn.person.id)
    unasked = pick_doses(turn, [dose for dose in recent if dose.as_needed], what, None)
    held = [dose for dose in recent if not dose.as_needed]
    if answer == "not_taken" and unasked and _is_about(turn, unasked[-1], held, what):
        return as_needed.take_back(turn, unasked[-1])
    among = answerable(turn, what, when)
    # The "two" of "two metformin" is no time.
    what = what and (what if pick_doses(turn, among, what, None) else amount_before(what)[1])
    if found := pick_doses(turn, among, what, when):
        return _note_or_ask(turn, told, meant_among(turn, replace(told, what=what), found), what)
    # A medicine with a reminder on another day, or at another time, is not one that is taken as needed.
    may_be_unasked = answer == "taken" and not pick_doses(turn, among + coming_doses(turn), what, None)
    guess = None if told.one_of_several and when else guessed(turn, answer, among, what, when)
    # Were it a reminder's medicine by another name, its prompt would come again and could double the dose.
    may_be_due = guess and any(dose.is_open or resembling(turn, what or "", [dose]) for dose in guess.doses)
    extra = may_be_unasked and (as_needed.listed(turn, what) or not may_be_due)
    if extra and (dose := as_needed.dose_of(turn, told.what, when, told.medicine)):
        return as_needed.ask(turn, dose, told.what, when) if told.unsure else as_needed.note(turn, dose)
    if not guess:
        raise Refusal("doses.none_due")
    return _note_or_ask(turn, replace(told, unsure=told.unsure and guess.how == "options"), guess, None)


def _note_or_ask(turn: Turn, told: Told, meant: Meant, what: str | None) -> Reply:
    doses, answer = meant.doses, told.answer
    by_id = doses[0].id in (told.what or "")
    others = [
        strength for strength in (told.strength or "").split(", ") if _is_another(turn, strength, doses)
    ]
    if others and len(doses) == 1 and (told.unsure or not by_id):
        return _ask_about_strength(turn, doses[0], others[0])
    undoes_several = answer != "taken" and sum(dose.state == "taken" for dose in doses) > 1
    if (undoes_several and not by_id) or (others and len(doses) > 1):
        told = replace(told, unsure=True)
    if meant.how == "sure" and not told.unsure:
        for dose in doses if others else ():
            dose.what = with_strength(dose.what, others[0])
            if turn.unit.get(Dose, dose.id):
                turn.unit.put(dose)
        return _note_all(turn, doses, told)
    if meant.how == "sure" and all(dose.state == answer for dose in doses):
        return with_record(turn, spoken(*statuses(turn, doses)), doses)
    options = [(dose.id, dose.what, say_when(turn, dose.at)) for dose in doses]
    if meant.how == "options":
        asked = which_one(turn, answer, options, **({"unsure": True} if told.unsure else {}))
    else:
        opening = _about(turn, turn.locale, f"doses.ask.{meant.how}", doses)
        asked = ask_if_so(turn, opening, answer, ",".join(dose.id for dose in doses), several=len(doses) > 1)
        asked.facts["options"] = as_options(options)
    asked.facts["what_so_far"] = _settled_so_far(turn, doses, what)
    return asked


def _is_another(turn: Turn, strength: str, doses: list[Dose]) -> bool:
    """Whether a strength is neither these doses' own, nor that of another medicine told with them."""
    listed = {amount_of(each.what) for each in reminders_of(turn.unit, turn.person.id) if each.medicine}
    own = {amount_of(dose.amount or dose.what) for dose in doses}
    shares_the_turn = turn.reading and len(turn.reading.all("med")) > 1
    return bool(strength and own - {None}) and amount_of(strength) not in (
        own | listed if shares_the_turn else own
    )


def _ask_about_strength(turn: Turn, dose: Dose, strength: str) -> Reply:
    opening = turn.say("doses.other_strength", strength=strength, what=dose.what)
    question = turn.say("doses.ask.as_told", what=with_strength(dose.what, strength))
    return ask_if_so(turn, opening, "taken", dose.id, question=question, strength=strength)


def _is_about(turn: Turn, unasked: Dose, held: list[Dose], what: str | None) -> bool:
    """Whether "I didn't take it" takes back a dose that was noted as needed."""
    if not names_nothing(what):
        return not pick_doses(turn, held, what, None)
    latest = max((at for dose in held for at in (dose.brought_up, dose.answered) if at), default=None)
    noted = unasked.answered or unasked.at
    return turn.unit.now - noted <= as_needed.SAME_DOSE and not (latest and latest >= noted)


def _settled_so_far(turn: Turn, options: list[Dose], what: str | None) -> str:
    """Put before the answer, so that "the evening one" is no other medicine, and not last night's dose."""
    names, today = {dose.of for dose in options}, turn.person.local(turn.unit.now).date()
    words = sorted({word for name in names for word in name if not any(map(str.isdigit, word))})
    settled = [*(what or "").split(), *(words if len(names) == 1 else ())]
    # Beside a day, the "night" of "night pills" would be read as a time.
    timeless = all(is_a_name(word, turn.locale.language) for word in words)
    if timeless and all(dose.day == today for dose in options):
        settled.append(turn.say("times.today"))
    return " ".join(dict.fromkeys(settled))


def _about(turn: Turn, locale: Locale, key: str, doses: list[Dose]) -> str:
    names = dict.fromkeys(dose.what for dose in doses)
    times = dict.fromkeys(when_said(locale, turn.person, dose.at, turn.unit.now) for dose in doses)
    return locale.say(key, what=locale.listed(list(names)), when=locale.listed(list(times)))


def _note_all(turn: Turn, doses: list[Dose], told: Told) -> Reply:
    unit, person, answer, asks_again = turn.unit, turn.person, told.answer, not told.none_left
    if all(dose.state == answer for dose in doses):
        twice = (
            turn.say("doses.twice") if answer == "taken" and not (told.when or doses[-1].is_filed) else None
        )
        return with_record(turn, spoken(turn.say("doses.already"), *statuses(turn, doses), twice), doses)
    for dose in doses:
        (_correct if dose.is_filed else _note)(turn, dose, told)
        if not asks_again and dose in open_doses(unit, person.id):
            stop_asking(unit, dose)

    def noted(locale: Locale) -> str:
        return _about(turn, locale, f"doses.noted.{answer}", doses)

    if turn.contact:
        by = person.locale.say("doses.by", contact=turn.contact.name)
        tell(unit, person.id, spoken(by, noted(person.locale)), "alert", " ".join(dose.id for dose in doses))
    report_untrusted(unit, person, turn.grant, noted(person.locale))
    late = answer != "taken" and any(FRESH <= unit.now - dose.at < OPEN_FOR for dose in doses)
    asked_about = open_doses(unit, person.id) if answer == "not_taken" and asks_again else []
    again = answer == "not_taken" and any(dose.at > unit.now or dose in asked_about for dose in doses)
    speech = spoken(
        noted(turn.locale),
        turn.say("doses.will_ask") if again else None,
        turn.say("doses.no_advice") if late else None,
    )
    return with_record(turn, speech, doses)


def _note(turn: Turn, dose: Dose, told: Told) -> None:
    unit, answer = turn.unit, told.answer
    if not unit.get(Dose, dose.id):
        if answer == "not_taken":
            return  # Its reminder is still to come.
        keep_dose(unit, turn.person, unit.need(Reminder, dose.reminder), dose)
    if answer == "not_taken":
        # "Not yet" leaves the question open. It undoes an earlier answer too.
        dose.answered = dose.answered_by = None
        dose.asks, dose.ask_from = 1, dose.at if dose.at > unit.now else unit.now + FRESH
        if dose.state not in ("unanswered", "away"):
            dose.state, dose.due = "waiting", max(dose.at + ANSWER_WITHIN, unit.now + FRESH * 1.5)
        unit.put(dose)
    elif dose.state != answer:
        dose.state, dose.answered = answer, unit.now
        dose.had = when_had(turn, dose, told.when) if answer == "taken" else None
        dose.answered_by = turn.contact.name if turn.contact else None
        stop_asking(unit, dose)


def _correct(turn: Turn, dose: Dose, told: Told) -> None:
    """A dose that has been filed is never asked about again."""
    answer = told.answer
    if answer == "not_taken":
        dose.state, dose.answered, dose.answered_by = "unanswered", None, None
    elif dose.state != answer:
        dose.state, dose.answered = answer, turn.unit.now
        dose.answered_by = turn.contact.name if turn.contact else None
    refile(turn.unit, dose)
