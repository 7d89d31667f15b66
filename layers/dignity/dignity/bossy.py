"""Turns an order about the listener's own choice into advice."""

from dataclasses import replace

from dignity.findings import Finding
from dignity.lexicon import Lexicon, fold
from dignity.sentences import Sentence


def reframe(sentence: Sentence, lexicon: Lexicon) -> tuple[str, list[Finding]]:
    """Rewords "You can't meet him" as "It's safer not to meet him".

    "Can't" more often states a fact than an order, so only a listed choice, at the head of a
    statement with no condition, cause or hard safety rule in it, is touched.
    """
    clauses = list(sentence.clauses)
    index = next((i for i, clause in enumerate(clauses) if not _is_preamble(clause.key, lexicon)), 0)
    clause = clauses[index]
    order = lexicon.prohibitions.match(clause.key)
    if (
        not order
        or not lexicon.choices.match(clause.key[order.end() :].lstrip())
        or "?" in sentence.ending
        or lexicon.firm.search(sentence.key)
    ):
        return str(sentence), []
    action = clause.text.split(maxsplit=len(order[0].split()))[-1]
    advice = f"{'I' if clause.text[0].isupper() else 'i'}t's safer not to {action}"
    clauses[index] = replace(clause, text=advice, key=fold(advice))
    return str(replace(sentence, clauses=tuple(clauses))), [Finding("bossy", clause.text, f"Say: {advice}.")]


def _is_preamble(key: str, lexicon: Lexicon) -> bool:
    # "No" is kept out of the greetings, or "no honey" would read as one.
    return key == "no" or bool(lexicon.greetings.fullmatch(key))
