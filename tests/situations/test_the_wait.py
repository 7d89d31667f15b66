"""The minutes between the first advice and help arriving."""

import pytest

from tests.host.device import Device, facts

FALL = "I fell and I can't get up"
GAS = "there's a strong smell of gas in the kitchen"


def sent(device, purpose):
    return [each.text for each in device.home.messages() if each.purpose == purpose]


@pytest.fixture
def parent(world):
    return Device(world.home("parent"))


@pytest.fixture
def fallen(world):
    device = Device(world.home("elder"))
    device.say(FALL)
    world.advance(seconds=5)
    return device


def test_someone_who_has_called_is_not_told_to_call(fallen):
    fallen.say("I've got the mobile here I've rung 911")
    assert fallen.say("the girl says don't try and move")["speech"].startswith("Do as they say")
    assert "Call 911 now" not in fallen.say("oh thank you dear, you are kind")["speech"]
    assert not sent(fallen, "update")


@pytest.mark.parametrize("words", ["I haven't called them yet", "have you called them for me"])
def test_a_call_that_was_not_made_is_still_urged(fallen, words):
    fallen.say(words)
    assert "Call 911 now" in fallen.say("oh thank you dear, you are kind")["speech"]


def test_a_voice_at_the_door_is_no_second_emergency(fallen):
    assert "lock yourself" not in fallen.say("somebody's shouting through the letterbox")["speech"]


def test_the_message_is_not_read_back_for_ever(parent):
    asides = ["what am I meant to do now"] * 3
    asked = [parent.say(words)["speech"].endswith("Shall I send it?") for words in (GAS, *asides)]
    assert asked == [True, True, True, False]
    parent.say("Okay. Thanks.")
    assert not sent(parent, "personal")


def test_doing_as_advised_is_no_yes_to_the_message(parent):
    parent.say(GAS)
    parent.say("Okay we're outside.")
    assert not sent(parent, "personal")


def test_going_back_in_gets_no_general_answer(parent):
    parent.say(GAS)
    assert "crib" not in parent.say("Can I run in for her blanket?")["speech"]


@pytest.mark.parametrize(
    ("report", "news"),
    [
        ("he's swallowed one of those round batteries from the remote", "he seems completely fine though"),
        ("my ex is outside banging on the door and he's been drinking", "the baby's woken up now"),
    ],
)
def test_news_after_a_no_does_not_end_the_emergency(parent, report, news):
    for words in (report, "no", news):
        parent.say(words)
    assert facts(parent.say("what am I meant to do now"))["urgent"]


def test_feeling_sick_over_blackmail_is_no_new_emergency(world):
    device = Device(world.home("independent"))
    device.say("I sent a girl online a private picture and she says pay 200 or she shows everyone.")
    assert "asks" not in facts(device.say("I feel sick to my stomach."))
    assert facts(device.say("Okay, message Jordan."))["to"] == "Jordan"


@pytest.mark.parametrize("words", ["they said lay him flat", "it's just starting to rain"])
def test_no_remark_turns_an_emergency_into_small_talk(parent, words):
    parent.say("he's come up in hives after peanut butter and his lips are swelling")
    parent.say("yes")
    assert "911" in parent.say(words)["speech"]
    assert facts(parent.say("he won't lie still"))["urgent"]


@pytest.mark.parametrize("words", ["i did that", "I did that bit"])
def test_having_done_it_gets_the_next_step(parent, words):
    parent.say("he's come up in hives after peanut butter and his lips are swelling")
    parent.say("yes")
    turn = parent.say(words)
    assert facts(turn)["urgent"] and "should rest" in turn["speech"]


def test_fear_of_dying_is_not_taken_for_a_wish_to(world):
    device = Device(world.home("independent"))
    device.say("i drank some of the blue stuff under the sink by mistake")
    device.say("yes")
    assert "988" not in device.say("am i going to die now")["speech"]


def test_a_sleepy_baby_after_gas_is_news_for_the_dispatcher(parent):
    for words in (GAS, "yes", "I called the fire department."):
        parent.say(words)
    assert parent.say("She's really sleepy but it is her nap time.")["speech"].startswith("Tell 911")


def test_being_sent_to_the_hospital_ends_nothing(parent):
    for words in ("he's got my mum's blood pressure pills in his mouth", "yes"):
        parent.say(words)
    assert facts(parent.say("they want him seen at the hospital"))["urgent"]
