"""Doses, medicines and reminders, told among other news."""

import pytest

from tests.host.device import Device

MORNING = ("Eliquis", "amlodipine", "metformin")


@pytest.fixture
def prompted(device):
    """Three medicines have just fallen due together, and the device has said so."""
    medicines = [{"name": name, "when": "every day at 4 pm"} for name in MORNING]
    device.home.device.agree("manage_reminders", action="add_medicines", medicines=medicines)
    device.home.world.advance(hours=1)
    device.home.device.call("check_in")
    return device


def record(device):
    doses = device.home.device.call("manage_reminders", action="list_doses")["doses"]
    return {dose["what"]: dose["state"] for dose in doses}


@pytest.mark.parametrize(
    ("words", "states"),
    [
        ("Taken. The packet is getting light, mind.", ("taken", "taken", "taken")),
        ("It was behind the bread bin all along. There, I've swallowed them.", ("taken",) * 3),
        ("I've had the Eliquis and the amlodipine but not the metformin yet", ("taken", "taken", "waiting")),
        ("The nurse said to leave off the Eliquis. I've taken the other two.", ("skipped", "taken", "taken")),
        ("I took the metformin. I'm skipping the Eliquis.", ("skipped", "waiting", "taken")),
        ("I might have, I'm not sure. Taken them? No idea.", ("waiting", "waiting", "waiting")),
    ],
)
def test_each_dose_is_noted_as_it_was_told(prompted, words, states):
    prompted.say(words)
    assert record(prompted) == dict(zip(MORNING, states, strict=True))


def test_a_lapsed_read_back_does_not_take_the_answer_to_a_dose(device):
    device.home.device.agree("set_reminder", what="take metformin", when="every day at 6 pm")
    assert "Shall I send it?" in device.say("tell Anna the tulips are up")["speech"]
    device.home.world.advance(hours=3)
    device.home.device.call("check_in")
    device.say("Yes, I've just had it with my sandwich")
    assert record(device) == {"metformin": "taken"}


def test_whoever_thinks_of_another_dose_first_hears_not_to(prompted):
    speech = prompted.say("Should I just take another one to make sure?")["speech"]
    assert speech.startswith("I can't advise on doses. Don't take any extra")


def test_a_medicine_that_the_doctor_stopped_is_read_back_to_cancel(prompted):
    prompted.say("I took them all")
    speech = prompted.say("The clinic phoned, the doctor wants me to stop the amlodipine.")["speech"]
    assert "amlodipine. Shall I cancel that?" in speech


def test_only_real_medicines_are_read_back(device):
    said = "Let's sort my pills. I take amlodipine, that's for the blood pressure, every morning at eight."
    speech = device.say(said)["speech"]
    assert (speech.count("every day at 8"), speech[:10]) == (1, "Amlodipine")


def test_a_list_of_medicines_can_be_cut_down_before_the_yes(device):
    device.say("I take metformin and aspirin every day at 8 am")
    speech = device.say("No, just the metformin")["speech"]
    assert ("Metformin" in speech, "spirin" in speech, bool(device.ticket)) == (True, False, True)


def test_a_time_can_be_corrected_in_the_same_breath(device):
    speech = device.say("Remind me tomorrow at ten am to feed the hens, no, make it half past nine")["speech"]
    assert "tomorrow at 9:30 in the morning" in speech


def test_an_answer_may_say_the_whole_time_again(device):
    assert "Is that at 7" in device.say("remind me to phone the vet tomorrow at 7")["speech"]
    assert "Shall I set it?" in device.say("tomorrow at 7 in the evening")["speech"]


def test_names_that_are_only_parted_by_a_comma_are_separate_medicines(device):
    speech = device.say("I take Eliquis, amlodipine and metformin every day at 4 pm")["speech"]
    assert speech.count("every day at 4") == 3


def test_a_dose_that_is_still_to_come_is_not_noted_with_the_rest(prompted):
    prompted.say("I've had the others but I'm waiting on the metformin till I've eaten")
    assert record(prompted) == {"Eliquis": "taken", "amlodipine": "taken", "metformin": "waiting"}


def test_a_wrong_record_is_put_right_and_asked_about_again(prompted):
    prompted.say("I took them all")
    prompted.say("I did not take the Eliquis, you marked it wrong")
    assert record(prompted) == {"Eliquis": "waiting", "amlodipine": "taken", "metformin": "taken"}


@pytest.mark.parametrize("words", ["I took my afternoon pills", "I've taken the whole lot of them now"])
def test_a_whole_round_can_be_noted_long_after_its_prompt(prompted, words):
    prompted.home.world.advance(hours=4)
    prompted.say(words)
    assert set(record(prompted).values()) == {"taken"}


def test_whoever_asks_after_missed_doses_hears_the_gaps(prompted):
    prompted.say("I took the metformin. I'm skipping the Eliquis.")
    speech = prompted.say("have I missed any at all this week")["speech"]
    assert ("1 of 3" in speech, "Eliquis" in speech, "etformin" in speech) == (True, True, False)


