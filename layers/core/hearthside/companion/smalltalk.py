"""The reply to everyday talk, chosen from fixed sentences by what is known of the turn.

That is its situation, or failing that its feeling, or failing that its subject. A subject says nothing of
whether the news is good, so its remarks must suit either.
"""

import re

from hearthside.base.replies import spoken
from hearthside.companion.hints import hint_in
from hearthside.companion.news import DEATHS, News, news_in
from hearthside.companion.own_states import speaks_of_self
from hearthside.companion.rapport import Rapport
from hearthside.language.reading import Reading
from hearthside.language.scheme import SUBJECTS, Act, State, Subject
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at
from hearthside.turns import Turn
from hearthside.wording import Locale, sentences
from hearthside.wording.countries import emergency_number

# If the person tells of several of these, the reply is to the first listed.
HARD: tuple[State, ...] = ("confused", "lonely", "low", "anxious", "pain", "ate_little", "slept_badly")
_WELL: tuple[State, ...] = ("slept_well", "ate_well", "good")
_CHAT_SUBJECTS = SUBJECTS[: SUBJECTS.index("other") + 1]
# Beside any other subject, the model has more likely imagined the state.
_WELL_FITS: dict[State, tuple[Subject, ...]] = {
    "slept_well": ("self", "other", "health"), "ate_well": ("self", "other", "health", "food"),
}  # fmt: skip
_MAY_BE_CHAT = 0.25
_FEELINGS: tuple[State, ...] = ("lonely", "low", "anxious")
_SURE_OF_A_FEELING = 0.75
# Below this share, a remark on the subject is too likely to be about the wrong thing.
_SURE_OF_SUBJECT = 0.55
# What is said next after these is likely to be hard too, whatever its subject.
LINGERING = (*DEATHS, *_FEELINGS)
# Their replies point to a doctor or offer a message, which no reply to the news would.
_NEEDS_ITS_OWN_REPLY = ("confused", "lonely", "pain", "ate_little")
_TROUBLE_HIDES_IN: tuple[Subject, ...] = ("self", "other", "family", "friends", "money")
_AFTER_A_SCARE = ("home_from_hospital", "all_clear", "turned_out_fine")
_TOO_STRONG_FOR_CHEER = 0.7
# So few words tell no news, whatever they are like.
_BARE_ANSWER = 4
_CLOSING_QUESTION = re.compile(r"(.+[.!?।]) ([^.!?।]+\?)")
# A longer turn has probably told whatever a fixed question would ask.
_LEAVES_ROOM_TO_ASK = 18
_ANSWERS: dict[Act, str] = {"yes": "go_on", "no": "declined", "unsure": "unsure", "answer": "answered"}
_BY_ACT: dict[Act, str] = {
    "feeling": "gentle",
    "im_okay": "all_well",
    "better": "relieved",
    "over": "relieved",
}
_QUESTIONS: tuple[Act, ...] = (
    "ask_safety", "why", "what_to_say", "what_next", "should_i", "how_block", "how_report", "money_back",
    "dose_advice", "anyone_coming",
)  # fmt: skip
_NIGHT_FROM, _NIGHT_UNTIL = 19, 4


def may_be_chat(reading: Reading) -> bool:
    return reading.act == "chat" or reading.chance("chat") >= _MAY_BE_CHAT


def subject_of(reading: Reading) -> Subject:
    """The model learnt subjects from chat alone, so any other act has none."""
    best = reading.subject(_CHAT_SUBJECTS)
    total = sum(reading.subjects.get(subject, 0) for subject in _CHAT_SUBJECTS)
    sure = may_be_chat(reading) and reading.subjects.get(best, 0) > _SURE_OF_SUBJECT * total
    return best if sure else "other"


def _is_sure_of(state: State, reading: Reading) -> bool:
    """To name a feeling that someone does not have is worse than to miss one, so the news must agree."""
    if state not in reading.states:
        return False
    if state not in _FEELINGS or reading.state_chances.get(state, 1) >= _SURE_OF_A_FEELING:
        return True
    news = news_in(reading)
    return news.feeling == "sorry" and news.situation in (None, *LINGERING)


