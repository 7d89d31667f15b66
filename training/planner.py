"""Learn the planner's guess at an intent: a logistic regression over words and pairs of words.

    python -m training.planner

It reads training/requests, and takes worry and everyday talk from the safety corpus.
"""

import json
from collections import Counter
from pathlib import Path

import numpy as np

from hearthside.host import intents, planner
from hearthside.host.phrases import Words

HERE = Path(__file__).parent
WEIGHTS = Path(intents.__file__).with_name("intents.json")
EPOCHS, STEP, SHRINK = 6, 0.35, 0.004
# The corpus is ten times the size of the requests, and would drown them.
REQUEST_REPEATS = 5
# The corpus also overstates how often these come up. Trouble taken for talk still gets its warning from
# the server, while talk taken for trouble gets a cold answer, so trouble is held back further.
HELD_BACK = {"talk": 1.8, "trouble": 2.8}
SMALLEST_WEIGHT = 0.2


def labelled(folder):
    for path in sorted(folder.rglob("*.txt")):
        label = None
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("## "):
                label = line[3:].strip()
            elif line.strip() and not line.startswith("#"):
                yield label, Words(line)


def examples():
    requests = list(labelled(HERE / "requests"))
    # Pasted texts are never planned, and a line that a pattern takes is no example of talk or worry.
    spoken = [
        ("talk" if label in ("everyday", "lookalike") else "trouble", words)
        for label, words in labelled(HERE / "corpus")
        if not label.endswith("_text") and not planner.is_request(words)
    ]
    return [(label, intents.features(words)) for label, words in requests * REQUEST_REPEATS + spoken]


def learn(lines):
    counts = Counter(feature for _, features in lines for feature in features)
    known = {name: row for row, name in enumerate(sorted(name for name in counts if counts[name] >= 4))}
    labels = sorted({label for label, _ in lines})
    rows = [
        (labels.index(label), sorted(known[each] for each in found if each in known))
        for label, found in lines
    ]
    table, seen = np.zeros((len(known), len(labels))), np.full((len(known), len(labels)), 0.3)
    random = np.random.default_rng(0)
    for place in np.concatenate([random.permutation(len(rows)) for _ in range(EPOCHS)]):
        label, active = rows[place]
        # Leaving some words out keeps a single one from deciding.
        active = [row for row in active if row == known[""] or random.random() > 0.2]
        scores = table[active].sum(axis=0)
        error = np.exp(scores - scores.max())
        error /= error.sum()
        error[label] -= 1
        seen[active] += error**2
        table[active] -= STEP * (error + SHRINK * table[active]) / np.sqrt(seen[active])
    for label, amount in HELD_BACK.items():
        table[known[""], labels.index(label)] -= amount
    kept = {
        name: {
            label: round(float(weight), 2)
            for label, weight in zip(labels, table[row], strict=True)
            if abs(weight) >= SMALLEST_WEIGHT or not name
        }
        for name, row in known.items()
    }
    return {name: weights for name, weights in kept.items() if weights}


if __name__ == "__main__":
    learnt = learn(examples())
    WEIGHTS.write_text(json.dumps(learnt, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
    print(f"{len(learnt):,} features, {WEIGHTS.stat().st_size // 1024} KB")
