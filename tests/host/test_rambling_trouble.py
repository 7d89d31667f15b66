"""Trouble, messages and other requests, told among other news."""

import pytest

from tests.host.device import Device, facts
from tests.support.incidents import alerted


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
