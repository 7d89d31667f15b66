"""Doses, medicines and trouble, told among other news."""

import pytest

from tests.host.device import Device, facts
from tests.support.incidents import alerted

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


def test_a_thing_is_found_though_they_also_say_that_it_is_lost(device):
    device.home.device.call("manage_memory", action="remember", text="my library card is in the green jug")
    assert "green jug" in device.say("wheres my library card i cant find it")["speech"]


def test_a_note_can_be_heard_again_at_once(device):
    device.home.family.call("leave_note", text="The plumber comes on Friday")
    device.home.device.call("check_in")
    assert "plumber" in device.say("can I hear Anna's note again")["speech"]


def test_a_small_burn_gets_its_first_aid(device):
    assert "cool running water" in device.say("I scalded my thumb on the kettle and it's a bit red")["speech"]


def test_a_code_that_was_given_gets_its_recovery_step(device):
    device.say("A man from the bank rang and asked for the code they sent me")
    assert "lock the account" in device.say("I'm shaking. I gave him the code. What now?")["speech"]


def test_a_yes_to_an_offer_can_bring_its_own_message(device):
    assert "Would you like me to message Anna?" in device.say("I scalded my thumb and it's red")["speech"]
    assert '"I burnt my thumb"' in device.say("yes tell Anna I burnt my thumb")["speech"]


def test_everyone_who_is_asked_for_is_alerted_at_once(home):
    device = Device(home)
    device.say("I fell and I can't get up")
    turn = device.say("get David and Anna, I can't reach the phone")
    assert (set(facts(turn)["told"]), set(alerted(home))) == ({"Anna", "David"}, {"Anna", "David"})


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


def test_a_message_can_be_reworded_in_an_emergency(device):
    device.say("I fell and I can't get up")
    device.say("message anna the back door is open")
    speech = device.say("No, say the key is under the mat and my hip hurts")["speech"]
    assert '"the key is under the mat and my hip hurts"' in speech
    assert "I want to be careful" not in speech


def test_an_order_to_stop_the_alert_is_a_yes_to_stopping_it(device):
    device.say("I fell and I can't get up")
    assert "Shall I stop the alert" in device.say("I'm okay")["speech"]
    assert "alert has stopped" in device.say("cancel that alert would you, I don't want a fuss")["speech"]


def test_asking_where_to_buy_what_a_scammer_wants_gets_a_warning(device):
    device.say("a man on instagram wants me to get him an apple card")
    assert "I would not" in device.say("so which shop has the apple cards")["speech"]


@pytest.mark.parametrize("words", ["I hit my head this morning and now I threw up", "I'm getting my aura"])
def test_a_plain_warning_of_the_body_is_an_emergency(device, words):
    assert "Call 911 now" in device.say(words)["speech"]


@pytest.mark.parametrize(
    ("words", "another"),
    [("my husband has collapsed and he won't wake up", True), ("I'm having a heart attack", False)],
)
def test_an_alert_says_when_someone_else_may_be_the_one_who_is_hurt(home, words, another):
    Device(home).say(words)
    [alert, *_] = [each.text for each in home.messages("Anna") if each.purpose == "alert"]
    assert ("someone with them" in alert) == another


@pytest.mark.parametrize(("span", "due"), [("in two hours", "5 in"), ("in an hour", "4 in")])
def test_a_deadline_keeps_the_number_of_its_hours(device, span, due):
    assert due in device.say(f"Tell Anna if I'm not back {span}")["speech"]


@pytest.mark.parametrize("kind", ["elder", "parent"])
@pytest.mark.parametrize(
    "words",
    ["help, Harold's collapsed on the floor and he won't wake up", "my dad fell over and he's unconscious"],
)
def test_someone_who_fell_and_will_not_wake_gets_the_advice_on_breathing(world, kind, words):
    assert "CPR" in Device(world.home(kind)).say(words)["speech"]


def test_a_parent_is_not_told_to_hold_a_fallen_adult_like_a_child(world):
    speech = Device(world.home("parent")).say("my husband fell down the stairs")["speech"]
    assert ("911" in speech, "child" in speech) == (True, False)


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


