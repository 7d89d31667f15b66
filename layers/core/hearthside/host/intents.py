"""A guess at what is wanted, for words that no pattern fits. `training/planner.py` learns its weights."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import pairwise
from math import exp

from hearthside.host.phrases import Words

# Below this share of the odds there is no guess, and the words are everyday talk.
SURE = 0.3
_KINDS = ("{product}", "{brand}", "{fixture}", "{medicine}", "{relation}", "{acquaintance}", "{time}")


def features(words: Words) -> set[str]:
    said = words.folded.split()
    return {
        "",
        *said,
        *(f"{word[:4]}-" for word in said if len(word) > 3),
        *map(" ".join, pairwise(["^", *said, "$"])),
        *(kind for kind in _KINDS if words.find(kind)),
    }


@cache
def weights() -> Mapping[str, Mapping[str, float]]:
    loaded: dict[str, dict[str, float]] = json.loads(files(__package__).joinpath("intents.json").read_bytes())
    return loaded


def guess(words: Words) -> str | None:
    scores: Counter[str] = Counter()
    for feature in sorted(features(words)):
        scores.update(weights().get(feature, {}))
    [(intent, best)] = scores.most_common(1)
    return intent if 1 / sum(exp(score - best) for score in scores.values()) >= SURE else None
