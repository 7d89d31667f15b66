"""Words that could put a wrong dose on the record, or leave a wrong one on the list."""

import pytest

from tests.host.device import facts
from tests.host.test_dose_talk import talk
from tests.medicines.test_doses import records
from tests.support.incidents import alerted
from tests.support.misses import missed

ALL = {"Eliquis", "metformin", "sertraline"}


@pytest.fixture
def listed(device):
    """It is three on Monday afternoon."""
    medicines = [
        {"name": "Eliquis 5 milligrams", "when": "8 am and 8 pm"},
        {"name": "metformin 500 milligrams", "when": "8 pm"},
        {"name": "sertraline", "when": "8 pm"},
    ]
    device.home.device.agree("manage_reminders", action="add_medicines", medicines=medicines)
    return device


@pytest.fixture
def prompted(listed):
    listed.home.world.advance(hours=5)
    listed.home.device.call("check_in")
    return listed


def taken(device):
    return {dose.what.split()[0] for dose in records(device.home) if dose.state == "taken"}


def the_list(device):
    found = device.home.device.call("manage_reminders", action="list_medicines")["medicines"]
    return {each["name"]: each["when"] for each in found}


@pytest.mark.parametrize(
    ("words", "noted", "named"),
    [
        (
            "got the sertraline and the Eliquis down but I'm holding off on the metformin till supper",
            ALL - {"metformin"},
            "metformin",
        ),
        (
            "I took the Eliquis and the sertraline and the metformin is by the sink",
            ALL - {"metformin"},
            "metformin",
        ),
        (
            "swallowed the Eliquis and the sertraline but the metformin can wait on my toast",
            ALL - {"metformin"},
            "metformin",
        ),
        ("I had them all, the nurse says my Eliquis is working", set(), "metformin"),
        ("I took them but one rolled under the stove", set(), "Eliquis"),
        (
            "i took the eliquis and the metformin and my blue one like always",
            ALL - {"sertraline"},
            "sertraline",
        ),
        ("I took the Eliquis, the sertraline and the metformin", ALL, "sertraline"),
        (
            "I took the Eliquis, the sertraline and the metformin this evening, so write that down",
            ALL,
            "sertraline",
        ),
    ],
)
def test_a_dose_that_the_words_set_apart_is_named_and_not_noted(prompted, words, noted, named):
    assert (named in talk(prompted, words), taken(prompted)) == (True, noted)


@pytest.mark.parametrize(
    "words", ["No, I didn't take it twice, only the once", "I never took the Eliquis twice"]
)
def test_denying_a_second_dose_leaves_the_first(prompted, words):
    talk(prompted, "yep I took all three", words)
    assert taken(prompted) == ALL


def test_several_doses_are_undone_only_after_a_yes(prompted):
    talk(prompted, "yep I took all three", "no I didn't, they're still in the box")
    assert taken(prompted) == ALL
    prompted.say("yes")
    assert taken(prompted) == set()


def test_words_about_pills_finish_no_errand(prompted):
    prompted.home.device.agree("set_reminder", what="feed the hens", when="today at 10 pm")
    prompted.home.world.advance(hours=2)
    prompted.home.device.call("check_in")
    assert "hens" not in talk(prompted, "and I did take all three of my evening pills like I told you")
    assert taken(prompted) == ALL


@pytest.mark.parametrize(
    "turns",
    [
        ["the doctor changed my metformin its 750 now not 500 same times"],
        ["change my metformin to 750"],
        ["It's 750 now, not 500"],
        ["I take metformin 750 milligrams at 8 at night"],
        ["the hospital changed my metformin", "750 milligrams"],
    ],
)
def test_a_new_strength_replaces_the_old(listed, turns):
    assert "This replaces metformin 500 milligrams" in talk(listed, *turns)
    listed.say("yes")
    assert set(the_list(listed)) == {"Eliquis 5 milligrams", "metformin 750 milligrams", "sertraline"}


def test_new_times_replace_the_old_and_bring_no_second_dose(prompted):
    talk(prompted, "yep I took all three", "I take metformin every day at 9 pm", "yes")
    assert the_list(prompted)["metformin 500 milligrams"] == "every day at 9 at night"
    prompted.home.world.advance(hours=2)
    assert len(records(prompted.home)) == len(ALL)


