"""A recall check from the first sentence to its verdict."""

from datetime import timedelta

import pytest

from hearthside.home.loading import take_in
from tests.host.device import Device, facts
from tests.recalls.invented import load, record

LONG_HAZARD = "It breaks the rule, " + "as a sleeper can slip between it and the mattress, " * 5
NOTICES = [
    record(
        "91001",
        "Orlop",
        "Dehumidifiers",
        "This recall involves Orlop dehumidifiers with model numbers OD965E and OD450X. With respect to "
        "OD450X, only units within the following range of serial numbers are recalled: "
        "1501001 through 1501924.",
    ),
    record(
        "91002",
        "Tansy",
        "Puffin Strollers",
        "This recall involves model TP7391 strollers manufactured from May 2012 through December 2012. Only "
        'strollers with serial numbers that begin with "N00" followed by 4954 or 4620 are included.',
    ),
    record(
        "91007", "Larkwood", "Heaters", "To see if a heater is recalled, enter its model on the firm's site."
    ),
    record(
        "91009",
        "Fenwick",
        "Cribs",
        "This recall involves model FC5347.",
        Title="Fenwick Recalls Cribs Due to Fall Hazard",
        Hazards=[{"Name": "The recalled log splitter's rod can separate from the piston."}],
    ),
    record("91008", "Tumblewick", "Strollers and Travel Systems", "This recall involves model TW5512."),
    record("91003", "Quenby", "Scooters", "The model number is 55061 with the date codes of 15221 or 29421."),
    record(
        "91004", "Yarrow", "Rice Cookers", "Model numbers starting with 3RC and ending in 3010 are included."
    ),
    record(
        "91005",
        "Norvale",
        "Portable Bed Rails",
        "This recall involves Norvale bed rails, model BR-0142.",
        Hazards=[{"Name": f"{LONG_HAZARD}posing a risk of asphyxiation."}],
    ),
    record(
        "91006",
        "Ashgrove",
        "Changer accessory included with Ashgrove Play Yards",
        "This recall involves play yards with model number CHP8642. They come with a bag; the changer is the "
        "only portion of the product that is being recalled.",
    ),
]


@pytest.fixture
def parent(world):
    take_in(world.services, load(NOTICES))
    return Device(world.home("parent"))


def test_no_food_gets_an_all_clear(parent):
    for name, brand in [("Alimentum tub", "Similac"), ("liverwurst", "Quillon"), ("hummus", None)]:
        reply = parent.home.device.call("check_item", name=name, brand=brand)
        assert "fda" in reply["unchecked"], name
    for name in ("zorbles", "rice teethers", "veggie cups"):
        assert "fda.gov" in parent.home.device.call("check_item", name=name, brand="Quillon").speech
    assert "fda.gov" in parent.home.device.call("update_home", add=["Quillon zorbles"]).speech
    assert "fda.gov" not in parent.home.device.call("check_item", name="toaster", brand="Quillon").speech


@pytest.mark.parametrize(
    ("words", "match"),
    [
        ("is my Orlop dehumidifier recalled, model OD965E", "confirmed"),
        ("is my Orlop dehumidifier recalled, model OD450X", "likely"),
        ("is our Tansy stroller recalled, TP7391, the label says made in August 2018", "none"),
        ("is our Tansy stroller recalled, model TP7391, we bought it in 2018", "likely"),
        ("is the Quenby scooter recalled, model 55061, date code 10522", "none"),
        ("is the Quenby scooter recalled, model 55061, date code 29421", "confirmed"),
        ("I've got a Zephyrine rice cooker, NS-ZCC10, any recalls?", "none"),
    ],
)
def test_what_the_first_sentence_says_is_used(parent, words, match):
    found = facts(parent.say(words))
    assert found["match"] == match
    assert found["needs"] not in ("brand", "model", "model_again")


def test_a_model_that_only_the_company_can_look_up_is_not_settled_by_a_yes(parent):
    reply = parent.home.device.call("check_item", name="heater", brand="Larkwood", model="LH4471")
    assert reply["needs"] == "company"


def test_a_near_model_is_read_again_only_once(parent):
    assert facts(parent.say("is my Orlop dehumidifier recalled, model OD975E"))["needs"] == "model_again"
    found = facts(parent.say("OD975E"))
    assert (found["verdict"], found["needs"]) == ("no recall found", None)


