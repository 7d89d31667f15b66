"""Coming events: which are kept, how they change, and when they are asked about."""

import pytest

from tests.support.memories import CRICKET, asked, memory, stored, talk


@pytest.fixture
def home(world):
    return world.home("independent")


@pytest.mark.parametrize(
    ("text", "day", "question"),
    [
        (CRICKET, 7, "How did your grandson Arjun's cricket match go on Saturday?"),
        (CRICKET.lower(), 7, "How did your grandson Arjun's cricket match go on Saturday?"),
        ("My niece rang. She has a piano recital tomorrow.", 3, "your niece's piano recital"),
        ("My grandson is playing cricket on Saturday", 7, "your grandson's cricket"),
        ("I can't wait, the concert is on Friday", 6, "the concert"),
        ("Remember that Maya is coming on Sunday", 8, "Maya's visit"),
        ("There's lunch after my friend's funeral on Friday", 6, "funeral was on Friday. How are you doing?"),
        (
            "Mi nieto Pablo tiene un partido de fútbol el sábado",
            7,
            "¿Cómo fue el partido de fútbol de su nieto Pablo",
        ),
        ("मेरे पोते अर्जुन का क्रिकेट मैच शनिवार को है", 7, "आपके पोते अर्जुन का क्रिकेट मैच"),
        ("mere pote Arjun ka cricket match shanivar ko hai", 7, "aapke pote Arjun ka cricket match"),
    ],
)
def test_an_event_is_asked_about_once_the_morning_after(world, home, text, day, question):
    talk(home, text)
    [(when, speech)] = asked(world, home, 9)
    assert when == day
    assert question in speech


@pytest.mark.parametrize(
    "text",
    [
        "We went to a wedding on Saturday",
        "Rain is coming on Tuesday",
        "Dinner tonight is soup",
        "There isn't a match on Sunday",
        "My son called yesterday",
        "I do like a pancake harold used to make them",
        "I like pancakes Harold used to make",
        "my friend recently had her kitchen painted",
        "I rang my son, Carol was out",
        "Is the concert on Friday?",
        "a man called round about the meter",
        "My son called Anna last night",
        "she came to the house her name is jean",
    ],
)
def test_what_is_no_coming_event_is_not_kept(home, text):
    talk(home, text)
    assert memory(home)["memories"] == []


@pytest.mark.parametrize(
    ("then", "days"),
    [(CRICKET, [7]), ("The cricket match has moved to Sunday", [8]), ("The match is cancelled", [])],
)
def test_an_event_told_again_moved_or_called_off(world, home, then, days):
    talk(home, CRICKET)
    talk(home, then)
    found = asked(world, home, 9)
    assert [day for day, _ in found] == days
    assert all("Arjun" in speech for _, speech in found)


def test_someone_who_has_already_said_how_it_went_is_not_asked(world, home):
    talk(home, CRICKET)
    world.advance(days=5, hours=18)
    talk(home, "Arjun won his cricket match")
    assert home.device.call("check_in")["waiting"] == []


def test_a_day_and_a_name_can_be_corrected(world, home):
    talk(home, CRICKET)
    world.advance(minutes=1)
    memory(home, "correct", about="the cricket match", text="Not Saturday, it's on Sunday")
    memory(home, "correct", about="my grandson", text="His name is Arun, not Arjun")
    assert asked(world, home, 9) == [(8, "How did your grandson Arun's cricket match go on Sunday?")]
    assert "arjun" not in stored(home)


@pytest.mark.parametrize(
    ("text", "now"),
    [
        ("Football, not cricket", "Your grandson Arjun's football match"),
        ("it's not cricket, it's football", "Your grandson Arjun's football match"),
        ("he's called arun", "Your grandson Arun's cricket match"),
        ("The match is in Leeds", 'You told me: "The match is in Leeds"'),
    ],
)
def test_a_correction_changes_only_what_it_names(home, text, now):
    talk(home, CRICKET)
    [corrected] = memory(home, "correct", about="the match", text=text)["remembered"]
    assert corrected.startswith(now)


def test_he_and_she_mean_whoever_was_just_mentioned(world, home):
    talk(home, "My grandson came by")
    assert talk(home, "He's called Arjun and he's twelve")["remembered"] == ["Arjun is your grandson."]
    talk(home, "My niece came by")
    assert talk(home, "She called Maya")["remembered"] == []
    talk(home, "My niece came by")
    world.advance(hours=1)
    assert talk(home, "Her name is Mia")["remembered"] == []


@pytest.mark.parametrize("order", [1, -1], ids=["afterwards", "beforehand"])
def test_a_visit_from_someone_who_hurts_them_is_never_looked_forward_to(world, home, order):
    replies = {}
    for text in ["My nephew Kevin is coming on Saturday", "My nephew hits me when he is drunk"][::order]:
        replies[text] = talk(home, text)
        world.advance(days=1)
    assert replies["My nephew hits me when he is drunk"]["level"] == "red"
    again = talk(home, "My nephew is coming on Sunday")
    assert again["remembered"] == []
    assert "look forward" not in again.speech
    assert asked(world, home, 8) == []
    assert "drunk" not in stored(home)


def test_a_day_is_corrected_later_by_naming_the_wrong_one(world, home):
    talk(home, CRICKET)
    talk(home, "The concert is on Friday")
    world.advance(days=1)
    [corrected] = memory(home, "correct", text="Sunday, not Saturday")["remembered"]
    assert corrected == "Your grandson Arjun's cricket match, on Sunday, March 7."


def test_an_event_too_far_off_to_ask_about_is_still_remembered_on_request(home):
    assert memory(home, "remember", text="my niece's wedding is on 5 June 2029")["remembered"]
    assert "2029" in memory(home, about="wedding").speech
