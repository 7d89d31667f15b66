"""The requests that the rules were developed on. They guard against regressions, and measure nothing."""

from pathlib import Path

import pytest

from benchmarks.planner import fits, is_right, play, read
from hearthside.host import planner
from hearthside.host.conversation import Conversation
from hearthside.server.catalog import TOOLS
from hearthside.server.protocol import server
from hearthside.wording import LANGUAGES, sentences
from tests.host.device import Device, facts, tools

REQUESTS = read(Path(__file__).with_name("requests.jsonl"))
HOME = {"people": [{"local_time": "2027-03-01T15:00-05:00"}]}
LABEL = "GRACO\nModel No. 7255CSA3\nWARNING: choking hazard"


def step_for(words):
    return planner.plan(words, "said", Conversation(), HOME)


def test_each_request_gets_its_tool_with_arguments_that_the_tool_takes():
    server()
    for request in (request for request in REQUESTS if len(request["say"]) == 1):
        step = step_for(request["say"][0])
        assert is_right(request, vars(step)), (request, step)
        TOOLS[step.tool].arguments.model_validate(step.arguments, extra="forbid")


def test_each_follow_up_reaches_its_tool(world):
    for request in (request for request in REQUESTS if len(request["say"]) > 1):
        call = play(world, request)
        assert is_right(request, call), (request, call["arguments"])


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_suggested_line_is_understood_as_it_is_in_english(language):
    lines = {key: line for key, line in sentences(language).items() if ".suggestions." in key}
    assert lines
    for key, line in lines.items():
        step, english = step_for(line), step_for(sentences("en")[key])
        assert (step.tool, step.reply) == (english.tool, english.reply), line
        assert step.tool != "share_moment"


@pytest.mark.parametrize(
    "words",
    [
        "I took too many of my pills",
        "I should have taken my tablet",
        "I haven't taken my pills",
        "my sister took her tablets",
        "I took my pills?",
    ],
)
def test_a_dose_is_recorded_only_when_it_is_plainly_said(words):
    assert step_for(words).arguments.get("action") != "taken"


def test_an_okay_with_more_to_it_does_not_call_off_an_alert(device):
    device.say("I fell and I can't get up")
    assert tools(device.say("I'm okay but my leg looks odd")) != ["answer_are_you_okay"]


def test_a_label_answers_the_item_just_asked_about(world):
    device = Device(world.home("parent"))
    item = facts(device.say("Is my Graco stroller recalled?"))["item"]["id"]
    checked = facts(device.say(LABEL, source="label"))
    assert (checked["item"]["id"], checked["item"]["model"]) == (item, "7255CSA3")
    assert not checked["urgent"]


def test_a_label_that_names_no_product_is_asked_about(world):
    device = Device(world.home("parent"))
    assert "What is the product?" in device.say(LABEL, source="label")["speech"]
    item = facts(device.say("it's a stroller"))["item"]
    assert (item["name"], item["brand"], item["model"]) == ("stroller", "GRACO", "7255CSA3")


def test_a_long_message_is_kept_whole():
    message = "the roses are out, " * 60 + "and that is all!"
    assert step_for(f"Tell Anna {message}").arguments["message"] == message


@pytest.mark.parametrize(
    ("wanted", "given", "right"),
    [
        ("Rock 'n Play", "rock n play sleeper", True),
        ("crib", ["a crib"], True),
        ("crib", None, False),
        (True, 1, False),
    ],
)
def test_the_score_compares_text_loosely_and_values_exactly(wanted, given, right):
    assert fits(wanted, given) is right