def test_answers_that_say_nothing_neither_clear_a_product_nor_go_on_for_ever(parent):
    ask = parent.home.device.call
    item = ask("check_item", name="stroller")["item"]["id"]
    replies = [ask("check_item", name="stroller", item_id=item, brand=said) for said in ("brown", "metal")]
    assert [(each["match"], each["needs"]) for each in replies] == [("possible", "brand"), ("possible", None)]


def test_a_date_is_not_asked_for_again_after_the_serial(parent):
    ask, stroller = parent.home.device.call, {"name": "stroller", "brand": "Tansy", "model": "TP7391"}
    assert ask("check_item", **stroller, label="June 2012")["needs"] == "serial"
    assert ask("check_item", **stroller, label="serial N009412")["needs"] == "company"
    assert ask("check_item", **stroller, label="serial N004954")["match"] == "confirmed"


@pytest.mark.parametrize(
    "before",
    [
        ["is my Orlop dehumidifier recalled", "I can't find that label anywhere"],
        ["we got a Tansy stroller and an Orlop dehumidifier", "what time is it now please"],
    ],
)
def test_a_label_that_is_read_late_still_belongs_to_the_product(parent, before):
    for words in before:
        parent.say(words)
    assert facts(parent.say("okay, the sticker says model OD965E"))["match"] == "confirmed"


def test_a_number_long_afterwards_is_not_taken_for_its_model(world, parent):
    parent.say("is my Orlop dehumidifier recalled")
    world.now += timedelta(minutes=40)
    parent.say("okay, the sticker says model ZZ1234")
    (item,) = parent.home.device.call("get_safety_plan", view="items")["items"]
    assert not item.get("model")


def test_a_verdict_names_the_product_its_hazard_and_the_recalled_part(parent):
    rail = parent.home.device.call("check_item", name="bed", brand="Norvale", model="BR-0142").speech
    assert "The Norvale Portable Bed Rail is recalled" in rail
    assert "a risk of asphyxiation" in rail
    part = parent.home.device.call("check_item", name="play yard", brand="Ashgrove", model="CHP8642").speech
    assert "The Ashgrove Changer accessory is recalled" in part
    assert "the only portion" in part
    listed = parent.home.device.call("check_item", name="stroller", brand="Tumblewick", model="TW5512")
    assert "The Tumblewick stroller is recalled" in listed.speech


@pytest.mark.parametrize(
    "words", ["Has my blood pressure pill been recalled, it's losartan", "is there a recall on my metformin"]
)
def test_a_question_about_a_medicines_recall_is_sent_to_the_fda(world, words):
    assert "FDA" in Device(world.home("elder")).say(words)["speech"]


def test_another_products_hazard_in_the_record_is_not_said(parent):
    speech = parent.home.device.call("check_item", name="crib", brand="Fenwick", model="FC5347").speech
    assert ("Fall Hazard" in speech, "splitter" in speech) == (True, False)


def test_a_later_word_does_not_replace_the_brand(parent):
    parent.say("has our Tansy stroller been recalled")
    assert facts(parent.say("It's the Glide, and the handle is black plastic"))["item"]["brand"] == "Tansy"


HEARD = [
    record("92001", "Dunaflare", "Space Heaters", "This recall involves model DF107A."),
    record("92002", "Zoom", "Helmets", "This recall involves model ZH4410."),
    record(
        "92003",
        "Marlpit",
        "Bassinets",
        "This recall involves model MB4021. The bassinets were manufactured from July 2008 through May 2010.",
    ),
    record(
        "92004",
        "Kestrel",
        "Pressure Cookers",
        "This recall involves model KC600. The cookers were manufactured between July 1, 2017 and October 1, "
        "2018, with date codes K196JN through K365JN and L001JN through L273JN.",
    ),
    record("92005", "Sedgely", "Air Fryers", "This recall involves model SF530 with date code 1901."),
    record("92006", "Pellam", "Patio Sets", "This recall involves item number 9034923."),
    record(
        "92007",
        "Gantry",
        "Step Stools",
        'This recall involves model GS300. Recalled step stools have a "J" stamped under the top step.',
    ),
]
BASSINET = "is our Marlpit bassinet recalled, model MB4021"
COOKER = "is my Kestrel pressure cooker recalled, model KC600"
STOOL = "is my Gantry step stool recalled, model GS300"


