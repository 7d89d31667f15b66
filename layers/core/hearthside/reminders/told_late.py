"""When a dose was taken, if that was before it was told.

Counted from the telling, a dose that was taken on time would bring a warning against the next one.
"""

from datetime import datetime

from hearthside.language.times.references import days_named, last_moment, refers_to
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.medicines.doses import Dose
from hearthside.medicines.names import is_a_description, names_pills
from hearthside.turns import Turn


def when_had(turn: Turn, dose: Dose, when: str | None) -> datetime | None:
    """None unless their own words say when, so that any doubt keeps the warning."""
    text, language = turn.reading.text if turn.reading else "", turn.locale.language
    now, due, words = turn.person.local(turn.unit.now), turn.person.local(dose.at), words_of(text)
    if due > now or holds("only_just", words):
        return None
    marked = [when] if when else turn.reading.all("when") if turn.reading else ()
    times = marked or [each.said for each in days_named(text, now, language)]
    if len(times) != 1 or not _says_when(text, times[0]):
        return dose.at if holds("on_time", words) and not holds("no_dose", words) else None
    pointer = refers_to(times[0], now, language)
    if pointer.fits(due) and not pointer.fits(now):
        return dose.at
    return last_moment(times[0], now, language)


def _says_when(text: str, time: str) -> bool:
    """ "This morning's" and "my eight o'clock pill" only say which dose it was."""
    before, found, after = text.casefold().partition(time.casefold())
    labels = after[:1] in ("'", "’", "s") or found.endswith(("'s", "’s", "nights", "ings", "days"))
    named = " ".join([found, *words_of(after)[:1]])
    owned = holds("my", words_of(before)[-1:])
    return bool(found) and not (labels or owned or is_a_description(named) or names_pills(named))