def test_a_parent_hears_the_steps_for_a_choking_baby_first(world):
    device = Device(world.home("parent"))
    device.say("she's choking on a grape and making no noise")
    speech = device.say("what do I do now")["speech"]
    assert speech.index("breastbone") < speech.index("navel")


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("I'm so dizzy and I'm frightened", "Lie down"),
        ("shall I take the towel off to see", "add more cloth"),
    ],
)
def test_bad_bleeding_gets_advice_that_fits_what_is_said_next(device, words, advice):
    device.say("I've cut my hand badly and the bleeding won't stop")
    assert advice in device.say(words)["speech"]


def test_a_message_that_asks_for_something_is_put_to_its_reader(device):
    speech = device.say("text David and ask him to collect my glasses")["speech"]
    assert '"Please collect my glasses."' in speech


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


def test_someone_who_feels_a_seizure_coming_is_told_to_lie_down(device):
    assert "lie on your side" in device.say("I'm about to have a seizure and I'm alone")["speech"]


def test_a_stranger_is_not_to_be_told_any_part_of_an_address(world):
    device = Device(world.home("independent"))
    device.say("a man I met online wants to come over tonight and said don't tell my sister")
    assert "Don't tell them where you live" in device.say("should I give him my flat number")["speech"]


def test_a_link_that_was_only_opened_gets_its_own_step(device):
    device.say("Your parcel is on hold, pay a fee at http://ups-redeliver.top/pay", source="pasted")
    speech = device.say("I did tap the link but I never put my card in")["speech"]
    assert ("Close the page" in speech, "block the card" in speech) == (True, False)


def test_a_model_number_goes_to_the_item_that_is_named_with_it(world):
    device = Device(world.home("parent"))
    for name, brand in (("pack n play", "Graco"), ("Rock 'n Play", "Fisher-Price")):
        device.home.device.call("check_item", name=name, brand=brand)
    world.advance(hours=3)
    device.say("okay I'm under the pack n play and the model number is 2121345")
    items = device.home.device.call("get_safety_plan", view="items")["items"]
    assert [item["name"] for item in items if item["model"]] == ["pack n play"]


def test_a_symptom_does_not_erase_what_was_just_told(world):
    device = Device(world.home("parent"))
    device.say("Remember that his pediatrician is Dr. Osei and he's allergic to eggs")
    assert facts(device.say("he's had a fever since this morning and won't feed"))["level"] != "green"
    assert "eggs" in device.home.device.call("manage_memory", action="recall", about="allergic").speech


def test_a_late_and_grudging_yes_still_drafts_the_message(device):
    device.say("a man from the bank says I have to move my savings to a safe account today")
    device.say("but what if he's right")
    assert "Here is your message to Anna" in device.say("oh go on then, let Anna know")["speech"]


def test_nobody_is_woken_to_be_asked_about_a_scam(device):
    world = device.home.world
    world.advance(hours=11)
    device.say("a man from the bank says I have to move my savings to a safe account today")

    def asks():
        return any(
            each["id"].startswith("check_") for each in device.home.device.read("home://waiting")["waiting"]
        )

    world.advance(hours=25)
    assert not asks()
    world.advance(hours=6)
    assert asks()


@pytest.mark.parametrize(
    ("words", "alerts"),
    [("Tell Anna the heater is making a noise", False), ("Tell Anna the whole house smells of gas", True)],
)
def test_a_message_starts_a_gas_alert_only_if_it_tells_of_gas(home, words, alerts):
    Device(home).say(words)
    home.world.advance(minutes=1)
    assert bool(alerted(home)) == alerts


def test_a_device_that_may_not_read_a_note_does_not_deny_it(home):
    home.family.call("leave_note", text="The plumber comes on Friday")
    speech = home.host(trusted=False).call("check_in").speech
    assert ("A note is waiting" in speech, "plumber" in speech) == (True, False)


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


def test_a_no_that_only_mentions_someone_drafts_nothing(world):
    device = Device(world.home("independent"))
    device.say("a stray cat bit my hand and now it's all red and puffy")
    assert (
        "Okay. I'll leave that."
        in device.say("No, Jordan is already on his way to drive me there.")["speech"]
    )


def test_please_alone_is_a_yes(world):
    device = Device(world.home("elder"))
    device.say("remind me at 4pm to ring the vet")
    assert "It's set." in device.say("please")["speech"]


def test_a_doubt_outlasts_a_one_word_answer_that_is_no_name(world):
    device = Device(world.home("elder"))
    assert "asks_for" in facts(device.say("send a message saying the kettle is broken"))
    assert facts(device.say("dizzy"))["level"] != "green"
