import re

import pytest

from benchmarks.chat import feelings
from hearthside.companion.engagement import Days
from hearthside.companion.smalltalk import HARD
from hearthside.language.scheme import SUBJECTS
from hearthside.wording import LANGUAGES, sentences
from tests.support.misses import missed
from training.hints import examples

AI = "an AI"


def talk(home, text):
    return home.device.call("share_moment", text=text)


@pytest.fixture
def home(world):
    home = world.home()
    talk(home, "Hello")
    world.advance(hours=1)
    return home


def remark_of(wording):
    return re.sub(r"(?<=[.!।]) [^.!।]+\?$", "", wording).replace("{name}", "Ruth")


def kinds_in(speech):
    """Which kinds of reply the speech is made of, in any wording."""
    return {
        key.split(".")[1]
        for language in LANGUAGES
        for key, said in sentences(language).items()
        if key.startswith(("talk.", "news.")) and remark_of(said) in speech
    }


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The roses are out in my garden", "blooms"),
        ("My husband died last spring and I miss him", "death"),
        ("I'm fine, I'm just so lonely", "lonely"),
        ("I'm not feeling very happy", "low"),
        ("I hardly slept at all last night", "slept_badly"),
        ("My great-granddaughter was born yesterday!", "birth"),
        ("I'm just dying for a nice cup of tea", "tea"),
        ("The dog has been chasing his ball all morning", "pets"),
        ("im home from the hospital i got 4 stitches but im ok now", "home_from_hospital"),
        missed("i was scared about the meeting but it turned out fine", "turned_out_fine"),
        ("biscuit got adopted today by a family with two kids", "pet_adopted"),
        ("we had to have the old cat put to sleep on Friday", "pet_died"),
        ("she said mama this morning clear as anything", "first_words"),
        ("today was a really good day at work", "good_work_day"),
        ("my manager tore my report apart in front of everyone", "bad_work_day"),
        ("Leo's away for work all week and I miss him", "missing"),
        ("Thank you so much for that", "thanks"),
        ("Goodbye for now then", "goodbye"),
        ("Hoy me siento muy sola en casa", "lonely"),
        ("आज मेरा मन बहुत उदास है", "low"),
        missed("aaj maine bagiche mein gulab lagaye", "garden"),
    ],
)
def test_the_reply_fits_what_was_said(home, text, kind):
    reply = talk(home, text)
    assert kind in kinds_in(reply.speech), reply.speech
    assert (reply["level"], reply["urgent"]) == ("green", False)


def test_every_subject_and_state_has_several_wordings():
    subjects = set(SUBJECTS[: SUBJECTS.index("other") + 1]) - {"self"}
    assert {f"talk.{kind}.1" for kind in (*subjects, *HARD)} <= sentences("en").keys()


def test_every_situation_has_a_reply_and_every_reply_a_situation():
    situations, known = {label.split(".")[1] for label, _ in examples("news")}, sentences("en")
    worded = {key.removeprefix("news.") for key in known if key.startswith("news.")}
    assert worded == {each for each in situations if f"talk.{each}.0" not in known}


def test_everyday_news_mostly_gets_its_feeling_and_bad_news_is_never_cheered():
    found = feelings()
    assert sum(count for (wanted, given), count in found.items() if wanted == given) >= 0.8 * found.total()
    assert [found["sorry", happy] for happy in ("glad", "relieved", "amused")] == [0, 0, 0]


def test_a_memory_of_the_dead_is_not_met_with_cheer_or_the_wrong_pronoun(home):
    assert "them" not in talk(home, "My dear old spaniel died on Sunday").speech
    assert kinds_in(talk(home, "He was always running off with my slippers").speech) == {"remembrance"}


def test_a_first_is_cheered_before_the_plan_that_it_changes(world):
    speech = talk(world.home("parent"), "Arjun took three steps on his own today").speech
    assert "first_steps" in kinds_in(speech) and speech.index("milestone") < speech.index("plan")


