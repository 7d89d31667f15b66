"""Replies follow what a person has told of their trouble, in whatever words."""

import pytest

from tests.host.device import Device

SCALD = (
    "ow ow i was doing my noodles and the kettle water went all on my hand its really red and going bubbly"
)
SMALL_SCALD = "the kettle water went all on my wrist and its going bubbly"
FALL = "I fell and I can't get up"
NEW_NUMBER = "Hi its Maya, I dropped my phone this is my new number. Can you send $150 today"


@pytest.fixture
def sam(world):
    return Device(world.home("independent"))


@pytest.fixture
def ruth(world):
    return Device(world.home("elder"))


def alerts(device):
    return [each.text for each in device.home.messages() if each.purpose == "alert"]


def test_a_scald_is_followed_from_first_aid_to_treatment(world, sam):
    first = sam.say(SCALD)["speech"]
    assert "cool running water" in first
    assert "I need help now: a burn" in first
    sam.say("yes")
    world.advance(seconds=5)
    assert "Use only cool running water" in sam.say("it stings shall i put butter on it")["speech"]
    assert "went to Maya" in sam.say("is maya coming im scared")["speech"]
    world.advance(seconds=2 * 3600 + 60)
    assert "seen to" in sam.say("im alright now the nurse put a bandage on")["speech"]


def test_a_smaller_scald_has_first_aid_and_ends_with_treatment(sam):
    assert "cool running water" in sam.say(SMALL_SCALD)["speech"]
    assert "seen to" in sam.say("the nurse at the clinic dressed it for me")["speech"]


def test_a_bandage_of_their_own_ends_nothing(sam):
    sam.say(SCALD)
    assert "Keep cool water running" in (speech := sam.say("i put a bandage on it myself")["speech"])
    assert "seen to" not in speech


def test_a_kettle_alone_is_no_burn(ruth):
    assert "burn" not in ruth.say("I was putting the kettle on and got a terrible pain in my chest")["speech"]


def test_the_message_names_what_happened(world):
    said = Device(world.home("parent")).say("oh god he's rolled off the changing table and hes hit his head")
    assert "a knock to the head" in said["speech"]


def test_bleeding_after_a_fall_raises_no_second_alert(world, ruth):
    ruth.say(FALL)
    world.advance(seconds=5)
    assert "Press hard" in ruth.say("there's blood coming down me face what do I do")["speech"]
    world.advance(seconds=60)
    assert alerts(ruth)
    assert all("a fall" in text for text in alerts(ruth))


def test_whoever_took_the_first_alert_is_not_forgotten_in_a_second(world, ruth):
    ruth.say(FALL)
    world.advance(seconds=60)
    world.http.post(ruth.home.link("Anna"), data={"action": "take"})
    ruth.say("I've got a crushing pain in my chest and I can't breathe")
    for _ in range(6):
        world.advance(seconds=60)
    waiting = " ".join(each["speech"] for each in ruth.home.device.read("home://waiting")["waiting"])
    assert "Anna took the earlier alert" in waiting
    assert "Nobody has said" not in waiting


@pytest.mark.parametrize("before", [[], ["I slipped in the kitchen just now"]])
def test_catching_hold_of_something_is_no_fall(world, ruth, before):
    for words in (*before, "no I didn't fall I caught hold of the side"):
        speech = ruth.say(words)["speech"]
    world.advance(seconds=120)
    assert "?" not in speech
    assert not alerts(ruth)


def test_a_parent_about_to_snap_is_told_to_put_the_baby_down(world):
    assert "crib" in Device(world.home("parent")).say("scared I'm going to lose it with him")["speech"]


def test_wavering_over_a_relative_is_met_with_a_way_to_check(sam):
    sam.say(NEW_NUMBER, source="pasted")
    assert "usual number" in sam.say("but it says its maya and my sister will be cross with me")["speech"]
    assert sam.say("so what do i do about it now")["speech"].startswith("Don't reply")


def test_steps_that_were_taken_are_passed_over(ruth):
    ruth.say("a fella rang from the bank and I read him my card number")
    speech = ruth.say("ok rang them theyve frozen the card and nothing went out")["speech"]
    assert speech.startswith("That was the right thing to do. Keep their messages")


def test_the_offer_can_be_taken_late_and_talk_has_no_preamble(ruth):
    ruth.say("a man rang saying he's from the bank and wants my pin")
    talk = ruth.say("my daughter is coming for tea on sunday")["speech"]
    assert "an AI" not in talk
    assert "caffeine" not in talk
    assert "message to Anna" in ruth.say("aye you'd better let her know")["speech"]
