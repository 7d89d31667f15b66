"""Memory, small talk, practice and safety questions, in words that run on."""

import pytest

from tests.host.device import Device, facts


def heard(device, *turns):
    return [device.say(words)["speech"] for words in turns][-1]


def test_a_memory_is_found_though_the_question_runs_on(device):
    for told in (
        "remember the key for the garage is in the green vase",
        "remember the gardener charges fifteen pounds",
        "make a note that the stopcock is behind the dryer",
        "I keep the stamps in the biscuit tin you know",
    ):
        device.say(told)
    for question, answer in [
        ("where did I say I'd put the garage key, the man's here about the roof", "green vase"),
        ("how much is the gardener I need to go to the bank", "fifteen"),
        ("where's that stopcock the plumber's asking", '"the stopcock is behind the dryer"'),
        ("where's the garage key David's locked out", "green vase"),
        ("I can't find the stamps anywhere", "biscuit tin"),
        ("where's the key for the caravan", "don't remember"),
    ]:
        assert answer in heard(device, question)


def test_a_correction_changes_one_part_of_the_memory_in_hand(device):
    assert "bins go out on Wednesday" in heard(
        device, "remember the bins go out on Tuesday", "sorry I meant Wednesday"
    )
    device.say("I've put my passport in the bureau under the photo albums")
    heard(device, "where on earth is my passport", "no I've moved it it's in the bedside drawer now")
    assert "passport: in the bedside drawer." in heard(device, "where did I put my passport")


def test_a_correction_about_something_else_loses_no_memory(world, device):
    device.say("remember the milkman comes on Fridays")
    world.advance(seconds=20)
    device.say("the blackbird is singing away out there")
    device.say("no I've moved it it's in the bedside drawer now")
    assert "comes on Fridays" in heard(device, "when does the milkman come")


def test_news_in_a_greeting_is_answered_and_kept(device):
    speech = heard(device, "morning love my grandson Arjun has a cricket match on Saturday")
    assert "cricket match" in speech and "Nothing is waiting" not in speech


def test_its_only_me_is_a_greeting_and_no_loneliness(device):
    assert "lonely" not in heard(device, "hello pet it's only me I've had the window man here all morning")


def test_a_fond_memory_is_not_taken_for_low_spirits(device):
    words = "I taught the juniors for thirty four years and I still wake up thinking I've got yard duty"
    assert "sorry" not in heard(device, words)


def test_a_question_about_its_tastes_is_turned_back_kindly(device):
    assert heard(device, "do you like hedgehogs").endswith("What about you?")


@pytest.mark.parametrize(
    ("kind", "words", "answer"),
    [
        (
            "elder",
            "theres half a chicken pie been in the fridge since Saturday do you think its still all right",
            "kitchen.leftovers",
        ),
        ("elder", "these eggs are a week past the date would they be all right", None),
        ("independent", "theres some chicken from last tuesday in the fridge is that still ok to eat", None),
        (
            "parent",
            "we're driving up on Saturday, she can keep her snowsuit on in the car seat right",
            "car.coat",
        ),
        (
            "parent",
            "Leo's mom put a bit of honey on her pacifier last week, that's bad right",
            "feeding.honey",
        ),
    ],
)
def test_a_safety_question_told_as_news_gets_its_answer_or_who_would_know(world, kind, words, answer):
    assert facts(Device(world.home(kind)).say(words))["answer"] == answer


def test_a_text_is_asked_for_before_it_is_judged(device):
    assert "Read it out" in heard(device, "this has just come through on my mobile have a look at it for me")


@pytest.mark.parametrize(
    "words",
    [
        "That'll do for today, thank you dear.",
        "could we stop now",
        "oh that's the kettle I'll have to leave it there",
    ],
)
def test_a_practice_can_be_ended_in_passing(device, words):
    assert "Practice is over" in heard(device, "can we do one of those practice scam calls", words)


def test_another_countrys_emergency_number_leads_to_the_change(device):
    assert "moved to" in heard(device, "you keep saying 911 but it's 999 here")
    assert "I'll say to call 999" in heard(device, "you said 911 but I'm in Wales love it's 999")
    device.say("no")
    device.say("my cousin in Wales paid 999 for her sofa")
    assert not device.ticket


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("I'm stopping at Jean's till Sunday, she's had her cataract done", True),
        ("I'll be in Tenby with the choir till the weekend", True),
        ("I'm seeing Jean on Sunday", False),
        ("Anna's away till Friday", False),
    ],
)
def test_their_own_days_away_get_the_offer_to_pause_check_ins(device, words, offered):
    assert ("Check-ins are paused" in heard(device, words)) == offered


def test_a_home_with_no_baby_gets_no_baby_plan(device):
    assert "Anchor" not in heard(device, "she stood up all by herself")


def test_a_practice_ends_when_they_have_had_enough(device):
    device.say("can we practise a scam")
    assert "Practice is over" in heard(device, "that'll do for the day pet")


def test_a_parent_is_warned_of_unsafe_sleep_that_is_told_as_news(world):
    words = "And she says we all slept on our tummies and we turned out fine."
    assert "back" in heard(Device(world.home("parent")), words)