def hardship(reading: Reading) -> str | None:
    """The kind of reply that something hard calls for."""
    if subject_of(reading) == "grief":
        return "grief"
    hard = next((state for state in HARD if _is_sure_of(state, reading)), None)
    # Someone whose sister is sad is not told "I'm sorry you're feeling low".
    return "gentle" if hard and not speaks_of_self(reading) else hard


def _wants_an_answer(reading: Reading) -> bool:
    """Whether the words are a real question. "Lovely day, isn't it?" is only chat."""
    words = words_of(reading.text)
    direct = length_at("question", words, 0) and reading.text.rstrip().endswith("?")
    return reading.act in _QUESTIONS or bool(direct) or holds("wants_an_answer", words)


def asks(reading: Reading) -> bool:
    """Whether the words are a question. Its opening counts too, since speech may have no question mark."""
    opens = length_at("question", words_of(reading.text)[:3], 0) and reading.act != "chat"
    return _wants_an_answer(reading) or bool(opens) or reading.text.rstrip().endswith("?")


def asks_or_searches(reading: Reading) -> bool:
    """Whether a memory could be the answer, as it could to "I can't find my bus pass"."""
    words = words_of(reading.text)
    return asks(reading) or holds("cannot_find", words) or bool(length_at("question", words, 0))


def _is_answering(turn: Turn, rapport: Rapport) -> bool:
    # A device that speaks first asks its questions outside any turn.
    asked_aloud = turn.reading is not None and turn.reading.open == "day"
    return asked_aloud or (rapport.asked and rapport.in_conversation(turn.unit.now))


def _news(reading: Reading, *, wary: bool) -> News:
    """The news, without any that would be unsafe or untrue to answer as such."""
    news = news_in(reading)
    if news.situation in HARD and not speaks_of_self(reading):
        return News("sorry")
    if not news.is_happy or news.situation in _AFTER_A_SCARE:
        return news
    # Near a warning, a present or a visit may be part of the trouble.
    may_be_trouble = wary and subject_of(reading) in _TROUBLE_HIDES_IN
    return News() if may_be_trouble or _hints_at_a_sign(reading) else news


def _hints_at_a_sign(reading: Reading) -> bool:
    hint = hint_in(reading)
    return bool(hint and hint.strength >= _TOO_STRONG_FOR_CHEER)


def _hardship_beside(reading: Reading, news: News) -> str | None:
    """The hardship to answer, unless the news says more exactly what happened or that it is over."""
    hard = hardship(reading)
    if hard in _NEEDS_ITS_OWN_REPLY:
        return hard
    return None if news.situation and news.feeling in ("sorry", "relieved") else hard


def _well(reading: Reading) -> State | None:
    return next((state for state in _WELL if state in reading.states), None)


def _is_short(reading: Reading) -> bool:
    return len(words_of(reading.text)) <= _BARE_ANSWER


def _kind(turn: Turn, reading: Reading, rapport: Rapport, *, wary: bool) -> str:
    act, subject, news = reading.act, subject_of(reading), _news(reading, wary=wary)
    going_on, answering = rapport.in_conversation(turn.unit.now), _is_answering(turn, rapport)
    well = _well(reading)
    hard, wants_an_answer = _hardship_beside(reading, news), _wants_an_answer(reading)
    # A question about food or sleep is easily heard as news of them.
    if hard and not (wants_an_answer and hard in ("ate_little", "slept_badly", "gentle")):
        return "sympathy" if hard == "gentle" else hard
    if wants_an_answer or (asks(reading) and subject in ("other", "self") and not well):
        return "question"
    if act in ("thanks", "stay"):
        return act
    if act == "report" and not may_be_chat(reading) and not well:
        # Trouble that was graded green may still be real, so it gets neither chatter nor an all-clear.
        return "concern"
    if act in _ANSWERS and not well and (_is_short(reading) or news == News()):
        return _ANSWERS[act] if going_on or answering else "nothing_asked"
    if going_on and rapport.last_reply in DEATHS and news.feeling != "sorry" and rapport.asked:
        return "remembrance"
    # The same reply twice running would show that nothing was heard.
    if news.situation and not (going_on and rapport.last_reply == news.situation):
        return news.situation
    if news.feeling == "sorry":
        return "mishap" if subject == "mishap" else "sympathy"
    if news.is_happy:
        return subject if subject == "celebration" else news.feeling
    return _with_no_feeling(reading, rapport, wary=wary, going_on=going_on, answering=answering)


