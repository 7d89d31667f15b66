"""A reminder that is asked for among news, whose other times are not the reminder's own."""

from datetime import timedelta
from itertools import takewhile

from hearthside.conversation.planning.steps import MAX_SHORT, Said
from hearthside.language.clauses import clause_places, clauses_in
from hearthside.language.scheme import SpanKind
from hearthside.language.times import TimeQuestion, find_day, read_time
from hearthside.language.times.clock import Symbols
from hearthside.language.times.symbols import to_symbols
from hearthside.language.tokens import words_in, words_of
from hearthside.language.word_lists import holds, is_only, length_at, without
from hearthside.reminders.managing import loosely_named

_AN_HOUR = r"\d\S*(?! (?:minute|hour|day|week|th))|noon|midnight"
_A_WAIT = r"in \d+ (?:minute|hour)"
_AHEAD = r"(?:minute|hour) before"
_DAY_BEFORE = r"(?:day|night|evening) before"
_A_DAY = r"[wm]\d+|every|plural|today|tomorrow|weekend|th"
_LONGEST_LEAD = 4


def _line(said: Said, text: str) -> Symbols:
    return Symbols(to_symbols(text[:MAX_SHORT], said.turn.locale.language))


def _asking_clause(said: Said) -> tuple[int, int] | None:
    """Where "remind me" and its own words are."""
    text = said.reading.text
    places = clause_places(text, "before_remembering", "gives_a_reason")
    return next(
        (at for at in places if length_at("before_remembering", words_of(text[at[0] : at[1]]), 0)), None
    )


def _spans(said: Said, kind: SpanKind) -> list[tuple[int, str]]:
    return list(zip(said.reading.places.get(kind, ()), said.reading.all(kind), strict=False))


def _times_by_clause(said: Said) -> tuple[str, str]:
    """The times in the clause that asks, and those in the news before it. A later aside's are left out."""
    start, end = _asking_clause(said) or (0, 0)
    times = _spans(said, "when")
    return (
        " ".join(when for at, when in times if start <= at < end),
        " ".join(when for at, when in times if at < start),
    )


def task_asked_for(said: Said) -> str | None:
    """Without whatever an aside after the request adds, as "Jo's coming at six" does."""
    _, end = _asking_clause(said) or (0, 0)
    tasks = _spans(said, "what")
    kept = [
        what[: end - at].strip(" ,") if _ends_in_an_aside(what, end - at) else what
        for at, what in tasks
        if at < end
    ]
    whole = kept == [what for _, what in tasks]
    return " ".join(dict.fromkeys(kept))[:MAX_SHORT] if kept and not whole else said.span("what")


def _ends_in_an_aside(what: str, start: int) -> bool:
    return is_only("it_is", what[start:])


def _days_and_hour(said: Said, when: str) -> tuple[str, str]:
    """ "On Fridays" and "at ten in the morning"."""
    words = words_in(when)
    first = next((at for at, word in enumerate(words) if holds("opens_an_hour", [word.folded])), len(words))
    hour = list(takewhile(lambda word: not _line(said, word.folded).find(_A_DAY), words[first:]))
    while hour and not _line(said, hour[-1].folded).text:
        hour.pop()
    start, end = (hour[0].start, hour[-1].end) if hour else (0, 0)
    return f"{when[:start]} {when[end:]}".strip(), when[start:end]


def _days_ahead_of_it(said: Said, own: str, news: str) -> str | None:
    """The day that "the night before" is, counted from the news or from the reminder that is named."""
    turn, line = said.turn, _line(said, own)
    ahead = line.take(r"(?:(\d{1,2}) )?(day|week|night|evening) before(?! w\d)")
    if not ahead or line.find(r"w\d|m\d+|th|every") or _line(said, news).find("every|plural"):
        return None
    today, language = turn.person.local(turn.unit.now).date(), turn.locale.language
    named = loosely_named(turn, said.span("what")) if said.span("what") and len(turn.maybe) == 1 else []
    due = named[0].due if len(named) == 1 and not named[0].schedule.repeats else None
    told = news or said.reading.text[: said.reading.text.find(own)]
    if not (day := find_day(told, today, language) or (due and turn.person.local(due).date())):
        return None
    day -= timedelta(days=int(ahead[1] or 1) * (7 if ahead[2] == "week" else 1))
    hour = next((own[word.start :] for word in words_in(own) if holds("opens_an_hour", [word.folded])), "")
    part = turn.say("times.part.evening") if ahead[2] in ("night", "evening") else ""
    return " ".join(filter(None, (str(day), "" if _line(said, hour).find("before") else hour, part)))


def time_asked_for(said: Said) -> str | None:
    """In "the dentist is on Friday at ten, so remind me at nine", Friday at nine."""
    turn, whole = said.turn, said.span("when")
    own, news = _times_by_clause(said)
    if not news and holds("that_day", words_of(own)):
        # "That morning" points back to a day, whether or not the model has marked one.
        before = said.reading.text[: said.reading.text.find(own)].split()
        news = " ".join(word for word in before if _line(said, word).find(r"w\d|tomorrow"))
        whole = f"{news} {own}".strip()
    if whole and (day := _days_ahead_of_it(said, own, news)):
        return day
    if not whole or not own or own == whole:
        return whole
    now, zone, language = turn.unit.now, turn.person.zone, turn.locale.language
    line = _line(said, own)
    if line.find(_A_WAIT):
        return own
    if line.find(_AHEAD) or not line.find(_AN_HOUR):
        return whole
    if not _line(said, news).find(_AN_HOUR):
        read = read_time(whole, now, zone, language)
        muddled = isinstance(read, TimeQuestion) and read.about in ("unread", "which_time")
        return own if muddled and not news else whole
    days, hour = _days_and_hour(said, news)
    if line.find(_DAY_BEFORE) or not hour:
        return whole
    return own if line.find(_A_DAY) else f"{days} {own}".strip()


def with_its_particulars(said: Said, what: str) -> str:
    """A reminder ahead of "Anika has her checkup at 10:15" says whose it is, and when."""
    own, news = _times_by_clause(said)
    text, hour = said.reading.text, _days_and_hour(said, news)[1]
    if not (own and hour and 0 <= text.find(what) < text.find(hour)):
        # News that is taken whole for the task ends in the "so" that led on to the request.
        start, _, last = what.rpartition(" ")
        return start if start and is_only("gives_a_reason", last) else what
    lead = clauses_in(text[: text.find(what)] + " ", "gives_a_reason")[-1].strip()
    words = words_of(lead)
    anothers = not holds("speaking_of_myself", words) and without("padding", words) == words
    return " ".join(filter(None, (lead if anothers and len(words) <= _LONGEST_LEAD else "", what, hour)))[
        :MAX_SHORT
    ]
