"""Products and doses as people speak of them, through the device."""

import pytest

from tests.host.device import Device, facts
from tests.support.misses import missed


def names(home):
    return [item["name"] for item in home.device.call("get_safety_plan", view="items")["items"]]


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("there's also a crib, the kind where the side slides down", ["drop-side crib"]),
        ("no, it's one crib. a drop-side crib. is it safe?", ["drop-side crib"]),
        missed("are crib bumpers ok? got some cute padded ones from my cousin", ["cute padded crib bumpers"]),
        ("is my Graco pack and play recalled", ["pack and play"]),
        (
            "there's a Boppy newborn lounger too and a Graco car seat from like 2016",
            ["car seat", "newborn lounger"],
        ),
    ],
)
def test_one_description_is_one_item(world, words, kept):
    home = world.home("parent")
    Device(home).say(words)
    assert sorted(names(home)) == kept


def test_a_clear_task_is_ticked_off_while_an_unclear_one_is_asked_about(world):
    device = Device(world.home("parent"))
    device.home.device.call("update_home", stage="sitting", add=["dresser"])
    turn = device.say("We did the blinds, and Leo anchored the dresser")
    if "tick that off" in turn["speech"]:
        turn = device.say("yes")
    assert len(facts(turn).get("done", ())) == 1, (turn["calls"][-1]["arguments"], turn["speech"])
    assert "Anchor the dresser" in turn["speech"]
    assert "do you mean" in turn["speech"]


def test_a_dose_told_in_passing_is_recorded_once(device):
    turn = device.say("I've just had my Eliquis with my toast, that's the blood thinner")
    speech = device.say("yes")["speech"] if "?" in turn["speech"] else turn["speech"]
    assert speech.count("Noted as taken") == 1
    assert "Eliquis" in speech


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("did you set the vitamin thing?", "isn't set yet"),
        ("remind me in like half an hour to check the oven", "3:30"),
        ("is it all right to have a couple of Advil with the Eliquis?", "dangerous with a blood thinner"),
        ("I missed my pill last night, should I take two", "Never take a double dose"),
    ],
)
def test_everyday_words_about_reminders_and_doses(device, words, says):
    assert says in device.say(words)["speech"]


def test_a_model_in_the_same_sentence_is_not_asked_for_again(world):
    turn = Device(world.home("parent")).say("a Larkwood baby swing from a neighbor, the model is LW-4471")
    assert (facts(turn)["item"]["model"], facts(turn)["needs"]) == ("LW-4471", None)


@pytest.mark.parametrize("words", ["Is there a recall on Similac formula", "is my Tylenol recalled"])
def test_a_question_about_formula_or_a_medicine_is_sent_to_the_fda(world, words):
    assert "fda.gov" in Device(world.home("parent")).say(words)["speech"]