def _with_no_feeling(
    reading: Reading, rapport: Rapport, *, wary: bool, going_on: bool, answering: bool
) -> str:
    act, subject, well = reading.act, subject_of(reading), _well(reading)
    if wary and not well and subject in _TROUBLE_HIDES_IN:
        return "gentle"
    if act in _BY_ACT:
        return _BY_ACT[act]
    if well and subject in _WELL_FITS.get(well, _CHAT_SUBJECTS) and not _hints_at_a_sign(reading):
        return "glad" if well == "good" and subject not in ("self", "other", "health") else well
    if going_on and rapport.last_reply in LINGERING and subject != "past":
        return "gentle"
    if answering and (_is_short(reading) or subject in ("self", "other")):
        return "answered"
    if going_on and subject in ("family", "friends") and holds("pronouns", words_of(reading.text)[:1]):
        # "He always does that" goes on with a story, and does not show whom it is about.
        return "other"
    # The replies to these would guess at one.
    return "other" if subject in ("self", "celebration", "grief") else subject


def reply_to(turn: Turn, reading: Reading, rapport: Rapport, *, wary: bool, aside: str | None = None) -> str:
    """An `aside` is said before any question, which stays last to be answered."""
    if reading.act == "bye":
        night = not _NIGHT_UNTIL <= turn.person.local(turn.unit.now).hour < _NIGHT_FROM
        hard = hardship(reading)
        remark = _words_for(hard, turn, reading, rapport)[0] if hard else None
        return spoken(remark, _words_for("goodnight" if night else "goodbye", turn, reading, rapport)[0])
    kind, length = _kind(turn, reading, rapport, wary=wary), len(words_of(reading.text))
    again = rapport.in_conversation(turn.unit.now) and rapport.last_reply == kind
    remark, question = _words_for(kind, turn, reading, rapport)
    # One question after another is an interview, and the second may ask what was just told.
    room = length <= _LEAVES_ROOM_TO_ASK and not again and not _is_answering(turn, rapport)
    # A remark on the subject alone says too little without its question.
    return spoken(remark, aside, question if room or (kind in _CHAT_SUBJECTS and kind != "grief") else None)


def remark_in_passing(turn: Turn, reading: Reading, rapport: Rapport) -> str | None:
    """For news that came with a greeting or a request. It asks nothing, since the reply goes on."""
    news = _news(reading, wary=rapport.is_wary(turn.unit.now))
    if reading.act == "milestone":
        kind = news.situation if news.situation == "first_steps" else None
    elif news.situation and news.feeling != "plain" and not _is_short(reading):
        kind = _hardship_beside(reading, news) or news.situation
    else:
        states = (each for each in (*HARD, *_WELL) if _is_sure_of(each, reading) and speaks_of_self(reading))
        kind = next(states, None)
    return _words_for(kind, turn, reading, rapport)[0] if kind else None


def _words_for(kind: str, turn: Turn, reading: Reading, rapport: Rapport) -> tuple[str, str | None]:
    """The remark, and any question that may follow it."""
    locale, name = turn.locale, turn.person.name
    known, topic = sentences(locale.language), f"talk.topic.{subject_of(reading)}"
    if f"news.{kind}" in known:
        said = locale.say(f"news.{kind}", name=name)
    elif topic in known and _wordings(f"{kind}_of", locale):
        said = word_reply(f"{kind}_of", rapport, locale, topic=locale.say(topic))
    else:
        said = word_reply(kind, rapport, locale, name=name, emergency=emergency_number(locale))
    question = word_reply(f"ask.{kind}", rapport, locale) if _wordings(f"ask.{kind}", locale) else None
    rapport.last_reply = kind
    if closing := _CLOSING_QUESTION.fullmatch(said):
        return closing[1], closing[2]
    return said, question


def _wordings(kind: str, locale: Locale) -> list[str]:
    return [key for number in range(9) if (key := f"talk.{kind}.{number}") in sentences(locale.language)]


def word_reply(kind: str, rapport: Rapport, locale: Locale, **values: object) -> str:
    """The next of a kind's wordings, so that none is heard twice running."""
    wordings, given = _wordings(kind, locale), rapport.replies.get(kind, 0)
    rapport.replies[kind], rapport.last_reply = given + 1, kind
    return locale.say(wordings[given % len(wordings)], **values)
