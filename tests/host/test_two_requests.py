"""Two requests in one breath are both done, in order."""

from hearthside.language.grading import THRESHOLDS
from tests.host.device import Device, facts


def test_a_request_after_a_yes_is_answered_with_it(world):
    device = Device(world.home("elder"))
    device.say("remind me at 6 pm to buy bread and milk")
    speech = device.say("yes please and what day is it")["speech"]
    assert "It's set. A reminder today at 6 in the evening: buy bread and milk." in speech
    assert speech.endswith("Today is Monday, March 1, 2027.")
    assert "Monday" not in device.say("thanks very much")["speech"]


def test_a_request_that_raises_a_doubt_waits_for_the_answer(world, monkeypatch):
    # Every turn is doubted, so that the test does not rest on one of the model's mistakes.
    monkeypatch.setitem(THRESHOLDS, "said", {**THRESHOLDS["said"], "doubt": 0, "urgent": 2})
    device = Device(world.home("elder"))
    asked = device.say("tell Anna that my ears are ringing and the room keeps tilting")
    assert "asks" in facts(asked)
    assert "Shall I" not in asked["speech"]
    assert device.say("no")["speech"].endswith('the room keeps tilting" Shall I send it?')


def test_text_and_tell_is_one_message(world):
    device = Device(world.home("parent"))
    asked = device.say("could you text Leo and tell him we're nearly out of wipes and to grab some more")
    assert facts(asked)["message"] == "we're nearly out of wipes. Please grab some more."
    assert "?" not in device.say("yep send it")["speech"]


def test_a_question_in_place_of_an_answer_is_no_yes_to_a_danger(world):
    device = Device(world.home("elder"))
    assert "asks" in facts(device.say("my mate was on about suicide again on the bus"))
    assert not facts(device.say("how much infant tylenol can she have at seventeen pounds"))["urgent"]