@pytest.fixture
def owner(world):
    take_in(world.services, load(HEARD))
    return Device(world.home("parent"))


@pytest.mark.parametrize(
    ("turns", "match"),
    [
        (["has our duna flare heater been recalled", "found my glasses, D F one oh seven A"], "confirmed"),
        (["was our old heater ever recalled", "it says duna flare on the front", "DF107A"], "confirmed"),
        (["was our old heater ever recalled", "D U N A F L A R E"], "likely"),
        (["was the zomb helmet ever recalled"], "likely"),
        ([BASSINET, "the sticker says oh three slash oh nine"], "confirmed"),
        ([BASSINET, "the fifth of January two thousand and ten, by the look of it"], "confirmed"),
        ([BASSINET, "between March 2009 and June 2009"], "confirmed"),
        ([f"{BASSINET}, made in June twenty thirteen"], "none"),
        ([BASSINET, "we bought it in twenty thirteen"], "likely"),
        ([COOKER, "there's no date as such, the plug says K250JN"], "confirmed"),
        ([COOKER, "the plug says M one two zero J N"], "none"),
        (["is my Sedgely air fryer recalled, model SF530, the date code is 2106"], "none"),
        (["is my Sedgely air fryer recalled, model SF530", "it was made in March 2019"], "likely"),
        ([STOOL, "Let me see. Yes there's a J under the top step"], "confirmed"),
        ([STOOL, "no idea, to be honest with you"], "likely"),
        (["has my Pellam walking cane been recalled", "no, mine is only a cane"], "none"),
        (["has my Pellam walking cane been recalled", "yes"], "possible"),
        ([BASSINET, "code 77", "they said that ours is recalled"], "confirmed"),
    ],
)
def test_a_label_and_an_answer_are_understood_as_they_are_spoken(owner, turns, match):
    assert facts([owner.say(words) for words in turns][-1])["match"] == match


@pytest.mark.parametrize(
    "turns",
    [
        ["was our old heater ever recalled", "it came from a church sale"],
        ["was our old heater ever recalled", "no there's no name on it at all"],
        ["was our old heater ever recalled", "um, hold on a moment"],
        ["is my Dunaflare heater recalled", "it says twelve volts"],
        [BASSINET, "code 77", "no I haven't phoned them yet"],
        [BASSINET, "code 77", "okay I will do"],
    ],
)
def test_words_that_settle_nothing_neither_clear_nor_confirm(owner, turns):
    for words in turns:
        owner.say(words)
    (item,) = owner.home.device.call("get_safety_plan", view="items")["items"]
    assert item["verdict"] == "check the label"


def test_a_worn_label_is_told_which_recall_is_open_and_may_still_be_read(owner):
    owner.say("is my Dunaflare heater recalled")
    assert "can't rule out the recall of Space Heaters" in owner.say("the label has all worn away")["speech"]
    assert facts(owner.say("the box says DF107A"))["match"] == "confirmed"


def test_things_that_were_thrown_out_come_back_with_their_recalls(owner):
    heaters = [{"name": "heater", "brand": "Dunaflare", "model": "DF107A"}, {"name": "Tansy toaster"}]
    owner.home.device.call("update_home", add=heaters)
    assert len(facts(owner.say("oh no okay we threw them out"))["removed"]) == 1
    assert [each["match"] for each in facts(owner.say("undo that"))["added"]] == ["confirmed"]


def test_a_common_number_does_not_crowd_out_the_brands_own_recall(world):
    lamps = [record(f"93{at:03}", "Orlop", "Lamps", "This recall involves model 12.") for at in range(90)]
    take_in(world.services, load([*HEARD, *lamps]))
    found = world.home("parent").device.call("check_item", name="heater", brand="Dunaflare", model="12")
    assert found["verdict"] == "check the label"


SEAT = record(
    "92001",
    "Brindle",
    "Bicycle Seats",
    "This recall involves model 731006. The recalled seats have a serial number beginning in Q731 and a lot "
    "number beginning in the letter D or E. The label is on the back.",
)
HEATER = record("92002", "Ostrow", "Heaters", "This recall involves model OH4100.", day="2015-06-19")
FAN = record(
    "92003", "Verrin", "Ceiling Fans", "This recall involves model 59018 fans manufactured in 2013 and 2014."
)
RATTLE = record("92004", "Pemble", "Bee Rattles", "This recall involves model PB1667.")
TEETHER = record("92005", "Sorrel", "Teethers", "A date code (14714 or 21815) is printed on the handle.")
KETTLE = record("92006", "Harlan", "Kettles", "This recall involves model HK04.")


