"""The arrays of an index, and how notices are filed into them without rereading those already there."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hearthside.recalls.notice import Notice
from hearthside.recalls.scope import read_scope
from hearthside.recalls.terms import Term, notice_terms
from hearthside.recalls.words import sound_group

Arrays = dict[str, NDArray[Any]]

_LONGEST_MISHEARD = 20


def hashes(terms: Iterable[str]) -> NDArray[np.uint64]:
    digests = b"".join(hashlib.blake2b(term.encode(), digest_size=8).digest() for term in terms)
    return np.frombuffer(digests, dtype="<u8")


def entry(arrays: Arrays, name: str, place: int) -> NDArray[Any]:
    """Entries of varying length lie end to end in `name`, and `name_at` says where each starts."""
    start, end = arrays[f"{name}_at"][place : place + 2].tolist()
    return arrays[name][start:end]


def _packed(name: str, entries: Sequence[bytes]) -> Arrays:
    starts = np.cumsum([0, *map(len, entries)], dtype=np.uint32)
    return {name: np.frombuffer(b"".join(entries), dtype=np.uint8), f"{name}_at": starts}


def _unpacked(arrays: Arrays, name: str) -> list[bytes]:
    return [entry(arrays, name, place).tobytes() for place in range(len(arrays[f"{name}_at"]) - 1)]


EMPTY: Arrays = {
    "numbers": np.array([], dtype=str),
    "sources": np.array([], dtype=str),
    "dates": np.array([], dtype="datetime64[D]"),
    "terms": hashes([]),
    "groups": np.array([], dtype=str),
    **_packed("rows", []),
    **_packed("names", []),
    **_packed("scopes", []),
    **_packed("notices", []),
}


def _with_names(arrays: Arrays, terms: set[str]) -> Arrays:
    groups = dict(zip(arrays["groups"].tolist(), _unpacked(arrays, "names"), strict=True))
    added: dict[str, set[str]] = defaultdict(set)
    for term in terms:
        if term.startswith((Term.NAME, Term.NAME_MENTIONED)) and len(name := term[2:]) < _LONGEST_MISHEARD:
            added[sound_group(name)].add(name)
    for group, names in added.items():
        held = zlib.decompress(groups[group]).decode().split() if group in groups else []
        groups[group] = zlib.compress(" ".join(sorted(names.union(held))).encode())
    ordered = sorted(groups)
    return {"groups": np.array(ordered, dtype=str), **_packed("names", [groups[group] for group in ordered])}


def _with_terms(arrays: Arrays, filed: list[NDArray[np.uint64]], moved_to: NDArray[np.int64]) -> Arrays:
    """`moved_to` gives the new row of each old row and then each added one, or -1 where it was replaced."""
    added = np.arange(len(arrays["numbers"]), len(moved_to)).repeat([len(terms) for terms in filed])
    rows = moved_to[np.concatenate([arrays["rows"], added])]
    terms = np.concatenate([arrays["terms"].repeat(np.diff(arrays["rows_at"])), *filed])[rows >= 0]
    order = np.argsort(terms, kind="stable")
    distinct, starts = np.unique(terms[order], return_index=True)
    return {
        "terms": distinct,
        "rows": rows[rows >= 0][order].astype(np.min_scalar_type(len(moved_to))),
        "rows_at": np.append(starts, len(terms)).astype(np.uint32),
    }


def with_notices(arrays: Arrays, notices: Sequence[Notice]) -> Arrays:
    scopes, texts = _unpacked(arrays, "scopes"), _unpacked(arrays, "notices")
    filed, all_terms = [], set()
    for notice in notices:
        scope = read_scope(notice)
        terms = notice_terms(notice, scope)
        all_terms |= terms
        filed.append(hashes(terms))
        scopes.append(scope.model_dump_json(exclude_defaults=True).encode())
        texts.append(zlib.compress(notice.model_dump_json(exclude_defaults=True).encode()))
    numbers = [*arrays["numbers"].tolist(), *(notice.number for notice in notices)]
    sources = [*arrays["sources"].tolist(), *(notice.source for notice in notices)]
    dates = [*arrays["dates"].tolist(), *(notice.date for notice in notices)]
    latest = {number: place for place, number in enumerate(numbers)}
    kept = sorted(latest.values(), key=lambda place: (dates[place], numbers[place]))
    moved_to = np.full(len(numbers), -1, dtype=np.int64)
    moved_to[kept] = np.arange(len(kept))
    return {
        "numbers": np.array(numbers, dtype=str)[kept],
        "sources": np.array(sources, dtype=str)[kept],
        "dates": np.array(dates, dtype="datetime64[D]")[kept],
        **_with_terms(arrays, filed, moved_to),
        **_with_names(arrays, all_terms),
        **_packed("scopes", [scopes[place] for place in kept]),
        **_packed("notices", [texts[place] for place in kept]),
    }
