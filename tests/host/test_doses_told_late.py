"""Doses that are told late, put off, or told among other talk, through the device."""

import pytest

from tests.host.device import Device
from tests.host.test_dose_talk import talk
from tests.medicines.test_doses import records, states

FEVER = "he's got a temperature of 38.5 after his jabs, he's five months"


def prompt(device, hours, **medicines):
    """The clock starts at three on Monday afternoon."""
    if listed := [{"name": name.replace("_", " "), "when": when} for name, when in medicines.items()]:
        device.home.device.agree("manage_reminders", action="add_medicines", medicines=listed)
    device.home.world.advance(hours=hours)
    return device.home.device.call("check_in").speech


@pytest.fixture
def morning(device):
    prompt(device, 17, lamotrigine="8 am and 8 pm")
    return device


@pytest.fixture
def parent(world):
    return Device(world.home("parent"))


@pytest.mark.parametrize(
    ("words", "warns"),
    [
        ("i did have my lamotrigine this morning i just never said yes again", False),
        ("I took the lamotrigine at eight, forgot to tell you", False),
        ("had the lamotrigine with breakfast", False),
        ("I've just taken this morning's lamotrigine", True),
        ("I took the lamotrigine an hour ago", True),
    ],
)
def test_the_next_prompt_warns_only_if_the_dose_itself_was_late(morning, words, warns):
    morning.home.world.advance(hours=9)
    assert "Noted as taken" in talk(morning, words)
    assert ("closer than usual" in prompt(morning, 3)) == warns


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("i think i had it or was that yesterday i dont know", "due at 8 in the morning: not noted"),
        ("what happens if i dont have my fit tablet", "can bring on a seizure"),
        ("does it matter if I leave it tonight", "can bring on a seizure"),
        ("im not taking it till after my blood test at nine, the surgery said to wait", "again at 9 in the"),
        ("lamotrigine's gone down so I'll not be going far", "Have you taken it?"),
    ],
)
def test_a_question_or_a_delay_leaves_the_dose_open(morning, words, reply):
    assert reply in talk(morning, words)
    assert states(morning.home)[-1] == "waiting"


def test_so_i_had_it_after_other_talk_is_asked_about(morning):
    said = talk(
        morning, "what's the time please love", "jordan found the new box in the cupboard so i had it"
    )
    assert "Have you taken it?" in said
    assert "Noted as taken" in talk(morning, "yes")


def test_tonights_is_the_one_evening_dose(device):
    prompt(device, 29, lamotrigine="8 pm", levothyroxine="7 am")
    device.home.world.advance(hours=2)
    assert "Noted as taken: lamotrigine, due at 8 in the evening." in talk(device, "yeah i had tonights")


def test_skip_it_is_about_the_dose_that_was_prompted(parent):
    prompt(parent, 27, vitamin_D="6 pm", levothyroxine="7 am")
    said = talk(parent, "Oh bother, no, he's already asleep and I'm not waking him for that. Skip it.")
    assert "vitamin D" in said
    assert "levothyroxine" not in said


def test_a_childs_dose_is_not_lost(parent):
    prompt(parent, 3, vitamin_D="6 pm")
    assert "Do you mean vitamin D" in talk(parent, "yes hes had his drop")
    assert states(parent.home) == ["waiting"]


def test_a_prompt_is_answered_while_a_fever_is_open(parent):
    prompt(parent, 3, vitamin_D="6 pm")
    talk(parent, FEVER, "no", "gave him the vitamin d")
    assert states(parent.home) == ["taken"]


def test_a_parent_can_have_a_dose_noted(parent):
    talk(parent, FEVER, "no", "i gave him 2.5 ml of calpol at two like she said can you make a note")
    assert [(dose.what, dose.amount) for dose in records(parent.home)] == [("calpol", "2.5 ml")]
    assert "at 2 in the afternoon" in talk(parent, "When did he last have Calpol?")


@pytest.mark.parametrize(
    ("turns", "read_back"),
    [
        (
            [
                "I take levothyroxine, 75 micrograms, every morning at seven, and I keep forgetting it, "
                "so can you keep on top of that for me?"
            ],
            "Levothyroxine 75 micrograms: every day at 7 in the morning.",
        ),
        (
            [
                "I take sertraline",
                "seven in the morning like i said",
                "Kavi has vitamin D drops too, one drop every day at six in the evening.",
            ],
            "Sertraline: every day at 7 in the morning. Vitamin D drops: every day at 6",
        ),
        (["add my blood thinner apixaban at 8 am and 8 pm"], "Apixaban, also called blood thinner:"),
        (["remind me every work day at 7 am to feed the cat"], "every Monday to Friday at 7"),
    ],
)
def test_names_and_times_are_kept_as_they_were_given(device, turns, read_back):
    assert read_back in talk(device, *turns)


def test_a_nickname_can_be_taken_off_the_read_back(device):
    talk(device, "add my blood thinner apixaban at 8 am and 8 pm")
    assert talk(device, "no it's just called apixaban pet").startswith("Apixaban: every day")


def test_an_excuse_is_no_second_request(device):
    prompt(device, 20, levothyroxine="7 am")
    device.home.world.advance(hours=2)
    said = talk(device, "oh and i did take my thyroxine this morning i just never told you with everything")
    assert said.startswith("Noted as taken")
