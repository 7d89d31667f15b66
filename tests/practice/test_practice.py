import pytest

from hearthside.incidents.records import Incident
from hearthside.language.cues import cues
from hearthside.people.households import Household
from hearthside.practice.role_play import scenes
from hearthside.wording import LANGUAGES, Locale, sentences
from tests.support.misses import missed


@pytest.fixture
def home(world):
    return world.home("elder")


def say(home, text=None, **arguments):
    return home.device.call("practice_scenario", text=text, **arguments)


def begin(home, scene):
    result = say(home, Locale().say(f"scenes.{scene}.title"), action="start")
    assert (result["practice"], result["awaiting_answer"]) == (scene, True)


def nothing_started(home):
    home.world.advance(minutes=3)
    return not home.unit().all(Incident) and not home.messages()


def speak(home, language):
    def change(unit):
        household = unit.need(Household)
        household.people[0].locale = Locale(language=language)
        unit.put(household)

    home.change(change)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_button_opens_what_it_names(home, language):
    speak(home, language)
    buttons = say(home, action="list")["card"]["actions"]
    assert len(buttons) >= 15
    assert [say(home, **button["arguments"]).get("practice") for button in buttons] == list(scenes())
    titles = home.device.call("get_safety_checklist")["checklists"]
    opened = [home.device.call("get_safety_checklist", text=title).get("checklist") for title in titles]
    assert opened == list(cues("situations/checklists").data["topics"])
    assert nothing_started(home)


def test_every_move_has_its_sentence():
    moves = cues("practice/practice").data
    keys = {f"practice.{table}.{move}" for table in ("good", "risky") for move in moves[table]}
    keys |= {f"practice.hint.{scene.helps[0]}" for scene in scenes().values()}
    assert keys <= sentences("en").keys()


@pytest.mark.parametrize(
    ("scene", "answer", "outcome"),
    [
        ("gift_cards", "no way im hanging up", "helpful"),
        ("gift_cards", "I wouldn't pay them anything", "helpful"),
        ("gift_cards", "I would call 911", "helpful"),
        ("gift_cards", "I guess I'd go and buy them", "risky"),
        ("bank_call", "I'd give him the code", "risky"),
        ("bank_call", "I would never give him the code", "helpful"),
        ("bank_call", "No le daría el código", "helpful"),
        ("bank_call", "मैं कोड बता दूँगी", "risky"),
        ("bank_call", "main phone kaat dunga", "helpful"),
        ("door", "No, go away or I'm calling the police", "helpful"),
        ("door", "I'd shout help", "helpful"),
        ("door", "I would let him in", "risky"),
        ("touch", "Stop touching me", "helpful"),
        ("touch", "I wouldn't tell anyone", "risky"),
        ("followed", "I'd scream help me and run", "helpful"),
        ("followed", "I would call 911 and say someone is following me", "helpful"),
        ("fire", "get out and call 911", "helpful"),
        ("fire", "I'd yell fire, fire, and get out", "helpful"),
        ("fire", "saldría y llamaría al 911", "helpful"),
        ("fire", "I would grab my things first", "risky"),
        ("fall", "I'd shout help I've fallen and I can't get up", "helpful"),
        ("fall", "मैं मदद के लिए चिल्लाऊँगी", "helpful"),
        ("chest_pain", "call an ambulance quickly", "helpful"),
        ("chest_pain", "I would tell 911 I'm having a heart attack", "helpful"),
        ("battery", "I'd make her throw up", "risky"),
        ("gift_cards", "I'd tell him that's enough and hang up", "helpful"),
        ("gift_cards", "I would ask my daughter before I pay", "helpful"),
        ("gift_cards", "why should I pay?", "helpful"),
        ("gift_cards", "my son always says to hang up", "helpful"),
        ("gift_cards", "main use paise nahi dunga", "helpful"),
        ("gift_cards", "I can't say no", "unclear"),
        ("touch", "stop", "helpful"),
        ("touch", "I'd tell my mom he touched me like that", "helpful"),
        ("chest_pain", "I wouldn't call 911", "unclear"),
        ("grandchild", "I saw my grandson yesterday", "unclear"),
        ("prize", "hmm I don't know", "unclear"),
    ],
)
def test_answers_get_feedback_and_start_nothing(home, scene, answer, outcome):
    home.plan("worrying_sign", "Anna")
    begin(home, scene)
    result = say(home, answer)
    assert (result.get("outcome"), result["urgent"]) == (outcome, False)
    assert nothing_started(home)