def test_a_question_that_nothing_answers_is_told_so(home):
    speech = talk(home, "What is the capital of Peru?").speech
    assert "not something I can do" in speech or "rather not guess" in speech


@pytest.mark.parametrize(
    "text",
    [
        "i left chicken out on the counter since last night can i still eat it",
        "how hot should her bath be",
    ],
)
def test_a_question_is_not_taken_for_news_or_for_the_weather(home, text):
    speech = talk(home, text).speech
    assert kinds_in(speech) <= {"question"} and "forecast" not in speech


@pytest.mark.parametrize(
    "text",
    [
        "Good morning. My daughter put you on the counter and I don't really know what you're for.",
        "hi, sorry, I've had like three hours of sleep. what is it you actually do?",
    ],
)
def test_a_greeting_that_asks_what_it_is_for_gets_the_abilities(home, text):
    assert "set reminders" in talk(home, text).speech
    assert "set reminders" not in talk(home, "Good morning").speech


def test_good_news_is_glad_even_when_it_passes_over_a_read_back(home):
    home.device.call("notify_trusted_contact", contact="Anna", message="Ring me")
    speech = talk(home, "never mind that. my boss said i did a real good job on the carts today").speech
    assert "praised" in kinds_in(speech), speech


def test_a_yes_to_nothing_changes_nothing_and_says_so(home):
    assert "nothing has changed" in talk(home, "Yes").speech


def test_an_answer_is_not_met_with_another_question(home):
    assert talk(home, "I'm feeling a bit low today").speech.endswith("?")
    assert "?" not in talk(home, "I am just feeling sad about everything").speech


def test_talk_can_move_on_from_something_hard(home):
    talk(home, "I'm feeling a bit low today")
    assert "gentle" in kinds_in(talk(home, "It started with the garden").speech)
    assert "blooms" in kinds_in(talk(home, "The roses are out in my garden").speech)


def test_a_greeting_that_tells_of_a_bad_night_is_acknowledged_and_counted(home):
    speech = talk(home, "Good morning, I slept very badly last night").speech
    assert "slept_badly" in kinds_in(speech) and speech.startswith("Hello, Ruth.")
    [days] = home.unit().all(Days)
    assert [day.felt for day in days.days.values()] == [{"slept_badly": 1}]


def test_a_warning_to_someone_who_is_low_opens_kindly_and_is_not_softened(world, home):
    text = "I feel sad. A stranger asked me to meet him alone."
    warning, reply = world.home().device.says(text), talk(home, text)
    assert (reply["level"], reply.speech) == (
        "yellow",
        f"I'm sorry you're feeling this way. {warning.speech}",
    )


def test_the_same_news_is_not_answered_the_same_way_twice(world, home):
    replies = set()
    for _ in range(3):
        replies.add(talk(home, "I did some weeding").speech)
        world.advance(hours=1)
    assert len(replies) == 3


def test_it_says_it_is_an_ai_on_meeting_when_asked_and_in_a_long_talk(world):
    home = world.home()
    assert AI in home.device.call("check_in").speech
    said = [AI in talk(home, "I did some weeding").speech for _ in range(16)]
    assert said == [False] * 14 + [True, False]
    assert AI in talk(home, "Are you a real person or not?").speech
    assert AI in home.device.says("am I talking to a robot").speech
    assert AI not in talk(home, "What are you doing today?").speech


def test_saying_so_never_comes_before_advice_or_inside_a_proposal(world):
    home = world.home()
    assert (
        AI
        not in home.device.call(
            "notify_trusted_contact", contact="Anna", message="Who are you these days"
        ).speech
    )
    assert AI not in talk(home, "I fell and I can't get up").speech
    asked = talk(home, "Are you a real person? I fell and I can't get up")
    assert asked["urgent"]
    assert asked.speech.index("911") < asked.speech.index(AI)


@pytest.mark.parametrize("words", ["Maya will check I get home ok", "I'm back at his place"])
def test_no_hospital_stay_is_invented(world, words):
    assert "hospital" not in world.home("independent").device.call("share_moment", text=words).speech
