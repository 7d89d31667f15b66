import pytest

AI = "an AI"


def talk(home, text):
    return home.device.call("share_moment", text=text)


@pytest.fixture
def home(world):
    home = world.home()
    talk(home, "Hello")
    world.advance(hours=1)
    return home


@pytest.mark.parametrize(
    ("text", "fitting"),
    [
        ("The roses are out in my garden", "growing"),
        ("The roses were lovely at her funeral", "so sorry"),
        ("I'm fine, I'm just so lonely", "feels lonely"),
        ("I'm not feeling very happy", "not feeling good"),
        ("The lunch was not very nice", "I'm sorry"),
        ("my knee is playing up again", "doctor"),
        ("What is the capital of Peru?", "rather not guess"),
        ("Hoy estoy muy contenta con las flores", "plantas"),
        ("आज मैं बहुत खुश हूँ", "अच्छी बात"),
        ("aaj maine bagiche mein gulab lagaye", "Paudhon"),
    ],
)
def test_the_reply_fits_what_was_said(home, text, fitting):
    reply = talk(home, text)
    assert fitting in reply.speech
    assert (reply["level"], reply["urgent"]) == ("green", False)


def test_talk_can_move_on_from_something_hard(home):
    talk(home, "I'm feeling a bit low today")
    assert "Take your time" in talk(home, "It started with the garden").speech
    assert "growing" in talk(home, "Anyway I did some weeding").speech


def test_a_warning_to_someone_who_is_low_opens_kindly_and_is_not_softened(home):
    text = "I feel sad. A stranger asked me to meet him alone."
    warning, reply = home.device.says(text), talk(home, text)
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
    assert AI in talk(home, "Are you a real person?").speech
    assert AI in home.device.says("am I talking to a robot").speech
    assert AI not in talk(home, "What are you doing today?").speech


def test_saying_so_never_comes_before_advice_or_inside_a_proposal(world):
    home = world.home()
    assert AI not in home.device.call("notify_trusted_contact", contact="Anna", message="Who are you").speech
    assert AI not in talk(home, "I fell and I can't get up").speech
    asked = talk(home, "Are you a real person? I fell and I can't get up")
    assert asked["urgent"]
    assert asked.speech.index("911") < asked.speech.index(AI)
