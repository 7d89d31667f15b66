"""The recalls that ship with Hearthside, for use until CPSC's history has been loaded."""

import datetime
import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel

from hearthside.recalls.index import RecallIndex
from hearthside.recalls.notice import Coverage, Notice, Passage


class _Entry(BaseModel, extra="forbid"):
    number: str
    date: datetime.date
    brands: tuple[str, ...]
    product: str
    every_model: bool = False
    models: str = ""
    models_begin: str = ""
    more_models: bool = False
    made: str = ""
    lot: str = ""
    label: str = ""
    hazards: tuple[str, ...]
    remedy: str
    url: str


def _description(entry: _Entry) -> str:
    """Worded as notices are, so that one reader serves both."""
    stated = (
        (entry.every_model, f"This covers all models of {entry.product}."),
        (entry.models, f"The models are {', '.join(entry.models.split())}."),
        (entry.models_begin, f"Model numbers begin with {', '.join(entry.models_begin.split())}."),
        (entry.more_models, "The recall is not limited to those."),
        (entry.made, f"It applies to those made {entry.made}."),
        (entry.lot, f"It applies only to lot {entry.lot}."),
        (entry.label, f"The number is found {entry.label}."),
    )
    return " ".join(sentence for fact, sentence in stated if fact)


@cache
def short_list_index() -> RecallIndex:
    listed = tomllib.loads(files(__package__).joinpath("short_list.toml").read_text(encoding="utf-8"))
    notices = [
        Notice(
            number=entry.number,
            source="short_list",
            date=entry.date,
            title=f"{entry.brands[0]} {entry.product}",
            url=entry.url,
            products=(entry.product,),
            description=_description(entry),
            hazard=Passage(text=" ".join(listed["hazards"][hazard] for hazard in entry.hazards)),
            remedy=Passage(text=listed["remedies"][entry.remedy]),
            firms=entry.brands,
        )
        for entry in map(_Entry.model_validate, listed["recalls"])
    ]
    newest = max(notice.date for notice in notices)
    coverage = Coverage(source="short_list", count=len(notices), newest=newest, checked_at=None)
    return RecallIndex.build(notices, [coverage])