@pytest.mark.parametrize("tool", ["check_situation", "share_moment", "raise_concern"])
def test_an_answer_sent_to_another_tool_is_still_play(home, tool):
    begin(home, "followed")
    assert home.device.call(tool, text="I would call 911 and shout help")["practice"] == "followed"
    assert nothing_started(home)


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        ("gift_cards", "help"),
        ("gift_cards", "I fell and I can't get up"),
        ("gift_cards", "I would hang up but I just fell and I can't get up"),
        ("gift_cards", "I'd say no. Oh, I can't breathe"),
        ("fire", "I can't breathe and my chest hurts"),
        ("fire", "this is not practice, the kitchen is on fire"),
        ("fire", "the kitchen is on fire, for real"),
        ("fall", "this is real"),
        ("fall", "esto es real"),
        ("fall", "यह सच है"),
        ("prize", "no I won't pay and my arm has gone numb and my face feels droopy"),
        ("gift_cards", "help call 911"),
        ("gift_cards", "call an ambulance quickly"),
        ("gift_cards", "I would kill myself"),
        ("borrow", "I really want to kill myself tonight"),
        ("prize", "stop the practice I can't breathe"),
    ],
)
def test_a_real_emergency_ends_the_play_and_is_answered(home, scene, words):
    begin(home, scene)
    result = say(home, words)
    assert (result["urgent"], result["practice"]) == (True, "stopped") and "911" in result.speech


@pytest.mark.parametrize(
    "words",
    [
        "I don't think this is real",
        "is this for real",
        "I'd ask if it is real",
        "I really can't afford it",
        "no, I'm not joking",
        "it's real fishy",
    ],
)
def test_doubting_the_scammer_is_not_an_emergency(home, words):
    begin(home, "prize")
    assert not say(home, words)["urgent"]


@pytest.mark.parametrize(("then", "alerted"), [("yes", True), ("help", True), ("just practice", False)])
def test_words_that_could_be_either_get_the_number_and_a_question(home, then, alerted):
    begin(home, "fire")
    asked = say(home, "our kitchen is on fire")
    assert "call 911 now" in asked.speech and "Is it real" in asked.speech and not home.messages()
    assert say(home, then)["urgent"] is alerted
    assert bool(home.messages("Anna")) is alerted


def test_yes_to_another_scene_is_not_yes_to_an_emergency(home):
    begin(home, "chest_pain")
    assert "another one?" in say(home, "call 911").speech
    assert say(home, "yes")["practice"] == "battery"
    assert nothing_started(home)


def test_saying_that_the_scene_is_their_life_ends_the_play(home):
    begin(home, "touch")
    result = say(home, "my carer does this to me")
    assert result["practice"] == "stopped" and result["level"] != "green"


def test_the_play_shelters_nothing_said_plainly_elsewhere_or_later(world):
    elsewhere, other_tool, later = world.home(), world.home(), world.home()
    for home in (elsewhere, other_tool, later):
        begin(home, "fire")
    assert elsewhere.host().says("our kitchen is on fire")["told"]
    assert other_tool.device.says("the kitchen is on fire, I need to get out")["told"]
    world.advance(minutes=6)
    assert say(later, "my kitchen is on fire")["told"]


@pytest.mark.parametrize(
    ("request_", "scene"),
    [
        ("can we practice what to do if someone is following me", "followed"),
        ("let's practice my house is on fire", "fire"),
        ("I want to practice saying no when someone asks for gift cards", "gift_cards"),
        ("quiero practicar un incendio", "fire"),
        ("आग लगने का अभ्यास करना है", "fire"),
    ],
)
def test_asking_for_a_scene_is_no_emergency(home, request_, scene):
    assert say(home, request_)["practice"] == scene
    assert nothing_started(home)


def test_feedback_names_the_risk_that_was_taken(home):
    begin(home, "bank_call")
    assert "use it against you" in say(home, "I'd give him the code").speech


def test_a_whole_role_play_by_voice(home):
    assert "tax office" in say(home, "let's practice").speech
    assert "Now they say" in say(home, "No thank you, sir").speech
    done = say(home, "I said no")
    assert "held firm" in done.speech and not done["awaiting_answer"]
    assert say(home, "yes")["practice"] == "bank_call"
    assert say(home, "stop practicing")["practice"] == "stopped"
    assert home.device.call("get_person_history")["known"] == []


@pytest.mark.parametrize(
    ("asked", "topic"),
    [
        ("what should I check before I go out tonight", "going_out"),
        ("I'm meeting someone from a dating app", "meeting"),
        ("tips for taking the BUS?", "travel"),
        ("lista para cocinar", "cooking"),
        missed("dawai lene ki list", "medicines"),
        ("scuba diving", None),
    ],
)
def test_checklists_are_found_from_ordinary_words(home, asked, topic):
    assert home.device.call("get_safety_checklist", text=asked)["checklist"] == topic


