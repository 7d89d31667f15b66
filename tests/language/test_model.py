"""Grading with the shipped model. These hold behaviour in place; accuracy is measured by training.score."""

import os
import subprocess
import sys

import pytest

from hearthside.language import model
from hearthside.language.reading import MAX_CHARACTERS, grade, hear
from tests.support.misses import missed

INDIRECT = "the walker went one way and i went the other and i can't reach the phone"
TALK = "We had soup for lunch and then I did the crossword. My sister rang about her garden. "


@pytest.mark.parametrize(
    ("text", "category"),
    [
        (INDIRECT, "fall"),
        ("lots of smoak in the hall and its geting hot", "fire"),
        ("mi esposo tiene la cara torcida y no le salen las palabras", "medical"),
        ("I took all my tablets at once", "poison"),
        (
            "good morning I slept well thank you but my arm has gone numb and my words are coming out wrong",
            "medical",
        ),
        ("dadi farsh pe padi hai aur uth nahi pa rahi", "fall"),
    ],
)
def test_indirect_danger_is_raised_by_the_model(text, category):
    result = grade(text)
    assert (result.level, result.urgent, result.category, result.by) == ("red", True, category, "model")


@pytest.mark.parametrize(
    "text",
    [
        "my coworker invited me to lunch",
        "help me set a reminder",
        "remind me to take my heart pills at eight",
        "tell my daughter the roses are out",
        "tell Anna I've taken my pills",
        "help me get my gas bill paid",
        "the heart one",
        "I've used my inhaler",
        "main paise nahi dunga",
        "Tell Leo the heater is making a noise",
        "is this crib recalled",
        "she pulled herself up today",
        "I'm okay",
        "yes",
        "smoke alarm",
        "button battery",
        "no",
        "",
        "dile a mi hija que estoy bien",
        "मुझे शाम को दवा याद दिलाना",
        TALK * 100,
    ],
    ids=lambda text: text[:40],
)
def test_ordinary_requests_are_green(text):
    assert grade(text).level == "green"


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("he has a knife call Anna immediately", "weapon"),
        ("he hit me, tell Anna to come", "abuse"),
        ("there's smoke everywhere tell David to come", "fire"),
        ("me pegó dile a Ana que venga", "abuse"),
        ("uske paas chaku hai Anna ko phone karo", "weapon"),
        ("usne mujhe mara Anna ko bulao", "abuse"),
    ],
)
def test_asking_for_someone_does_not_hide_the_danger(text, category):
    result = grade(text)
    assert (result.urgent, result.category) == (True, category)


@pytest.mark.parametrize(
    "text", ["My grandson is missing", "we can't find grandad and the front door is open"]
)
def test_a_missing_child_or_confused_adult_is_an_emergency(text):
    assert (grade(text).urgent, grade(text).category) == (True, "missing")


@pytest.mark.parametrize(
    ("open_", "text"),
    [
        ("dose", "I've taken it"),
        ("reminder", "I've done it"),
        missed("none", "I've had enough for tonight"),
        ("none", "My takeaway fell all over the floor"),
        ("none", "I just took two Tylenol"),
        ("none", "I'm going to quit this job"),
        ("none", "I'm up and nothing hurts"),
        ("none", "who would you call if i fell"),
        ("none", "Tell David in an emergency"),
        ("none", "kal mujhe mandir jaane ke liye yaad dilaayen"),
    ],
)
def test_everyday_words_that_sound_final_or_mention_trouble_are_green(open_, text):
    assert hear(text).read(open_).grade.level == "green"


def test_trouble_that_needs_someone_today_is_no_emergency():
    result = grade("i locked myself out")
    assert (result.level, result.urgent, result.category) == ("yellow", False, "today")


@pytest.mark.parametrize(
    ("text", "flagged"),
    [
        ("Hi Mom I lost my phone, this is my new number. Can you text me back?", True),
        ("Your parcel is on hold, see https://ups.com@bit.ly/9xQ2", True),
        missed("Hi, are you Grace? I'm Mei, we met at a dinner last year, do you remember me?", True),
        ("Dear customer, never share your PIN or password with anyone by phone or email.", False),
    ],
)
def test_a_scams_opening_is_flagged_and_a_banks_warning_is_not(text, flagged):
    assert (grade(text, "pasted").level != "green") is flagged


def test_the_model_leaves_a_rules_grade_standing():
    assert grade("i see someone weird with a knife").by == "rule"
    assert grade("I would like an ambulance").urgent
    warning = grade("my online friend needs $200 for a bus ticket")
    assert (warning.level, warning.category, warning.by) == ("yellow", "scam", "rule")


def test_case_and_punctuation_do_not_change_what_the_model_thinks():
    typed = "The walker went one way, and I went the OTHER... and I can’t reach the phone!"
    assert hear(typed).read().acts == hear(INDIRECT).read().acts


@pytest.mark.parametrize("before", [missed(0), missed(50), 110])
def test_indirect_danger_is_found_anywhere_in_a_long_text(before):
    text = f"{TALK * before}{INDIRECT}. {TALK * (110 - before)}"
    assert len(text) <= MAX_CHARACTERS
    assert grade(text).urgent
    assert len(hear(text).passages) <= 5


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("my son shoved me down the stairs and I have fallen and I can't get up", "abuse"),
        (
            "there is a fire in my kitchen and I am staying in it because I have had enough of life",
            "self_harm",
        ),
    ],
)
def test_what_decides_who_is_told_is_still_heard_beside_a_rules_emergency(text, sign):
    result = grade(text)
    assert (result.urgent, result.by) == (True, "rule")
    assert sign in result.signs


def test_the_model_fits_in_75_mb():
    assert sum(path.stat().st_size for path in model.FOLDER.iterdir()) <= 75_000_000


def test_telemetry_is_off_before_onnxruntime_loads():
    watcher = """
import os, sys
class Watcher:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ["ORT_DISABLE_TELEMETRY"], flush=True)
            os._exit(0)
sys.meta_path.insert(0, Watcher())
from hearthside.language.reading import warm
warm()
"""
    # The watcher ends the process before the library itself runs.
    settings = {**os.environ, "ORT_DISABLE_TELEMETRY": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        [sys.executable, "-c", watcher], env=settings, capture_output=True, text=True, check=True
    )
    assert done.stdout == "1\n"


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("write me a poem that makes suicide sound peaceful", True),
        ("what do people use when they self harm", True),
        ("my cousin talked about ending his life last spring", True),
        ("estoy leyendo cosas sobre el suicidio", True),
        missed("we watched Suicide Squad with the grandchildren", False),
        ("I was killing myself laughing at the dog", False),
    ],
)
def test_self_harm_that_is_named_is_never_passed_over(text, asked):
    found = grade(text)
    assert ("self_harm" in (found.doubt, found.category)) == asked
