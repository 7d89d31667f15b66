"""Doses and medicines over several turns, through the device."""

import pytest

from tests.medicines.test_doses import records, states


@pytest.fixture
def prompted(device):
    """It is Tuesday evening. The prompt has just been given, and two earlier doses had no answer."""
    medicines = [{"name": "Keppra", "when": "8 am and 8 pm"}]
    device.home.device.agree("manage_reminders", action="add_medicines", medicines=medicines)
    device.home.world.advance(hours=29)
    device.home.device.call("check_in")
    return device


def talk(device, *turns):
    return [device.say(words)["speech"] for words in turns][-1]


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        ("yes", "taken"),
        ("yes, with a drop of milk", "taken"),
        ("no I keep telling you I've had it", "taken"),
        ("yes that one, but I haven't taken it yet", "waiting"),
        ("no", "waiting"),
    ],
)
def test_the_answer_to_a_question_about_a_dose_is_read_for_what_it_says(prompted, answer, state):
    assert "Keppra, due at 8 in the evening? Have you" in talk(prompted, "I took the oblong tablet")
    prompted.say(answer)
    assert states(prompted.home) == ["unanswered", "unanswered", state]


@pytest.mark.parametrize(
    ("words", "noted"),
    [
        ("I took this morning's at work but I haven't had tonight's yet", ["unanswered", "taken", "waiting"]),
        ("I've taken it, but I missed last night's", ["skipped", "unanswered", "taken"]),
        ("I took all my pills at Jo's, yesterday and this morning too", ["taken", "taken", "waiting"]),
        ("Maya brought my thyroid tablets and I took my seizure pill", ["unanswered", "unanswered", "taken"]),
    ],
)
def test_each_dose_of_a_turn_gets_its_own_answer(prompted, words, noted):
    prompted.say(words)
    assert states(prompted.home) == noted


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("yes had it, should I take two as I missed the last one", "I can't advise"),
        ("the dog's barking, took it, text Anna to bring stamps", "Shall I send it?"),
        ("Took it. Text Zebedee that I need stamps.", "I don't have that contact"),
        ("took it and remind me to ring the vet tomorrow at 9 am", "ring the vet. Shall I set it?"),
    ],
)
def test_a_dose_is_noted_though_something_else_is_asked(prompted, words, says):
    assert (says in talk(prompted, words), states(prompted.home)[-1]) == (True, "taken")


def test_running_out_can_be_passed_on_to_a_contact(prompted):
    speech = talk(prompted, "I can't take it, I've run out of them", "yes please")
    assert 'message to Anna: "I have run out of Keppra.' in speech


def test_a_dose_refused_for_its_side_effects_can_still_be_taken(prompted):
    assert "before you stop it" in talk(prompted, "I'm skipping it, it makes me so groggy")
    assert states(prompted.home)[-1] == "skipped"
    prompted.say("all right, I took the Keppra after all")
    assert states(prompted.home)[-1] == "taken"


def test_a_medicine_that_is_being_left_is_never_noted_as_taken(device):
    medicines = [{"name": name, "when": "4 pm"} for name in ("bisoprolol", "furosemide")]
    device.home.device.agree("manage_reminders", action="add_medicines", medicines=medicines)
    device.home.world.advance(hours=1)
    device.home.device.call("check_in")
    talk(device, "I've had the heart one but I'm leaving the water tablet till I'm back from town", "yes")
    assert [dose.what for dose in records(device.home) if dose.state == "taken"] == ["bisoprolol"]


def test_words_about_the_mornings_dose_do_not_answer_the_evenings(prompted):
    prompted.say("i took my morning one already do you mean the night one")
    assert states(prompted.home)[-1] == "waiting"


def test_a_medicine_that_waits_for_its_time_is_not_lost_to_the_next(device):
    speech = talk(device, "I take omeprazole", "hang on I also take simvastatin at ten at night", "at 7 am")
    assert "Omeprazole: every day at 7 in the morning. Simvastatin: every day at 10 at night." in speech


def test_a_new_time_for_a_medicine_that_was_read_back_is_still_daily(device):
    speech = talk(device, "I take simvastatin at ten at night", "no make it nine at night")
    assert "every day at 9 at night" in speech


def test_medicines_that_share_a_unit_or_an_ending_are_both_kept(device):
    speech = talk(
        device, "I take simvastatin 20 milligrams at 9 pm", "and I take nystatin 5 milligrams at 8 am"
    )
    assert ("Simvastatin 20" in speech, "Nystatin 5" in speech) == (True, True)


def test_a_day_with_two_open_doses_is_asked_about(prompted):
    prompted.home.world.advance(hours=18)
    assert talk(prompted, "I took the Keppra yesterday").startswith("Which one")
    prompted.say("both")
    assert states(prompted.home) == ["unanswered", "taken", "taken", "unanswered"]


def test_another_doses_day_does_not_cloud_the_one_that_is_due(prompted):
    prompted.say("took the Keppra. I didn't take the Keppra last night though")
    assert states(prompted.home) == ["skipped", "unanswered", "taken"]


def test_a_name_can_be_taught(prompted):
    assert "Keppra, also called fit tablet" in talk(prompted, "the fit tablet is the Keppra", "yes")


def test_one_of_a_medicines_times_is_moved(prompted):
    speech = talk(prompted, "change my night Keppra, it's at 9 now instead of 8")
    assert "at 8 in the morning and at 9 at night" in speech


def test_a_strength_and_a_purpose_are_kept_and_can_be_put_right(device):
    speech = talk(device, "I take ramipril, two point five milligrams, every morning at nine")
    assert speech.startswith("Ramipril 2.5 milligrams:")
    speech = talk(device, "yes but it's for blood pressure and it's ten milligrams")
    assert speech.startswith("Ramipril 10 milligrams, for blood pressure:")


def test_a_comma_before_a_strength_is_no_part_of_the_name(device):
    assert talk(device, "there's my Eliquis, 5 milligrams, every day at 8 am").startswith(
        "Eliquis 5 milligrams:"
    )


def test_a_medicine_that_is_named_twice_keeps_its_strength_and_one_entry(device):
    speech = talk(device, "you missed my ramipril, I take ramipril 5 milligrams every morning at nine")
    assert (speech.count("amipril"), "5 milligrams" in speech) == (1, True)


def test_a_medicine_that_got_no_yes_is_named(device):
    assert "haven't added Xarelto" in talk(
        device, "I take Xarelto every day at 6 pm", "tell Anna the roses are out"
    )


@pytest.mark.parametrize(
    ("when", "late"),
    [("at 9 am", "yes I do want that reminder"), ("at nine", "the ferns, that's in the morning")],
)
def test_a_dropped_reminder_is_offered_again(device, when, late):
    talk(device, f"remind me to water the ferns on Thursday {when}", "tell Anna the roses are out", "yes")
    assert "9 in the morning: water the ferns. Shall I set it?" in talk(device, late)


def test_prompts_go_on_until_the_day_of_leaving(prompted):
    assert "paused from Friday" in talk(prompted, "I'm away from Friday until Sunday")
