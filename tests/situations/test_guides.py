"""Every guide has an answer to everything, and no reading of the model's can turn one into an all-clear."""

import random
from dataclasses import replace

import pytest

from hearthside.base.data import read_data
from hearthside.language.reading import Heard
from hearthside.language.scheme import ACTS, EMERGENCIES
from hearthside.situations.following import FOLLOW_UPS
from hearthside.situations.guides import GUIDES, key_of, lineage, steps_of
from hearthside.wording import sentences
from tests.support.incidents import FALL

ROOTS = ("any", "warning", "emergency", "threat")
ASKED = (
    "why say should_i play_down cannot already_did block report worse better over okay feeling stay thanks"
)
GIFT_CARDS = "a man from the IRS says I must pay with gift cards or I will be arrested"


@pytest.mark.parametrize("guide", [name for name in GUIDES if name not in ROOTS])
def test_a_guide_answers_every_follow_up(guide):
    assert [name for name in [*ASKED.split(), "done", "simple", "message"] if not key_of(guide, name)] == []
    assert steps_of(guide) or guide == "recall_none"


def test_every_emergency_has_a_guide_and_every_source_is_listed():
    assert all("emergency" in lineage(name) for name in EMERGENCIES)
    cited = {source for guide in GUIDES.values() for source in guide.sources}
    assert cited == read_data("situations/guides")["sources"].keys()
    worded = {key.split(".")[1] for key in sentences("en") if key.startswith("guides.")}
    assert worded - GUIDES.keys() == {"nothing_open", "status", "called", "happened", "doubt", "gave"}


@pytest.mark.parametrize("tool", ["check_situation", "share_moment"])
@pytest.mark.parametrize(("kind", "trouble"), [("elder", FALL), ("independent", FALL), ("elder", GIFT_CARDS)])
def test_no_follow_up_is_green_however_the_model_splits_its_chances(world, monkeypatch, kind, trouble, tool):
    home, chance, read = world.home(kind), random.Random(16), Heard._read
    assert home.device.says(trouble)["level"] == "red"
    lasting = [act for act in FOLLOW_UPS if act not in ("over", "im_okay")]
    for act in [*lasting, "unsure", "report", "chat"]:
        other = chance.choice([*lasting, "chat", "report"])
        acts = dict.fromkeys(ACTS, 0.0) | {other: 0.4} | {act: 0.6}
        monkeypatch.setattr(
            Heard,
            "_read",
            lambda self, open_, act=act, acts=acts: replace(read(self, open_), act=act, acts=acts),
        )
        result = home.device.call(tool, text="about that")
        assert result["level"] != "green", (act, other, result.speech)
        assert not result.failed and "did not spot" not in result.speech
        assert 1 <= len(result["steps"]) <= 3


def test_someone_who_wants_the_address_is_told_not_to_give_it(world):
    reply = world.home("independent").device.says(
        "a man from a chat room says he loves me and wants my address and I mustn't tell my sister"
    )
    assert "Don't tell them where you live" in reply.speech


@pytest.mark.parametrize(
    ("words", "said", "unsaid"),
    [
        (
            "I didn't buy any card, but I did tell him the last four of my Social",
            "office that issued",
            "freeze",
        ),
        ("i already got one on my break but i didnt send her the numbers", "All right", "freeze"),
    ],
)
def test_only_what_was_really_given_gets_recovery_steps(world, words, said, unsaid):
    device = world.home("independent").device
    device.says("a lady from my game wants me to buy her gift cards")
    speech = device.says(words).speech
    assert said in speech
    assert unsaid not in speech