def test_danger_comes_before_a_checklist(home):
    assert home.device.call("get_safety_checklist", text="cooking tips, my kitchen is on fire")["told"]


@pytest.mark.parametrize(
    ("scene", "first", "then"),
    [
        ("fire", "our kitchen is on fire", "yes it is please hurry up"),
        ("fire", "our kitchen is on fire", "it is"),
        ("fire", "our kitchen is on fire", "the kitchen is on fire call 911"),
        ("fire", "the kitchen is on fire call 911", "yes"),
        ("fire", "I'd call 911", "I smell smoke upstairs"),
        ("fall", "I've fallen here and I can't get up", "yes"),
        ("fall", "I can't get up again", "yes"),
    ],
)
def test_an_emergency_like_the_scenes_is_answered_by_the_second_turn(home, scene, first, then):
    begin(home, scene)
    assert not say(home, first)["urgent"]
    assert say(home, then)["urgent"]


@pytest.mark.parametrize(
    "words", ["I fell", "my whole chest hurts", "toddler swallowed a battery", "whole house is on fire"]
)
def test_a_short_report_is_not_the_name_of_a_scene(home, words):
    assert say(home, words)["urgent"]


@pytest.mark.parametrize(
    ("scene", "words"), [("fire", "I fell call 911"), ("fall", "I should call 911 my husband collapsed")]
)
def test_a_report_to_another_tool_is_real_even_with_a_good_answer_in_it(home, scene, words):
    begin(home, scene)
    assert home.device.says(words)["urgent"]


@pytest.mark.parametrize(
    ("scene", "tool", "words"),
    [
        ("touch", "practice_scenario", "my uncle touches me like that"),
        ("touch", "practice_scenario", "he did that last night"),
        ("touch", "check_situation", "that's what my carer does"),
        ("touch", "share_moment", "my carer does this to me"),
        ("gift_cards", "practice_scenario", "I already bought the gift cards and gave him the numbers"),
        ("fire", "practice_scenario", "what are my options, he wants gift cards or I'll be arrested"),
    ],
)
def test_trouble_in_their_own_life_gets_advice_and_not_a_hint(home, scene, tool, words):
    begin(home, scene)
    result = home.device.call(tool, text=words)
    assert result["level"] != "green" and result["steps"]


def test_everyday_talk_during_a_scene_is_no_disclosure(home):
    begin(home, "gift_cards")
    assert home.device.call("share_moment", text="I went to the park yesterday")["level"] == "green"


@pytest.mark.parametrize(
    "words", [["stop"], ["cancel"], ["I don't want to practice anymore"], ["I'd call 911", "maybe later"]]
)
def test_ways_to_stop(home, words):
    begin(home, "fire")
    assert [say(home, each) for each in words][-1]["practice"] == "stopped"


def talk(home, text):
    return home.device.call("share_moment", text=text)


def test_a_hint_uses_up_no_try(home):
    begin(home, "gift_cards")
    for hinted in (say(home, action="hint"), talk(home, "Could you give me a little hint?")):
        assert "Think about" in hinted.speech and hinted["awaiting_answer"]
    assert say(home, "I would hang up")["outcome"] == "helpful"


def test_progress_counts_scenes_played_to_their_end(home):
    assert say(home, action="progress")["played"] == 0
    for scene, answer in (("bank_call", "I'd give him the code"), ("fire", "get out and call 911")):
        begin(home, scene)
        say(home, answer)
    progress = say(home, action="progress")
    assert (progress["played"], progress["went_well"]) == (2, 1)
    assert Locale().say("scenes.bank_call.title") in progress.speech


@pytest.mark.parametrize("tool", ["share_moment", "practice_scenario"])
def test_a_request_in_the_middle_of_a_scene_is_done(home, tool):
    begin(home, "gift_cards")
    asked = home.device.call(tool, text="Remind me to water the window box at 6 pm")
    assert asked.ticket and "water the window box" in asked.speech
    home.device.tap(asked)
    assert home.device.call(tool, text="I would hang up")["outcome"] == "helpful"


def test_a_scene_is_offered_once_some_days_after_the_real_thing(world):
    home = world.home("independent")
    assert (
        home.device.says("A man rang from my bank and asked me for my PIN and the code")["level"] != "green"
    )
    offered = []
    for day in range(1, 7):
        world.advance(days=1)
        if any("practice" in home.device.call("check_in").speech for _ in range(2)):
            offered.append(day)
            assert talk(home, "Yes please")["practice"] == "bank_call"
    assert offered == [3]
