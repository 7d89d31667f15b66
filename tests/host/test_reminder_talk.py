"""Reminders, timers, medicines and check-ins as people speak of them. It is three on a Monday afternoon."""

import pytest

from tests.host.test_dose_talk import talk
from tests.medicines.test_doses import states


@pytest.fixture
def listed(device):
    medicines = [{"name": "Eliquis", "when": "8 am and 8 pm", "purpose": "my heart"}]
    device.home.device.agree("manage_reminders", action="add_medicines", medicines=medicines)
    return device


def prompt(device, **wait):
    device.home.world.advance(**wait)
    return device.home.device.call("check_in").speech


def test_a_bare_hour_is_asked_about_only_when_it_is_unclear(home):
    for what, when, expected in [
        ("ring the vet", "at 3:40", "today at 3:40 in the afternoon"),
        ("ring the vet", "at 2", "tomorrow at 2 in the afternoon"),
        ("ring the vet", "Friday at ten", "at 10 in the morning"),
        ("wake up", "tomorrow at 5", "tomorrow at 5 in the morning"),
        ("start supper", "every day at 6", "every day at 6 in the evening"),
        ("feed the cat", "every day at 7 and 5", "at 7 in the morning and at 5 in the evening"),
        ("feed the cat", "every day at 5 at night", "every day at 5 in the evening"),
        (
            "feed the cat",
            "every day at 7 and 9, 7 in the morning and 9 at night",
            "morning and at 9 at night",
        ),
        ("take Keppra", "every day, morning and night at eight", "morning and at 8 in the evening"),
        ("take Keppra", "every day at 5", "Is that at 5"),
        ("lock up", "every day at ten", "Is that at 10"),
        ("ring the vet", "tomorrow at 7", "Is that at 7"),
    ]:
        assert expected in home.device.call("set_reminder", what=what, when=when).speech


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["remind me at 8 to ring Mair", "no in the morning"], "tomorrow at 8 in the morning: ring Mair"),
        (["remind me tomorrow at seven to ring Mair", "morning"], "tomorrow at 7 in the morning: ring Mair"),
        (["remind me at 8 to ring Mair", "yes", "no every day"], "every day at 8 in the evening: ring Mair"),
        (
            ["remind me at 4 to ring Mair and at 5 to start supper", "yes"],
            "at 5 in the evening: start supper",
        ),
        (["remind me in forty minutes to peg out the towels or it'll be Thursday"], "today at 3:40"),
        (
            ["Anika has her checkup Thursday at 10:15 so remind me at 9:15 that morning"],
            "March 4 at 9:15 in the morning: Anika has her checkup Thursday at 10:15.",
        ),
        (
            [
                "remind me at 6 pm to do the recycling",
                "time ten minutes for my eggs",
                "did you set the recycling one",
            ],
            "isn't set yet. A reminder today at 6 in the evening: do the recycling",
        ),
        (["remind me tomorrow to ring Mair", "tell Anna the roses are out"], "that isn't saved"),
        (["set a timer for the pizza 15 minutes", "add five more minutes to the pizza"], "at 3:20"),
        (["set a timer for the pizza 15 minutes", "how long has the pizza got"], "Minutes left: 15"),
        (["the doctor said change my night Eliquis to 9 oclock instead of 8"], "morning and at 9 at night"),
        (
            ["remind me tomorrow", "to ask Anna about the bus", "i dont know like 3"],
            "3 in the afternoon: ask Anna about the bus",
        ),
        (
            ["I take zoloft at 9 pm", "yes", "move the zoloft to 10 just for tomorrow"],
            "once, tomorrow at 10 at night",
        ),
        (["I take ramipril at teatime", "five"], "every day at 5 in the evening"),
        (["i have to take my inhaler at 8 and 8"], "every day at 8 in the morning and at 8 in the evening"),
        (
            ["I take ramipril at seven", "oh and my eye drops morning and night, nine and nine", "7 pm"],
            "drops: every day at 9",
        ),
        (["check on me at 4 every day", "yes", "and at 9 pm too"], "4 in the afternoon and 9 at night"),
        (["dont check on me tomorrow please"], "paused on Tuesday"),
        (["cancel the Eliquis reminder on weekends"], "every Monday to Friday"),
        (["would I be all right to take a couple of ibuprofen"], "dangerous with a blood thinner"),
        (["when's my next tablet due"], "at 8 in the evening: Eliquis"),
        (["what's the Eliquis for again"], "for my heart"),
        (["can you check on me in the evenings too about seven"], "9 in the morning and 7 in the evening"),
        (["don't check on me Saturday and Sunday, I'm at Mair's"], "paused from Saturday"),
        (["you can quit checking on me Sundays I'm at chapel"], "Friday and Saturday: 9 in the morning"),
        (["if I'm not back by 11 tonight tell Anna", "yes", "can we make that midnight"], "make it midnight"),
    ],
)
def test_a_request_is_heard_whole(listed, turns, expected):
    assert expected in talk(listed, *turns)


def test_a_timer_with_no_name_is_called_by_its_length(device):
    device.say("set a timer for 12 minutes please")
    assert prompt(device, minutes=12).endswith("Time is up: 12 minute timer.")


def test_a_greeting_mentions_the_dose_that_waits(listed):
    prompt(listed, hours=5)
    assert "haven't noted your Eliquis as taken" in talk(listed, "hello love")


def test_finding_the_box_is_not_taking_the_dose(listed):
    prompt(listed, hours=5)
    listed.say("oh there we are, found them")
    assert states(listed.home) == ["waiting"]


def test_running_out_is_noted_and_a_refill_reminder_is_offered(listed):
    prompt(listed, hours=5)
    speech = talk(listed, "the bottle's empty I thought I had one more, I'll have to pick up the refill")
    assert speech.startswith("Not noted as taken: Eliquis")
    assert "order more Eliquis" in talk(listed, "yes")


@pytest.mark.parametrize("words", ["no I told you I'm out of them", "yes I've had it now"])
def test_words_about_an_earlier_dose_do_not_answer_a_later_errand(listed, words):
    listed.home.device.agree("set_reminder", what="lock the shed", when="today at 10 pm")
    prompt(listed, hours=5)
    prompt(listed, minutes=30)
    assert "shed" in prompt(listed, minutes=90)
    speech = talk(listed, words)
    assert ("Eliquis" in speech, "shed" in speech, "taken" in states(listed.home)) == (True, False, False)


def test_a_finished_errand_leaves_the_dose_to_be_answered(listed):
    listed.home.device.agree("set_reminder", what="lock the shed", when="today at 8:10 pm")
    prompt(listed, hours=5)
    prompt(listed, minutes=10)
    listed.home.device.call("manage_reminders", action="done")
    talk(listed, "and I've swallowed that as well")
    assert states(listed.home) == ["taken"]


def test_a_check_in_that_was_not_needed_is_explained(device):
    device.home.world.advance(hours=17)
    device.say("good morning")
    device.home.world.advance(minutes=90)
    assert "I didn't ask at 9 in the morning" in talk(device, "weren't you meant to check on me at nine")
