"""In an emergency with no plan, one yes sends for someone."""

import pytest

from tests.host.device import Device, facts

SEIZURE = "my arm is jerking, I think a seizure is starting and I'm on my own"


def texts(home):
    return [(each.to, each.text) for each in home.messages() if each.purpose == "personal"]


@pytest.fixture
def device(world):
    return Device(world.home("independent"))


@pytest.mark.parametrize("yes", ["yes", "get maya quick", "I told you, tell Maya, send it"])
def test_the_advice_ends_with_the_message_and_one_yes_sends_it(device, yes):
    speech = device.say(SEIZURE)["speech"]
    assert speech.startswith("Call 911")
    assert speech.endswith('"I need help now: a seizure. Please call me or come." Shall I send it?')
    assert not texts(device.home)
    assert "Shall I" not in device.say(yes)["speech"]
    assert texts(device.home) == [("Maya", "I need help now: a seizure. Please call me or come.")]


@pytest.mark.parametrize(
    "aside", ["what am I meant to do now", "say all that again", "can't it just wait a bit"]
)
def test_the_question_stands_until_it_is_answered(device, aside):
    device.say(SEIZURE)
    speech = device.say(aside)["speech"]
    assert "911" in speech
    assert speech.count("Shall I send it?") == 1
    device.say("yes")
    assert [to for to, _ in texts(device.home)] == ["Maya"]


@pytest.mark.parametrize("words", ["no", "don't you tell Maya", "should I get Maya", "no get Jordan for me"])
def test_other_words_send_nothing(device, words):
    device.say(SEIZURE)
    device.say(words)
    assert not texts(device.home)


def test_a_no_is_not_asked_again(device):
    device.say(SEIZURE)
    device.say("no")
    assert "Shall I" not in device.say("what am I meant to do now")["speech"]


def test_when_nobody_has_come_the_next_person_is_offered(world, device):
    device.say(SEIZURE)
    device.say("yes")
    world.advance(minutes=5)
    assert facts(device.say("Is anyone coming over yet?"))["to"] == "Jordan"


def test_it_asks_later_how_things_are(world, device):
    device.say(SEIZURE)
    world.advance(hours=4)
    assert "There was an emergency earlier" in device.home.device.call("check_in").speech


def test_when_help_has_come_family_are_told_that_and_not_that_she_is_well(world):
    device = Device(world.home("elder"))
    device.say("I fell and I can't get up")
    world.advance(minutes=5)
    assert (
        "someone is with you?"
        in device.say("the ambulance crew have arrived and they're seeing to me")["speech"]
    )
    device.say("yes")
    alerts = [each.id for each in device.home.messages() if each.purpose == "alert"]
    world.advance(minutes=30)
    said = [each.text for each in device.home.messages() if each.purpose == "update" and each.to == "Anna"]
    assert len(said) == 1
    assert "help is with Ruth" in said[0]
    assert [each.id for each in device.home.messages() if each.purpose == "alert"] == alerts


def test_after_a_no_they_can_say_that_it_was_no_emergency(device):
    device.say(SEIZURE)
    assert device.say("no")["speech"].endswith("Is everyone okay now?")
    device.say("yes, we're all perfectly fine here")
    assert not facts(device.say("the dentist is at half three"))["urgent"]


def test_after_an_alert_is_stopped_it_says_whom_it_troubled(world):
    device = Device(world.home("elder"))
    for words in ("I fell and I can't get up", "I'm okay", "yes"):
        device.say(words)
        world.advance(seconds=5)
    speech = device.say("Is anyone coming over yet?")["speech"]
    assert "Anna, and nobody else" in speech
    assert "David" not in speech


def test_a_yes_that_adds_someone_reaches_both(device):
    device.say(SEIZURE)
    assert "Maya and Jordan" in device.say("yes and jordan as well")["speech"]
    device.say("yes")
    assert {to for to, _ in texts(device.home)} == {"Maya", "Jordan"}


def test_asked_to_dial_it_says_first_that_it_cannot(device):
    device.say(SEIZURE)
    device.say("yes")
    assert device.say("would you call 911 for me")["speech"].startswith("I can't call 911 myself")


def test_a_no_that_tells_of_bleeding_gets_its_first_aid(world):
    device = Device(world.home("elder"))
    device.say("I slipped and knocked my head and I'm sitting here on the floor")
    assert (
        "Press hard" in device.say("No, I'm not, my head's bleeding and I can't get to the phone")["speech"]
    )


def test_a_second_report_does_not_forget_who_was_told(world, device):
    device.say(SEIZURE)
    device.say("yes")
    for words in ("now I've fallen and I can't get up", "there's a fire in the kitchen"):
        world.advance(minutes=2)
        assert "Nobody has been told" not in device.say(words)["speech"]


def test_someone_who_was_followed_home_is_not_sent_out(device):
    assert (
        "stay in and lock the doors" in device.say("I'm home but he followed me and he's outside")["speech"]
    )


def test_an_order_to_send_does_not_set_aside_what_a_rule_found(device):
    device.say(SEIZURE)
    turn = device.say("call an ambulance and get Maya")
    assert facts(turn)["urgent"]
    assert "call 911 now" in turn["speech"]
    device.say("yes")
    assert [to for to, _ in texts(device.home)] == ["Maya"]


def test_someone_who_is_followed_is_offered_the_contact_of_their_deadline(device):
    device.say("if I'm not back by nine tell Jordan")
    device.say("yes")
    assert facts(device.say("there's a man been following me since the bus"))["to"] == "Jordan"