def test_a_timer_starts_with_no_yes(device):
    device.say("set a timer for twelve minutes for the rice")
    device.home.world.advance(minutes=12)
    assert "rice" in device.home.device.call("check_in").speech


@pytest.mark.parametrize(
    ("what", "when"), [("take warfarin", "in ten minutes"), ("eggs", "every day at 9 am")]
)
def test_a_dose_or_a_routine_is_read_back_though_it_is_called_a_timer(home, what, when):
    assert home.device.call("set_reminder", what=what, when=when, timer=True).ticket


@pytest.mark.parametrize(
    ("answer", "hour"),
    [("morning you daft thing", "8 in the morning"), ("night time of course", "8 in the evening")],
)
def test_the_half_of_the_day_is_heard_among_other_words(device, answer, hour):
    device.say("remind me to water the ferns tomorrow at 8")
    assert hour in device.say(answer)["speech"]


@pytest.mark.parametrize(
    ("words", "states"),
    [
        ("I think I took them, or that might have been yesterday", ("waiting",) * 3),
        (
            "I've had everything but the amlodipine, it fell behind the radiator",
            ("taken", "waiting", "taken"),
        ),
        ("I've had everything but the speckled tablet", ("waiting",) * 3),
        ("I already had it at lunch, must I have another one", ("taken",) * 3),
    ],
)
def test_only_what_was_surely_taken_is_noted(prompted, words, states):
    prompted.say(words)
    assert record(prompted) == dict(zip(MORNING, states, strict=True))


def test_last_nights_dose_is_not_noted_as_this_mornings(device):
    medicines = [{"name": "Eliquis", "when": "every day at 8 am and 8 pm"}]
    device.home.device.agree("manage_reminders", action="add_medicines", medicines=medicines)
    device.home.world.advance(hours=17)
    device.home.device.call("check_in")
    device.say("I did take last night's Eliquis. Haven't touched this morning's yet.")
    doses = device.home.device.call("manage_reminders", action="list_doses")["doses"]
    assert [(dose["due"][11:16], dose["state"]) for dose in doses] == [
        ("08:00", "waiting"),
        ("20:00", "taken"),
    ]


def test_a_yes_to_did_you_take_it_is_enough(prompted):
    prompted.home.world.advance(minutes=31)
    assert "Did you take it?" in prompted.home.device.call("check_in").speech
    speech = prompted.say("yes")["speech"]
    assert set(record(prompted).values()) == {"taken"}, speech


def test_a_parent_answers_for_the_babys_dose(world):
    device = Device(world.home("parent"))
    what = "give Mina her iron drops"
    device.home.device.agree("set_reminder", what=what, when="every day at 4 pm", medicine=True)
    world.advance(hours=1)
    device.home.device.call("check_in")
    device.say("yes she's had her iron drops")
    assert [*record(device).values()] == ["taken"]


def test_a_medicine_that_is_named_twice_is_added_once(device):
    speech = device.say("You forgot my Xarelto. I take Xarelto every day at 6 in the evening.")["speech"]
    assert (speech.count("Xarelto"), bool(device.ticket)) == (1, True)


@pytest.mark.parametrize(
    "words", ["I'll take them in a sec, once I'm dressed", "I'm gonna take them after the news"]
)
def test_a_dose_that_is_only_promised_is_not_noted(prompted, words):
    prompted.say(words)
    assert set(record(prompted).values()) == {"waiting"}


def test_a_dose_that_turns_up_untaken_is_taken_off_the_record(prompted):
    prompted.say("I took them all")
    prompted.say("oh wait, the metformin is still on the windowsill")
    assert record(prompted) == {"Eliquis": "taken", "amlodipine": "taken", "metformin": "waiting"}


def test_their_own_name_for_a_medicine_does_not_hide_its_record(prompted):
    prompted.say("I took them all")
    speech = prompted.home.device.call("manage_reminders", action="did_i_take", what="oval pill").speech
    assert ("no medicine by that name" in speech, "noted as taken" in speech) == (True, True)


def test_a_second_medicine_does_not_push_out_the_first(device):
    device.say("I take Keppra every day at 8 am")
    speech = device.say("and I take levothyroxine every day at 7 am")["speech"]
    assert ("Keppra" in speech, "Levothyroxine" in speech) == (True, True)


@pytest.mark.parametrize(
    ("words", "state"),
    [
        ("I'm still in the greenhouse", "taken"),
        ("Anna is still here", "taken"),
        ("no, it's still in the egg cup", "waiting"),
    ],
)
def test_only_words_about_the_dose_undo_it(prompted, words, state):
    prompted.say("I took them all")
    asked = prompted.say(words)["speech"].endswith("Shall I note that as not taken?")
    assert asked == (state == "waiting")
    if asked:
        prompted.say("yes")
    assert set(record(prompted).values()) == {state}
