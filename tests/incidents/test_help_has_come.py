"""Ruth says that help has come, and may leave without answering "Shall I stop the alert?"."""

import pytest

from hearthside.people.contacts import Circle
from tests.host.device import Device

TAKEN_IN = "Anna's here now and she's rung for the ambulance, they're taking me to Glangwili."


def alerts(home, to, about):
    return [m.text for m in home.messages() if (m.purpose, m.to) == ("alert", to) and about in m.text]


def said(home):
    return " ".join(each["speech"] for each in home.device.read("home://waiting")["waiting"])


@pytest.fixture
def device(home):
    device = Device(home)
    for words in ("I take apixaban at 8 in the morning and 8 at night", "yes", "I fell and I can't get up"):
        device.say(words)
    return device


def test_silence_stops_nothing_but_what_follows_knows(world, home, device):
    def only_check_ins_for_david(unit):
        circle = unit.need(Circle)
        david = next(each.id for each in circle.contacts if each.name == "David")
        circle.plans = [each for each in circle.plans if (each.contact, each.trigger) != (david, "emergency")]
        unit.put(circle)

    assert device.say(TAKEN_IN)["speech"].endswith("pause check-ins and reminders until I hear from you?")
    world.advance(minutes=3)
    assert alerts(home, "David", "said that help had come (Monday, March 1 at 3 in the afternoon")
    home.change(only_check_ins_for_david)
    world.advance(hours=5)
    assert said(home).count("follow what the doctors said") == 1
    world.advance(hours=15, minutes=10)
    assert all("There was an emergency" in each for each in alerts(home, "Anna", "missed a check-in"))
    assert alerts(home, "Anna", "There was an emergency")
    assert alerts(home, "David", "missed a check-in")
    assert not alerts(home, "David", "There was an emergency")


def test_one_yes_also_pauses_check_ins_and_prompts_until_she_is_heard(world, home, device):
    device.say(TAKEN_IN)
    assert "are paused" in device.say("yes")["speech"]
    world.advance(hours=29)
    assert not alerts(home, "Anna", "missed a check-in")
    assert "apixaban" not in said(home)
    assert "follow what the doctors said" in home.device.call("check_in").speech
    world.advance(hours=16)
    assert alerts(home, "Anna", "missed a check-in")


@pytest.mark.parametrize(
    "lines",
    [
        ["I don't want them taking me to any hospital"],
        ["the ambulance is on its way they said"],
        [TAKEN_IN, "no they haven't come, I'm still waiting on this floor"],
    ],
)
def test_help_that_has_not_come_is_not_reported(world, home, device, lines):
    for words in lines:
        device.say(words)
    world.advance(minutes=3)
    assert alerts(home, "David", "may need help")
    assert not alerts(home, "David", "help had come")
