"""An emergency that never was one can be put right in plain words."""

import pytest

from tests.host.device import Device, facts

ON_SCREEN = "he's collapsed on the floor and there's blood everywhere"


@pytest.mark.parametrize("words", ["no no it's only the telly", "nobody's hurt dear", "you misheard me love"])
def test_a_guess_is_dropped_and_nobody_is_told(world, words):
    device = Device(world.home("elder"))
    assert device.say(ON_SCREEN)["speech"].endswith("Are you okay?")
    assert device.say(words)["speech"].startswith("Thank you for putting me right")
    world.advance(hours=5)
    assert not [each for each in device.home.messages() if each.purpose == "alert"]
    assert "earlier" not in device.home.device.call("check_in").speech


@pytest.mark.parametrize(
    "words",
    ["no no it's only a scratch", "nobody's hurt but he won't wake up", "it's the telly that's on fire"],
)
def test_playing_it_down_or_telling_of_more_puts_nothing_right(world, words):
    device = Device(world.home("elder"))
    device.say(ON_SCREEN)
    assert facts(device.say(words))["urgent"]


def test_a_denial_of_self_harm_is_accepted_once(world):
    device = Device(world.home("elder"))
    assert "988" in device.say("I've had enough of it all I just want it to be over")["speech"]
    assert (
        "sorry that I misunderstood" in device.say("No, I'm really not thinking of hurting myself")["speech"]
    )
    assert "988" not in device.say("right then, cheerio for now")["speech"]


def test_a_denial_for_now_is_not_taken_for_a_misreading(world):
    device = Device(world.home("elder"))
    device.say("I've had enough of it all I just want it to be over")
    assert "misunderstood" not in device.say("I'm not going to kill myself tonight")["speech"]
