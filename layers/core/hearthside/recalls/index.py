"""All notices and their look-up terms in one file, which opens without being parsed."""

import io
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import BinaryIO, Self

import numpy as np
from pydantic import TypeAdapter

from hearthside.recalls.filing import EMPTY, Arrays, Spread, entry, term_hash, with_notices
from hearthside.recalls.notice import Coverage, Notice, Source
from hearthside.recalls.scope import Scope
from hearthside.recalls.words import sound_group

# Raise this whenever terms or scopes are read differently: older files are then rebuilt on opening.
FORMAT = 8
_COVERAGE = TypeAdapter(tuple[Coverage, ...])
_MEMBERS = ("format", "coverage", *EMPTY)


class CorruptIndexError(Exception):
    """The file cannot be trusted, so it must not be used to say that nothing was found."""


class RecallIndex:
    """Read-only, and so shareable between threads. Notices are known by row, oldest first."""

    def __init__(self, arrays: Arrays, coverage: Sequence[Coverage]) -> None:
        self._arrays = arrays
        # For one look-up at a time, a plain view is several times quicker than numpy.
        self._views = {name: array.data for name, array in arrays.items() if array.dtype.kind == "u"}
        self._groups = {group: place for place, group in enumerate(arrays["groups"].tolist())}
        self._common: dict[str, set[int]] = {}
        self.coverage = tuple(coverage)

    @classmethod
    def build(cls, notices: Iterable[Notice], coverage: Sequence[Coverage]) -> Self:
        return cls(with_notices(EMPTY, list(notices)), coverage)

    def updated(self, notices: Sequence[Notice], coverage: Sequence[Coverage], spread: Spread = map) -> Self:
        """With these notices added, in place of any of the same number."""
        return type(self)(with_notices(self._arrays, notices, spread) if notices else self._arrays, coverage)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Raises FileNotFoundError before the first poll, and CorruptIndexError for a damaged file."""
        with path.open("rb") as file:
            return cls._read(file)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls._read(io.BytesIO(data))

    @classmethod
    def _read(cls, file: BinaryIO) -> Self:
        try:
            # Reading an archive member to its end checks its CRC.
            with zipfile.ZipFile(file) as archive:
                arrays = {name: np.load(io.BytesIO(archive.read(name))) for name in _MEMBERS}
            index = cls(arrays, _COVERAGE.validate_json(arrays["coverage"].tobytes()))
        except (
            zipfile.BadZipFile,
            KeyError,
            ValueError,
            EOFError,
            OSError,
            RuntimeError,
            zlib.error,
        ) as error:
            raise CorruptIndexError(
                "The recall index is damaged. Delete it and load the recalls again."
            ) from error
        # An older format still holds good notices.
        return index if arrays["format"] == FORMAT else cls.build(index.notices(), index.coverage)

    def to_bytes(self) -> bytes:
        coverage = np.frombuffer(_COVERAGE.dump_json(self.coverage), dtype=np.uint8)
        arrays = self._arrays | {"format": np.array(FORMAT), "coverage": coverage}
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name in _MEMBERS:
                with archive.open(name, "w") as member:
                    np.save(member, arrays[name])
        return buffer.getvalue()

    def save(self, path: Path) -> None:
        """Replaces the file in one step, so a reader never meets half of it."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(self.to_bytes())
        Path(file.name).replace(path)

    def covers(self, source: Source) -> bool:
        """Whether the source's whole history is held."""
        return any(held.source == source and held.complete for held in self.coverage)

    def __len__(self) -> int:
        return len(self._arrays["numbers"])

    def dates(self, source: Source) -> list[date]:
        """When each of a source's notices was announced."""
        return list(self._arrays["dates"][self._arrays["sources"] == source].tolist())

    def rows(self, terms: Iterable[str]) -> set[int]:
        """The rows filed under any of the terms."""
        known, found = self._views["terms"], set[int]()
        for wanted in map(term_hash, terms):
            place = bisect_left(known, wanted)
            if place < len(known) and known[place] == wanted:
                found.update(entry(self._views, "rows", place))
        return found

    def is_filed(self, row: int, term: str) -> bool:
        """Whether a notice is filed under a common term. Such a term's many rows are cached."""
        if term not in self._common:
            self._common[term] = self.rows([term])
        return row in self._common[term]

    def names_near(self, name: str) -> list[str]:
        if (place := self._groups.get(sound_group(name))) is None:
            return []
        return zlib.decompress(entry(self._views, "names", place)).decode().split()

    def scope(self, row: int) -> Scope:
        return Scope.model_validate_json(entry(self._views, "scopes", row).tobytes())

    def number(self, row: int) -> str:
        return str(self._arrays["numbers"][row])

    def notice(self, row: int) -> Notice:
        return Notice.model_validate_json(zlib.decompress(entry(self._views, "notices", row)))

    def notices(self) -> Iterator[Notice]:
        return map(self.notice, range(len(self)))

    def __contains__(self, number: str) -> bool:
        return number in self._rows_by_number

    def find(self, number: str) -> Notice | None:
        row = self._rows_by_number.get(number.replace("-", ""))
        return None if row is None else self.notice(row)

    @cached_property
    def _rows_by_number(self) -> dict[str, int]:
        return {number: row for row, number in enumerate(self._arrays["numbers"].tolist())}
