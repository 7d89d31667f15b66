"""Fit the companion to the model-written remarks of hints.txt and news.txt: `python -m training.hints`."""

import hashlib

import numpy as np

from hearthside.companion.examples import COLLECTIONS, Collection, features_of, file_of, likenesses
from hearthside.language.model import FOLDER
from hearthside.language.reading import hear
from training.answers.indexing import weights
from training.turns import HERE

_RIDGE = 0.5


def examples(collection: Collection) -> list[tuple[str, str]]:
    """Each remark with its label."""
    text = (HERE / f"{collection}.txt").read_text("utf-8")
    sections = (part.splitlines() for part in text.split("## ")[1:])
    return [(label, remark) for label, *remarks in sections for remark in remarks if remark]


def source(collection: Collection) -> str:
    """A digest of the remarks, and of the weights that read them."""
    heads = (FOLDER / "heads.onnx").read_bytes()
    return hashlib.sha256(heads + f"{weights()}{examples(collection)}".encode()).hexdigest()


def build(collection: Collection) -> None:
    labelled, remarks = zip(*examples(collection), strict=True)
    labels = np.unique(labelled)
    features = np.array([features_of(hear(remark).read()) for remark in remarks])
    alike = np.array([likenesses(features, each) for each in features])
    votes = np.linalg.solve(alike + _RIDGE * np.eye(len(alike)), np.array(labelled)[:, None] == labels)
    np.savez(
        file_of(collection),
        labels=labels,
        features=features.astype(np.float16),
        votes=votes.astype(np.float16),
        source=source(collection),
    )


if __name__ == "__main__":
    for each in COLLECTIONS:
        build(each)