@pytest.fixture
def keeper(world):
    take_in(world.services, load([SEAT, HEATER, FAN, RATTLE, TEETHER, KETTLE]))
    return Device(world.home("parent"))


def test_a_serial_confirms_nothing_while_the_lot_is_limited_too(keeper):
    seat = {"name": "bicycle seat", "brand": "Brindle", "model": "731006"}
    call = keeper.home.device.call
    first = call("check_item", **seat, label="serial Q731031873")
    assert (first["match"], first["needs"]) == ("likely", "lot")
    assert call("check_item", **seat, label="lot E0220")["match"] == "confirmed"
    assert call("check_item", **seat, label="serial Q731031873, lot H0223")["match"] == "none"


@pytest.mark.parametrize(("made", "match"), [("March 2021", "none"), ("March 2015", "confirmed")])
def test_a_thing_bought_new_long_after_its_recall_is_asked_for_its_date(keeper, made, match):
    first = facts(keeper.say("Is my Ostrow heater recalled, model OH4100? I bought it new in 2022."))
    assert (first["match"], first["needs"]) == ("likely", "date")
    assert facts(keeper.say(f"The label says made in {made}"))["match"] == match


def test_a_second_hand_thing_is_confirmed_whenever_it_was_bought(keeper):
    said = "Is my Ostrow heater recalled, model OH4100? I bought it in 2022."
    assert facts(keeper.say(said))["match"] == "confirmed"


def test_a_thing_owned_since_before_any_was_made_is_ruled_out(keeper):
    assert facts(keeper.say("Is my Verrin ceiling fan recalled?"))["match"] == "likely"
    assert facts(keeper.say("I can't get up there, but it's been up since 2005."))["match"] == "none"


def test_asking_for_the_verdict_does_not_bring_the_same_question(keeper):
    keeper.say("Is my Verrin ceiling fan recalled?")
    speech = keeper.say("So is my fan recalled or not?")["speech"]
    assert "can't rule out" in speech
    assert "?" not in speech


@pytest.mark.parametrize(
    ("said", "match"), [("It isn't a bee.", "none"), ("I'm not sure, maybe it isn't a bee.", "likely")]
)
def test_saying_what_it_is_not_rules_out_that_notice(keeper, said, match):
    keeper.say("Is our Pemble rattle recalled?")
    assert facts(keeper.say(said))["match"] == match


def test_a_listed_date_code_settles_it_though_given_as_the_model(keeper):
    reply = keeper.home.device.call("check_item", name="teether", brand="Sorrel", model="21815")
    assert reply["match"] == "confirmed"


def test_a_short_model_read_twice_is_believed(keeper):
    assert facts(keeper.say("Is my Harlan kettle recalled? The model is HK09."))["needs"] == "model_again"
    assert facts(keeper.say("Yes, it's HK09."))["match"] == "none"


@pytest.mark.parametrize(
    "said",
    [
        "weve got those blinds with the long cords in his room is that bad",
        "the blind cords hang down by the crib",
    ],
)
def test_a_hazard_that_is_described_is_never_offered_for_ticking_off(keeper, said):
    keeper.say("whats left on our safety plan")
    speech = keeper.say(said)["speech"]
    assert "danger" in speech
    assert "cord" in speech
    assert "tick" not in speech


def test_a_guess_at_when_it_was_bought_is_not_taken_for_the_model(keeper):
    keeper.say("Is my Ostrow heater recalled?")
    assert facts(keeper.say("we got it in 2014 or so"))["match"] == "likely"


def test_whose_it_is_is_not_taken_for_its_brand(keeper):
    assert facts(keeper.say("is my nephew's kettle recalled"))["needs"] == "brand"


@pytest.mark.parametrize(
    "words",
    [
        "I've got a jar of Jif in the cupboard, the creamy, been there a while. Was that part of a recall?",
        "there's a carton of Ripple in the fridge, has that been recalled",
        "we have a tin of Bumble Bee in the cupboard, is there a recall on it",
    ],
)
def test_where_a_food_is_kept_is_not_what_is_checked(parent, words):
    speech = parent.say(words)["speech"]
    assert "fda.gov" in speech and "cupboard" not in speech and "fridge" not in speech
