"""A parent's own words about products and the plan, through the device."""

import pytest

from hearthside.conversation.planning.products import products_in
from hearthside.home.loading import take_in
from hearthside.language.reading import Reading, grade
from tests.host.device import Device, facts
from tests.recalls.invented import load, record


@pytest.fixture
def parent(world):
    device = Device(world.home("parent"))
    device.home.device.call("update_home", stage="standing")
    return device


def open_tasks(device):
    return {task["id"] for task in device.home.device.call("get_safety_plan")["tasks"]}


def agreeing(device, words):
    """Whether the model is sure enough to skip the question is not the point here."""
    turn = device.say(words)
    return device.say("yes") if turn["speech"].endswith("?") else turn


MALM = {"name": "dresser", "brand": "IKEA", "model": "Malm"}


@pytest.mark.parametrize(
    ("text", "spans", "item"),
    [
        ("got a pack n play, pretty old", {"item": ["pack n play, pretty"]}, {"name": "pack n play"}),
        ("got a pack n play, pretty old", {"item": ["pack n play", "pretty"]}, {"name": "pack n play"}),
        (
            "check the Tansy crib, the bamboo one",
            {"item": ["Tansy crib"], "brand": ["bamboo"]},
            {"name": "Tansy crib"},
        ),
        ("we have a swing thing I think", {"item": ["a swing thing I"]}, {"name": "swing"}),
        (
            "The dresser is an IKEA Malm",
            {"item": ["The dresser is an IKEA Malm"]},
            {"name": "IKEA Malm dresser"},
        ),
        ("The dresser is an IKEA Malm", {"item": ["dresser"], "brand": ["IKEA Malm"]}, MALM),
        ("The dresser is an IKEA Malm", {"item": ["dresser"], "brand": ["IKEA"], "model": ["Malm"]}, MALM),
        (
            "the crib is a Tansy Puffin",
            {"item": ["crib"], "brand": ["Tansy"]},
            {"name": "Puffin crib", "brand": "Tansy"},
        ),
    ],
)
def test_a_name_is_whole_and_alone_wherever_the_spans_fall(text, spans, item):
    places = {kind: [text.index(each) for each in said] for kind, said in spans.items()}
    assert products_in(Reading(text, "none", grade("hello"), spans=spans, places=places)) == [item]


def test_a_yes_that_names_the_product_answers_the_question_about_its_model(world, parent):
    notices = [
        record("1", "IKEA", "Malm Dressers", "This recall involves all IKEA Malm dressers."),
        record("2", "IKEA", "Dressers", "This recall involves dressers with model number 55120."),
    ]
    take_in(world.services, load(notices))
    assert facts(parent.say("is my IKEA dresser recalled"))["needs"] == "model"
    assert facts(parent.say("yes it's a Malm"))["match"] == "confirmed"


def test_what_the_home_has_and_lacks_changes_the_plan(parent):
    before = open_tasks(parent)
    parent.say("we don't have a bookcase")
    assert before - open_tasks(parent) == {"anchor_shelves"}
    parent.say("undo that")
    parent.say("we have no stairs")
    assert before - open_tasks(parent) == {"gate_top", "gate_bottom"}
    assert "fireplace" in parent.say("oh wait, we do have stairs, and a fireplace too")["speech"]
    assert open_tasks(parent) == before | {"fireplace_guard"}


@pytest.mark.parametrize(
    ("words", "done"),
    [
        ("we did the outlets and the cabinet locks", {"outlets", "latches"}),
        (
            "so while she was napping I finally got around to putting plug covers in all the outlets",
            {"outlets"},
        ),
        ("my husband finally got the dresser bolted to the wall last night thank god", {"anchor"}),
        ("I lowered the mattress all the way", {"lowest_mattress"}),
    ],
)
def test_tasks_are_ticked_off_in_rambling_words_and_undone_together(parent, words, done):
    before = open_tasks(parent)
    agreeing(parent, words)
    assert before - open_tasks(parent) == done
    parent.say("undo that")
    assert open_tasks(parent) == before


def test_which_task_is_answered_by_its_place(parent):
    assert "Do you mean" in parent.say("we did the blinds")["speech"]
    assert facts(parent.say("the first one"))["done"] == ["cordless"]


def test_the_plan_and_throwing_out_are_understood_in_the_middle_of_a_recall(parent):
    parent.say("are my padded crib bumpers recalled")
    assert facts(parent.say("we threw them out"))["removed"]
    parent.say("is my Graco stroller recalled")
    assert facts(parent.say("ok so what's left on the plan"))["tasks"]