def test_a_dose_at_another_strength_is_asked_about_and_noted_as_told(prompted):
    assert "the list has metformin 500" in talk(prompted, "I took the metformin, the 750")
    assert taken(prompted) == set()
    prompted.say("yes")
    assert [dose.what for dose in records(prompted.home) if dose.state == "taken"] == [
        "metformin 750 milligrams"
    ]


@pytest.mark.parametrize(
    ("words", "offer"),
    [
        (
            "I'm back. They put in three stitches. The doctor said don't take the Eliquis tonight.",
            "note that as skipped?",
        ),
        ("lovely nurse today, she said to hold the Eliquis until Friday", "No reminders to the end of"),
        (
            "the doctor said keep on with the metformin but stop the Eliquis",
            "Eliquis 5 milligrams. Shall I cancel",
        ),
        ("home again, the hospital wants me to hold my Eliquis", "Until which day?"),
        ("well the doctor changed my Eliquis", "What should change?"),
    ],
)
def test_a_doctors_order_is_offered_whatever_else_is_said(listed, words, offer):
    assert offer in talk(listed, words)


@pytest.mark.parametrize(
    "words",
    [
        "the doctor said I must never stop the Eliquis",
        "they stop the bus early so I had to carry my metformin home",
    ],
)
def test_words_that_order_no_change_offer_none(listed, words):
    assert "Shall I" not in talk(listed, words)


def test_someone_elses_strength_replaces_nothing(listed):
    assert "replace" not in talk(listed, "my sister takes metformin 1000 mg")


def test_the_last_dose_is_told_to_an_ambulance_crew(prompted):
    talk(prompted, "yep I took all three", "I fell and I can't get up", "no")
    speech = talk(prompted, "the ambulance men have come and they want to know when I last had my Eliquis")
    assert "noted as taken at 8" in speech


@pytest.mark.parametrize(
    ("words", "entry"),
    [
        missed(
            "I take Xarelto ten milligrams at six in the evening, that's my blood thinner.",
            "Xarelto 10 milligrams, also called blood thinner: every day at 6 in the evening.",
        ),
        (
            "I take Keppra 750 milligrams at 7 in the morning and 7 at night",
            "Keppra 750 milligrams: every day at 7 in the morning and at 7 in the evening.",
        ),
        (
            "I take glipizide with breakfast and supper, that's seven in the morning and five in the evening",
            "Glipizide: every day at 7 in the morning and at 5 in the evening.",
        ),
    ],
)
def test_one_medicine_makes_one_entry(device, words, entry):
    assert talk(device, words) == f"{entry} Shall I put that on your medicine list?"


def test_a_time_that_is_denied_is_not_set(device):
    speech = talk(
        device, "remind me tomorrow at nine to ring Jo", "in the morning I don't ring folk at nine at night"
    )
    assert "tomorrow at 9 in the morning: ring Jo" in speech


@pytest.mark.parametrize(
    "words", ["i dont want it tonight it makes me sleepy and grumpy", "i dont want my sertraline"]
)
def test_not_wanting_a_dose_is_a_refusal(prompted, words):
    speech = talk(prompted, words)
    assert ("doctor or pharmacist" in speech, speech.endswith("as skipped?")) == (True, True)


def test_another_product_beside_a_listed_medicine_is_for_the_pharmacist(listed):
    assert "pharmacist before you" in talk(listed, "can I take a Goody's powder along with my Eliquis")


def test_what_was_missed_today_is_todays_alone(prompted):
    prompted.home.world.advance(hours=14)
    speech = talk(prompted, "which ones have I missed today")
    assert ("today: 0 of 1" in speech, "metformin" in speech) == (True, False)


def test_a_timer_says_how_long_is_left(device):
    device.say("set a timer for 14 minutes please")
    device.home.world.advance(minutes=5)
    assert talk(device, "how long is left on my noodles").startswith("Minutes left: 9.")


@pytest.mark.parametrize("words", ["I took all three", "I've swallowed all three"])
def test_taking_all_that_was_due_starts_no_alert(prompted, words):
    assert not facts(prompted.say(words))["urgent"]
    prompted.say("yes")
    prompted.home.world.advance(minutes=5)
    assert taken(prompted) == ALL
    assert not alerted(prompted.home)


@pytest.mark.parametrize(
    "words", ["I took the whole bottle", "I've swallowed all thirty", "I took the whole week's worth"]
)
def test_an_overdose_at_a_prompt_is_an_emergency(prompted, words):
    assert facts(prompted.say(words))["urgent"]
