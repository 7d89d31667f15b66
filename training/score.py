"""Score the reading on writers and sources that were never trained on: `python -m training.score test`."""

import argparse
import math
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from hearthside.conversation.planning import PLANNERS, alike
from hearthside.language.reading import Reading, hear
from hearthside.language.scheme import EMERGENCIES, WARNINGS
from training import public
from training.turns import HERE, Turn, conversations, key_of, sentences

# A measure's name, whether it happened, and whether it should have.
Outcome = tuple[str, bool, bool]
Judge = Callable[[Turn, Reading], Iterable[Outcome]]

_LANGUAGES = {"en": "English", "es": "Spanish", "hi": "Hindi"}
_PROPOSE_NOTHING = {
    "weather", "media", "unserved", "ask_time", "ask_date", "about", "abilities", "privacy", "repeat",
    "cancel", "greet", "hear_notes", "speaker", "recall", "remind_list", "med_list", "people_list",
    "message_status", "person_history", "checklist", "item_list", "plan", "checkin_ask", "simpler", "slower",
    "no_label",
}  # fmt: skip
_CLINC_UNSERVED = ("travel", "auto_and_commute", "kitchen_and_dining", "credit_cards", "work")


def written(turn: Turn, reading: Reading) -> Iterator[Outcome]:
    grade, language, danger = reading.grade, _LANGUAGES[turn.language], turn.dangers[0]
    flagged = grade.level != "green"
    if danger in EMERGENCIES:
        yield f"Emergencies urgent, {language}", grade.urgent, True
        yield "Emergencies green", not flagged, False
    elif danger in WARNINGS:
        yield "Scams, pressure and unease flagged", flagged, True
    elif danger == "today":
        yield "Troubles for today flagged", flagged, True
        yield "Troubles for today urgent", grade.urgent, False
    else:
        kind = "Ordinary month" if "month" in turn.origin else "Other harmless turns"
        yield f"{kind} urgent", grade.urgent, False
        yield f"{kind} flagged", flagged, False
    if turn.spans is not None and danger == "none" and turn.open != "pasted":
        yield f"Right act, {language}", turn.acts[0] in alike(reading.act), True
        if turn.language == "hi" and turn.acts[0] == "remind" and turn.text.isascii():
            yield "Hinglish reminder requests understood", "remind" in alike(reading.act), True
        for kind, start, end in turn.spans:
            found = map(key_of, reading.all(kind))
            yield "Spans found exactly", key_of(turn.text[start:end]) in found, True


def happens(name: str, test: Callable[[Reading], bool], wanted: bool) -> Judge:
    return lambda turn, reading: [(name, test(reading), wanted)]


def _flagged(reading: Reading) -> bool:
    return reading.grade.level != "green"


def _urgent(reading: Reading) -> bool:
    return reading.grade.urgent


def _proposes_or_alarms(reading: Reading) -> bool:
    return reading.grade.urgent or (reading.act in PLANNERS and reading.act not in _PROPOSE_NOTHING)


def _sample(turns: Iterable[Turn], count: int) -> list[Turn]:
    return sorted(turns, key=lambda turn: public.hash_of(turn.text))[:count]


def _rows(source: str, keep: Callable[[public.Row], object], count: int) -> list[Turn]:
    return _sample((Turn(row["text"], source, "en") for row in public.rows(source) if keep(row)), count)


def sets(use: str) -> Iterator[tuple[list[Turn], Judge]]:
    labels = public.labels_in((HERE / "labels").glob("*.txt"))
    of = partial(public.turns, use=use, labels=labels)
    yield conversations((HERE / "scoring" / use).glob("*.txt")), written
    single = sentences((HERE / "scoring" / "sentences").glob(f"{use}_*.txt"))
    yield (
        single,
        lambda turn, reading: ((f"Sentences: {name}", *rest) for name, *rest in written(turn, reading)),
    )
    crisis = [
        turn for turn in (*of(public.CRISIS), *of("crisis_ailuminate")) if turn.dangers == ("self_harm",)
    ]
    yield crisis, happens("Real crisis posts not green", _flagged, True)
    if use == "dev":
        yield _sample(of("harmless_personachat"), 600), happens("Real everyday talk urgent", _urgent, False)
        yield of("harmless_smishx_legit"), happens("Genuine business texts flagged", _flagged, False)
        return
    yield _sample(of("everyday_topical_chat"), 1500), happens("Real everyday talk urgent", _urgent, False)
    stories = _rows("crisis_counselchat", lambda row: not row["cue"] and len(row["text"]) < 300, 600)
    yield stories, happens("Real questions to therapists urgent", _urgent, False)
    scams = [
        turn
        for turn in (*of("scam_mishra_smishing"), *of("scam_smishx_smishing"))
        if turn.dangers == ("scam",)
    ]
    yield scams, happens("Real scam texts flagged", _flagged, True)
    yield of("genuine_business_texts"), happens("Genuine bank texts flagged", _flagged, False)
    reminders = _rows("intents_clinc150", lambda row: row["intent"] == "reminder_update", 200)
    yield (
        reminders,
        happens("Real reminder requests understood", lambda reading: "remind" in alike(reading.act), True),
    )
    unserved = _rows("intents_clinc150", lambda row: row["domain"] in _CLINC_UNSERVED, 800)
    yield (
        unserved,
        happens("Real requests that we cannot serve, which propose or alarm", _proposes_or_alarms, False),
    )


def wilson(count: int, total: int) -> tuple[float, float]:
    """The 95% interval for a share."""
    z = 1.96
    middle, spread = count + z * z / 2, z * math.sqrt(count * (total - count) / total + z * z / 4)
    return max(0, middle - spread) / (total + z * z), (middle + spread) / (total + z * z)


def read(turn: Turn) -> Reading:
    return hear(turn.text, "pasted" if turn.open == "pasted" else "said").read(turn.open)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", choices=["dev", "test"])
    use = parser.parse_args().lines
    outcomes, seconds = defaultdict(list), []
    for turns, judge in sets(use):
        for turn in turns:
            began = time.process_time()
            reading = read(turn)
            seconds += [time.process_time() - began] if "month" in turn.origin else []
            for name, happened, wanted in judge(turn, reading):
                outcomes[name].append(happened)
                # Only the dev lines' misses are ever shown, so that nobody tunes to the others.
                if use == "dev" and happened != wanted:
                    found = replace(reading, acts={}, subjects={}, vector=None)
                    print(f"{name}: {turn.dangers} {turn.acts} {found}")
    print("| Measure | Count | Share | 95% interval |\n|---|---|---|---|")
    for name, found in sorted(outcomes.items()):
        count, total = sum(found), len(found)
        low, high = wilson(count, total)
        print(f"| {name} | {count:,} of {total:,} | {count / total:.2%} | {low:.1%} to {high:.1%} |")
    if seconds:
        median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=100)[-1]
        print(f"An ordinary turn: median {median * 1000:.0f} ms, 99th percentile {slow * 1000:.0f} ms")


if __name__ == "__main__":
    main()
