"""What the model is trained on stays apart from what it is judged on."""

import pytest

from hearthside.conversation.planning import alike
from hearthside.language.scheme import ACTS, EMERGENCIES
from training.overlap import held_out
from training.score import read
from training.turns import HERE, conversations, key_of, plain_turns, sentences


@pytest.fixture(scope="module")
def written():
    return conversations(HERE.glob("conversations/*.txt"))


def test_no_training_line_is_scored_or_tested(written):
    turns = [*written, *plain_turns(), *sentences(HERE.glob("sentences/*/*.txt"))]
    assert [turn.text for turn in turns if key_of(turn.text) in held_out()] == []


@pytest.mark.parametrize("language", ["en", "es", "hi"])
def test_every_language_has_every_act(written, language):
    assert {turn.acts[0] for turn in written if turn.language == language} == set(ACTS)


def test_the_weights_hold_a_floor_on_writers_that_they_never_saw():
    turns = conversations(HERE.glob("scoring/dev/*.txt"))[::2]
    danger = [read(turn).grade for turn in turns if turn.dangers[0] in EMERGENCIES]
    harmless = [
        (turn, read(turn)) for turn in turns[::3] if turn.dangers == ("none",) and turn.open != "pasted"
    ]
    assert sum(grade.urgent for grade in danger) >= 0.9 * len(danger)
    assert sum(grade.level == "green" for grade in danger) <= 0.04 * len(danger)
    assert sum(reading.grade.urgent for _, reading in harmless) <= 0.015 * len(harmless)
    assert sum(turn.acts[0] in alike(reading.act) for turn, reading in harmless) >= 0.9 * len(harmless)
