"""Turn CPSC's JSON replies and NHTSA's flat file into notices."""

import gzip
import html
import logging
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path

from pydantic import BaseModel, Field, JsonValue, TypeAdapter, ValidationError
from pydantic.alias_generators import to_pascal

from hearthside.recalls.notice import FeedError, Load, Notice, Passage

log = logging.getLogger(__name__)

MAX_REPLY_BYTES = 200_000_000
# CPSC has published more than this, so a smaller file is an extract.
WHOLE_HISTORY = 9_000
_MAX_UNREADABLE_SHARE = 0.1
_TAG = re.compile(r"</?(?:a|b|i|p|u|br|em|strong|span|div|sup|font|ul|li|table|tr|td)\b[^<>]{0,500}>", re.I)
_REPLY = TypeAdapter(list[dict[str, JsonValue]])


class _Part(BaseModel, coerce_numbers_to_str=True):
    Name: str | None = None
    Model: str | None = None
    Option: str | None = None
    UPC: str | None = None
    URL: str | None = None
    Caption: str | None = None


class _Record(BaseModel, alias_generator=to_pascal, coerce_numbers_to_str=True):
    recall_number: str
    recall_date: datetime
    title: str
    description: str | None = None
    consumer_contact: str | None = None
    products: list[_Part] | None = None
    hazards: list[_Part] | None = None
    remedies: list[_Part] | None = None
    injuries: list[_Part] | None = None
    remedy_options: list[_Part] | None = None
    manufacturers: list[_Part] | None = None
    importers: list[_Part] | None = None
    distributors: list[_Part] | None = None
    images: list[_Part] | None = None
    upcs: list[_Part] | None = Field(None, alias="ProductUPCs")
    url: str | None = Field(None, alias="URL")


def _plain(text: str | None) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", text or "")).split())


def _column(parts: list[_Part] | None, name: str = "Name") -> tuple[str, ...]:
    return tuple(text for part in parts or () if (text := _plain(getattr(part, name))))


def _address(url: str | None) -> str:
    return url.strip() if url and url.strip().lower().startswith(("https://", "http://")) else ""


def _passage(texts: Iterable[str | None], *limits: int) -> Passage:
    """Feeds cut text at a column's width without saying so: a text of just that length is suspect."""
    raw = [text for text in texts if text]
    text = _plain(" ".join(raw))
    at_limit = any(limit - 1 <= len(part) <= limit for part in raw for limit in limits)
    return Passage(text=text, cut_off=at_limit or text.endswith(("...", "…")))


def _cpsc_notice(record: _Record) -> Notice:
    models = _column(record.products, "Model")
    firms = _column(record.manufacturers) + _column(record.importers) + _column(record.distributors)
    return Notice(
        # The website writes 26-290 for the API's 26290.
        number=record.recall_number.replace("-", "").strip(),
        source="cpsc",
        date=record.recall_date.date(),
        title=_plain(record.title),
        url=_address(record.url),
        products=_column(record.products) + tuple(f"Model {model}" for model in models),
        description=_plain(record.description),
        hazard=_passage((part.Name for part in record.hazards or ()), 500),
        remedy=_passage((part.Name for part in record.remedies or ()), 500),
        injuries=_passage((part.Name for part in record.injuries or ()), 300),
        remedy_options=_column(record.remedy_options, "Option"),
        contact=_plain(record.consumer_contact),
        firms=firms,
        upcs=_column(record.upcs, "UPC"),
        captions=_column(record.images, "Caption"),
        image_url=_address(next(iter(_column(record.images, "URL")), "")),
    )


def read_cpsc(reply: bytes) -> tuple[Notice, ...]:
    """The notices in one API reply. Raises FeedError for CPSC's error record, which comes as HTTP 200."""
    try:
        records = _REPLY.validate_json(reply.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise FeedError(
            "This is not a whole JSON list of CPSC recalls. Fetch it with format=json."
        ) from error
    notices = []
    for record in records:
        if str(record.get("Title")).startswith("Error retrieving"):
            raise FeedError("CPSC sent its error record in place of recalls. Try again later.")
        try:
            notices.append(_cpsc_notice(_Record.model_validate(record)))
        except ValidationError:
            continue
    readable = tuple(notice for notice in notices if notice.number)
    _check_readable(len(records) - len(readable), len(records), "CPSC")
    return readable


def _check_readable(unreadable: int, total: int, agency: str) -> None:
    if unreadable > total * _MAX_UNREADABLE_SHARE:
        raise FeedError(
            f"{unreadable} of {total} {agency} records could not be read. Check that the format is unchanged."
        )
    if unreadable:
        log.warning("Skipped %d unreadable %s records", unreadable, agency)


def read_cpsc_file(path: Path) -> Load:
    """A saved reply, as `.json` or `.json.gz`."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            reply = file.read(MAX_REPLY_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise FeedError(f"Could not read {path.name}: {error}. Give a .json or .json.gz reply.") from error
    if len(reply) > MAX_REPLY_BYTES:
        raise FeedError(f"{path.name} is over {MAX_REPLY_BYTES // 10**6} MB. Split it by date.")
    notices = read_cpsc(reply)
    return Load("cpsc", notices, whole=len(notices) >= WHOLE_HISTORY)


# Columns of NHTSA's flat file, from its RCL.txt.
_CAMPAIGN, _MAKE, _MODEL, _FIRM, _BEGUN, _ENDED, _TYPE, _RECEIVED = 1, 2, 3, 7, 8, 9, 10, 15
_DEFECT, _CONSEQUENCE, _REMEDY, _NOTES = 19, 20, 21, 22


def _campaign(rows: list[list[str]]) -> Notice:
    first = rows[0]
    made = None
    if all(row[_BEGUN] and row[_ENDED] for row in rows):
        begun, ended = min(row[_BEGUN] for row in rows), max(row[_ENDED] for row in rows)
        made = (date.fromisoformat(begun), date.fromisoformat(ended))
    return Notice(
        number=first[_CAMPAIGN],
        source="nhtsa",
        date=date.fromisoformat(first[_RECEIVED]),
        title=f"{_plain(first[_FIRM])} Recalls Child Car Seats",
        url=f"https://www.nhtsa.gov/recalls?nhtsaId={first[_CAMPAIGN]}",
        products=tuple(sorted({_plain(f"{row[_MAKE]} {row[_MODEL]}") for row in rows})),
        description=_plain(first[_DEFECT]),
        hazard=_passage([first[_CONSEQUENCE]], 2000),
        remedy=_passage([first[_REMEDY]], 2000, 6000),
        contact=_plain(first[_NOTES]),
        firms=(_plain(first[_FIRM]),),
        made=made,
    )


def read_nhtsa(lines: Iterable[bytes]) -> Load:
    """The child-seat campaigns in the flat file, which has a row per model and no quoting."""
    campaigns: dict[str, list[list[str]]] = defaultdict(list)
    for line in lines:
        if b"\tC\t" in line:
            row = line.decode("latin-1").rstrip("\r\n").split("\t")
            if len(row) > _NOTES and row[_TYPE] == "C" and row[_CAMPAIGN].isalnum():
                campaigns[row[_CAMPAIGN]].append(row)
    notices = []
    for rows in campaigns.values():
        try:
            notices.append(_campaign(rows))
        except ValueError:
            continue
    if not notices:
        raise FeedError("No child-seat recalls were found. Give NHTSA's tab-separated recall file.")
    _check_readable(len(campaigns) - len(notices), len(campaigns), "NHTSA")
    return Load("nhtsa", tuple(notices), whole=True)