def listed(device):
    return [item["name"] for item in device.home.device.call("get_safety_plan", view="items")["items"]]


@pytest.mark.parametrize(
    ("turns", "stage"),
    [
        (["Arjun is ten months old and he's pulling himself up on everything"], "standing"),
        (["my son Arjun is seven months old"], "crawling"),
        (["she's seven months old, where do I start with babyproofing"], "crawling"),
        (["remember that Arjun is ten months old", "can we do the home safety plan"], "standing"),
        (["my niece is ten months old", "the milk is twenty weeks old"], "newborn"),
        (["my baby is ten months old and he's refusing his bottle"], "newborn"),
    ],
)
def test_the_plan_takes_up_the_age_of_a_parents_own_baby(world, turns, stage):
    device = Device(world.home("parent"))
    for words in turns:
        device.say(words)
    assert device.home.device.call("get_safety_plan")["stages"] == [stage]


def test_furniture_is_anchored_beside_another_change_and_its_recall_stays_open(world):
    device = Device(world.home("parent"))
    device.home.device.call("update_home", add=[MALM, {"name": "Rock 'n Play"}])
    speech = device.say("we threw out the rock n play, and Leo just anchored the dresser to the wall")[
        "speech"
    ]
    assert listed(device) == ["dresser"]
    assert "Ticked off" in speech
    assert "The recall is still open: Ask the company if the anchor" in speech


def test_a_product_and_a_task_in_one_breath_are_both_kept(parent):
    parent.say("we got a Chicco high chair and I covered the outlets")
    assert (listed(parent), "outlets" in open_tasks(parent)) == (["high chair"], False)
    agreeing(parent, "I locked up the medicines and we got rid of the high chair")
    assert (listed(parent), "lock_medicines" in open_tasks(parent)) == ([], False)


def test_what_a_home_lacks_is_noted_beside_a_request_for_the_plan(parent):
    speech = parent.say("we don't have a bookcase so take that off the plan, what's left for the kitchen")[
        "speech"
    ]
    assert speech.startswith("For the kitchen:")
    assert "anchor_shelves" not in open_tasks(parent)


@pytest.mark.parametrize(
    ("words", "opening"),
    [
        ("is the dresser still on my list", "Yes, this is on your list: IKEA dresser. Still to do:"),
        ("is the stroller still on my list", "No, that isn't on your list"),
        ("are the outlets still on my list", "Still to do: Cover the outlets."),
        ("is the dresser still on my list? Leo anchored it", "Ticked off:"),
        ("what's on my gear list", "On your list: IKEA dresser."),
    ],
)
def test_whether_something_is_still_listed_is_answered(parent, words, opening):
    parent.home.device.call("update_home", add=[MALM])
    assert parent.say(words)["speech"].startswith(opening)


def test_a_product_that_is_only_asked_about_is_followed_up_but_not_listed(parent):
    before = open_tasks(parent)
    parent.say("is the graco pack n play recalled, I'm thinking of buying one")
    assert facts(parent.say("the model is 2121345"))["item"]["model"] == "2121345"
    parent.say("my neighbor offered me a baby walker, should I take it")
    assert (listed(parent), open_tasks(parent)) == ([], before)
    parent.say("is my graco pack n play recalled")
    assert listed(parent) == ["pack n play"]


@pytest.mark.parametrize(
    ("kind", "words", "answer"),
    [
        ("parent", "he rolled onto his tummy in his sleep do I flip him back", "sleep.rolls_over"),
        (
            "parent",
            "I did tap the link though but I didn't type anything in, is that bad",
            "online.tapped_link",
        ),
        ("independent", "people at work keep bullying me what should I do", "people.bullying"),
        ("elder", "should I get one of those bed rails", "falls.bed_rails"),
    ],
)
def test_a_settled_question_is_answered_though_it_opens_as_news(world, kind, words, answer):
    assert facts(Device(world.home(kind)).say(words))["answer"] == answer


def test_a_milestone_can_be_taken_back(parent):
    before = open_tasks(parent)
    assert facts(agreeing(parent, "she took her first steps this morning"))["stage"] == "walking"
    parent.say("undo that")
    assert open_tasks(parent) == before


def test_a_task_can_be_ticked_off_before_its_stage(world):
    done = world.home("parent").device.call("update_home", done=["the outlets and the cabinet locks"])["done"]
    assert done == ["outlets", "latches"]
