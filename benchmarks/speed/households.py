"""The store that is measured: a new household, an old one, their neighbours and the recall list."""

import json
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime, time, timedelta
from itertools import product
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from benchmarks.speed.tools import CHAT, FIRE
from hearthside.adapters.sqlite import DATABASE, FLEETING_DATABASE
from hearthside.base.records import new_id
from hearthside.base.unit import Unit
from hearthside.demo.households import ZONE, Demo
from hearthside.incidents.check_ins import reschedule, watch_of
from hearthside.people.households import Household
from tests.support.running import COMMAND, DATASETS, until
from tests.support.world import Home, World

NOTE = "benchmark.json"
RECALLS = DATASETS / "recalls/cpsc_all.json.gz"
YEAR = timedelta(days=365)
_PUT = "REPLACE INTO rows VALUES (?,?,?,?,?,?,?)"

_WHO = ("sister", "neighbour", "grandson", "niece", "friend", "nephew", "cousin", "brother", "doctor", "son")
_LIKES = ("roses", "chess", "jazz", "baking", "fishing", "opera", "cycling", "pottery", "birds", "trains")
_WHEN = ("in spring", "in summer", "in autumn", "in winter", "at weekends", "after work")
_THINGS = ("lamp", "heater", "fan", "blender", "dresser", "ladder", "iron", "rug", "radio", "chair")
_BRANDS = ("Aldway", "Brenmoor", "Corvell", "Dunhaven", "Elmsby", "Farrowgate")
_NAMES = ("Alma", "Boris", "Carla", "Dev", "Edith", "Farid", "Greta", "Hugo", "Ines", "Jonas")


class Size(NamedTuple):
    # Spread over ten years. Each leaves a memory, and some an item or an acquaintance.
    visits: int
    # The latest days are lived in full. No message or dose is kept for longer than ninety.
    days: int
    neighbours: int
    recalls: bool


FULL, SMALL = Size(520, 90, 10_000, RECALLS.exists()), Size(10, 2, 100, False)


def build(folder: Path, size: Size) -> None:
    if size.recalls:
        subprocess.run([*COMMAND, "recalls", "import", RECALLS, "--data", folder], check=True, stdout=2)
    with World(folder) as world:
        old = _live_ten_years(world, size)
        new = world.home("elder")
    with closing(sqlite3.connect(folder / DATABASE)) as db, db:
        # Work that fell due in the middle of a run would change what is being measured.
        db.execute("UPDATE rows SET due = due + ?", (YEAR.total_seconds(),))
        messages = [row for row in _rows(db, old.id) if row[1].startswith("kept#message#")]
        pattern = _rows(db, new.id) + messages[-10:]
        for neighbour in sorted(new_id() for _ in range(size.neighbours)):
            db.executemany(_PUT, [(neighbour, *row[1:]) for row in pattern])
        homes = {name: (home.demo, _rows(db, home.id)) for name, home in (("new", new), ("old", old))}
    (folder / NOTE).write_text(json.dumps({"size": size, "built": world.now.isoformat(), "homes": homes}))


def _rows(db: sqlite3.Connection, partition: str) -> list[tuple]:
    return db.execute("SELECT * FROM rows WHERE partition=?", (partition,)).fetchall()


def _expect_at(home: Home, *times: time) -> None:
    def change(unit: Unit) -> None:
        person = unit.need(Household).people[0]
        watch = watch_of(unit, person)
        watch.times = list(times)
        reschedule(unit, person, watch)

    home.change(change)


def _live_ten_years(world: World, size: Size) -> Home:
    world.now = datetime.now(UTC) - 10 * YEAR
    home = world.home("elder")
    call, agree = home.device.call, home.device.agree
    _expect_at(home)
    things = product(_BRANDS, _THINGS)
    for visit, (when, likes, who) in zip(range(size.visits), product(_WHEN, _LIKES, _WHO), strict=False):
        call("manage_memory", action="remember", text=f"my {who} enjoys {likes} {when}")
        if visit % 9 == 0:
            brand, thing = next(things)
            call("check_item", name=thing, brand=brand)
        if visit % 3 == 0:
            call("remember_person", name=_NAMES[visit % len(_NAMES)], text="we met at the library")
        world.advance(seconds=(10 * YEAR - timedelta(days=size.days)).total_seconds() / size.visits)
        world.services.store.purge(world.now.timestamp())
    # Each day's visit comes just before the check-in, whatever the hour at which the store is built.
    _expect_at(home, time((world.now.astimezone(ZoneInfo(ZONE)).hour + 3) % 24))
    for what, when in (("take my heart pill", "every day at 8 am"), ("put the bins out", "Mondays at 6 pm")):
        agree("set_reminder", what=what, when=when)
    for day in range(size.days):
        home.family.call("leave_note", text="Thinking of you today")
        call("check_in")
        call("share_moment", text=CHAT)
        call("manage_reminders", action="taken", what="heart pill")
        agree("notify_trusted_contact", contact="Anna", message="I am having a quiet day")
        if day % 30 == 0:
            home.device.says(FIRE)
        for incident in home.family.call("get_status")["incidents"]:
            home.family.call("respond_to_incident", incident=incident["id"], response="resolve")
        world.advance(days=1)
    call("check_in")
    for incident in home.family.call("get_status")["incidents"]:
        home.family.call("respond_to_incident", incident=incident["id"], response="resolve")
    world.advance(seconds=1)
    world.services.store.purge(world.now.timestamp())
    return home


class Saved:
    """A built store. Every sample starts from the same rows, so that the new household stays new."""

    def __init__(self, folder: Path, world: World) -> None:
        note = json.loads((folder / NOTE).read_text())
        self.size, self.built = Size(*note["size"]), datetime.fromisoformat(note["built"])
        self.homes = {name: Home(world, Demo(*demo)) for name, (demo, _) in note["homes"].items()}
        self.rows = {demo[0]: rows for demo, rows in note["homes"].values()}
        self._db = sqlite3.connect(folder / DATABASE, timeout=30)
        self._db.execute("ATTACH ? AS fleeting", (str(folder / FLEETING_DATABASE),))

    def _is_being_erased(self, home: Home) -> bool:
        # A job in a worker's hands is next due when its lease ends.
        soon = (datetime.now(UTC) + timedelta(minutes=5)).timestamp()
        return any(row[4] and row[4] < soon for row in _rows(self._db, f"erasure:{home.id}"))

    def reset(self, home: Home) -> None:
        # The server's worker may have taken over a deletion, and would go on to delete what is put back.
        until(lambda: not self._is_being_erased(home))
        with self._db as db:
            # Takes both files' locks in the server's own order.
            db.execute("BEGIN IMMEDIATE")
            db.execute("DELETE FROM fleeting.rows WHERE partition=?", (home.id,))
            db.execute("DELETE FROM rows WHERE partition GLOB 'limit:*'")
            db.execute("DELETE FROM rows WHERE partition GLOB 'member:*'")
            db.execute("DELETE FROM rows WHERE partition='recalls' AND sort GLOB 'kept#recall_recheck#*'")
            held = set(db.execute("SELECT sort, version FROM rows WHERE partition=?", (home.id,)))
            saved = {(row[1], row[2]): row for row in self.rows[home.id]}
            added = [(home.id, sort) for sort, _ in held - saved.keys()]
            db.executemany("DELETE FROM rows WHERE partition=? AND sort=?", added)
            db.executemany(_PUT, [saved[key] for key in saved.keys() - held])
