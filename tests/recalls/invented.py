"""Invented notices in the shape of CPSC's and NHTSA's feeds."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path

import pytest

from hearthside.recalls import Load, RecallIndex, merge, read_cpsc

NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)
ERROR_RECORD = {
    "RecallID": 0,
    "RecallNumber": None,
    "RecallDate": None,
    "Title": "Error retrieving Recalls: The underlying provider failed on Open.",
    "Products": [],
}


def record(
    number, firm, product, description, day="2024-03-07", remedy="Stop using it and ask for a refund.", **more
):
    return {
        "RecallID": 1,
        "RecallNumber": number,
        "RecallDate": f"{day}T00:00:00",
        "LastPublishDate": f"{day}T00:00:00",
        "Title": f"{firm} Recalls {product} Due to Fall Hazard",
        "URL": f"https://recalls.example/{number}",
        "Description": description,
        "Products": [{"Name": product, "Model": ""}],
        "Hazards": [{"Name": "It can collapse."}],
        "Remedies": [{"Name": remedy}],
    } | more


RECORDS = [
    record(
        "90001",
        "Larkwood",
        "Perch High Chairs",
        "This recall involves Perch high chairs with model numbers LW-HC6900 and LW-HC7100 and UPC "
        "012345678905. The model number is printed under the tray. Model LW-HC8800 is not included.",
        remedy="Contact Larkwood for a free repair kit.",
    ),
    record(
        "90002",
        "Tumblewick",
        "Dozy Loungers",
        "This recall involves all Tumblewick Dozy loungers.",
        "2019-04-12",
    ),
    record(
        "90003", "Tumblewick", "Dozy Loungers", "All Dozy loungers are included in this recall.", "2023-01-09"
    ),
    record(
        "90004",
        "Norvale",
        "Strollers",
        "This recall involves strollers with model number NV450 manufactured between March 2021 and "
        "June 15, 2022. The date of manufacture is printed on the rear leg.",
    ),
    record(
        "90005", "Quenby", "Play Yards", "The play yards have model numbers beginning with QB063 or QB061."
    ),
    record(
        "90006",
        "Ashgrove",
        "Dressers",
        "Style numbers 55100 through 55180 are recalled. They weigh 120 pounds.",
    ),
    record(
        "90007",
        "Fennick",
        "Adult Bed Rails",
        "This recall involves model FK20. Only rails with lot numbers 240811 and 240925 are included.",
    ),
    record(
        "90008",
        "Orlop",
        "Space Heaters",
        "The recall involves model OH-12 with serial numbers 4A100200 through 4A100950.",
    ),
    record(
        "90009", "Marlowe", "Baby Gates", "Model Color 77310Walnut 30 inches 77320White UPC 0-11111- 99999-6"
    ),
    record("90010", "Pennyroyal", "Sorrel Bassinets", "The Sorrel bassinets are white with a gray canopy."),
    record(
        "90011",
        "Hathersage",
        "Drop-Side Cribs",
        "The cribs have model number 61030.",
        "2010-06-24",
        remedy="Ask for a free repair kit.",
    ),
    record(
        "90012",
        "Brightling",
        "Wagons",
        "This recall involves Brightling Rover wagons with model BR77. All colors of the wagon are included.",
        Products=[{"Name": "Rover Wagons"}],
    ),
    record("90014", "Yarrow", "Drop-Side Cribs", "This recall involves all Yarrow drop-side cribs."),
    record(
        "90015",
        "Ottery",
        "Swings",
        "This recall involves all Alder, Birch and Cedar swings. They were made from 2003 to 2009.",
    ),
    record(
        "90016", "Dunlin", "Walkers", "The model is DW10-B. Model DW10-B sold after May 2010 is not affected."
    ),
    record(
        "90013",
        "Cobbold",
        "Joggers",
        "Model CJ500 has serial numbers from 19010 11153 00001 to 19010 51248 00215.",
    ),
]


def load(records, whole=True):
    return Load("cpsc", read_cpsc(json.dumps(records).encode()), whole)


def index_of(records=RECORDS):
    return merge(RecallIndex.build([], []), load(records), NOW).index


def nhtsa_row(campaign="25C001000", model="ORBIT 65", kind="C", made=("20230101", "20230630")):
    row = [""] * 29
    row[1:4] = campaign, "WRENFIELD", model
    row[7:11] = "Wrenfield, Inc.", *made, kind
    row[15] = "20250203"
    row[19:22] = 'Certain "Orbit seats have a weak buckle\xe9.', "It can open.", "Dealers will repair it."
    return "\t".join(row).encode("latin-1") + b"\r\n"


def dataset(name):
    folder = Path(os.environ.get("HEARTHSIDE_DATASETS", Path(__file__).parents[3] / "shared/data"))
    if not (folder / "recalls" / name).exists():
        pytest.skip("set HEARTHSIDE_DATASETS to run against real recall records")
    return folder / "recalls" / name
