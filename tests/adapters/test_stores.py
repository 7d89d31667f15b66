"""One contract for every store."""

import random
import sqlite3

import boto3
import pytest

from hearthside.adapters.bucket import Bucket
from hearthside.adapters.dynamodb import DynamoStore
from hearthside.adapters.folder import Folder
from hearthside.adapters.sqlite import SqliteStore
from hearthside.base.store import Conflict, Due, Key, Row, StoreUnavailable, Write
from tests.support.aws import create_tables, mocked_aws


@pytest.fixture(params=["sqlite", "dynamodb"])
def store(request, tmp_path):
    if request.param == "sqlite":
        yield SqliteStore(tmp_path)
    else:
        with mocked_aws():
            yield DynamoStore(*create_tables())


def row(sort, partition="home", version=1, body="{}", **fields):
    return Row(Key(partition, sort), version, body, **fields)


def put(row, expected=None):
    return Write("put", row.key, expected, row)


def test_a_row_comes_back_as_it_was_put(store):
    stored = row(
        "kept#a",
        version=2**62 - 1,
        body='{"t": "नमस्ते 🙂"}',
        due=1.8e9 + 0.125,
        lane="background",
        expires=2e9,
    )
    store.commit([put(stored)])
    assert store.get([stored.key, Key("home", "kept#b")]) == {stored.key: stored}


def test_a_query_keeps_to_its_partition_prefix_order_and_limit(store):
    rows = [row("kept#a#1"), row("kept#a#2"), row("kept#a#ü"), row("kept#b#1"), row("kept#a#1", "other")]
    store.commit([put(each) for each in rows])
    assert store.query("home", "kept#a#") == rows[:3]
    assert store.query("home", "kept#a#", limit=2, reverse=True) == [rows[2], rows[1]]
    assert store.query("home", "") == rows[:4]
    assert store.query("home", "kept#%") == []


def test_reads_go_past_a_page(store):
    big = [row(f"kept#big#{n}", body="x" * 300_000) for n in range(6)]
    small = [row(f"kept#small#{n:03}") for n in range(130)]
    for rows in (big, small[:100], small[100:]):
        store.commit([put(each) for each in rows])
    assert store.query("home", "kept#big#") == big
    assert len(store.get([each.key for each in small])) == 130


@pytest.mark.parametrize(
    "stale",
    [
        put(row("kept#a", version=3)),
        put(row("kept#a", version=3), expected=2),
        put(row("kept#absent"), expected=1),
        Write("delete", Key("home", "kept#a"), 2),
        Write("check", Key("home", "kept#a"), 2),
        Write("check", Key("home", "kept#a"), None),
    ],
)
def test_one_stale_write_stops_the_whole_transaction(store, stale):
    store.commit([put(row("kept#a"))])
    with pytest.raises(Conflict):
        store.commit([put(row("kept#new")), put(row("fleeting#words")), stale])
    assert store.query("home", "") == [row("kept#a")]
    assert store.query("home", "fleeting#") == []


def test_due_work_comes_earliest_first_from_every_household_and_one_lane(store):
    times = random.Random(1).sample(range(1000), 40)
    store.commit([put(row("live#job", f"home{at}", due=float(at))) for at in times])
    store.commit([put(row("live#slow", due=0.0, lane="background")), put(row("live#idle"))])
    expected = [Due(at, Key(f"home{at}", "live#job")) for at in sorted(times) if at <= 500]
    assert store.due("urgent", 500, 100) == expected
    assert store.due("urgent", 500, 3) == expected[:3]
    assert store.due("background", 500, 100) == [Due(0, Key("home", "live#slow"))]


def test_due_work_is_whole_and_in_order_when_one_household_has_most_of_it(store):
    rows = [row(f"live#job#{at}", "busy" if at % 10 else f"home{at}", due=float(at)) for at in range(80)]
    store.commit([put(each) for each in rows])
    assert store.due("urgent", 100, 60) == [Due(each.due, each.key) for each in rows[:60]]


def test_finished_work_is_no_longer_due(store):
    store.commit([put(row("live#job", due=1.0))])
    store.commit([put(row("live#job", version=2), expected=1)])
    assert store.due("urgent", 10, 10) == []


def test_expired_words_are_purged(store):
    kept = row("fleeting#b", expires=200.0)
    store.commit([put(row("fleeting#a", expires=100.0)), put(kept)])
    store.purge(150)
    assert store.query("home", "fleeting#") == [kept]


@pytest.mark.parametrize(
    "rows", [[row(f"kept#{n}") for n in range(101)], [row("kept#a", body="x" * 400_000)]]
)
def test_every_store_has_the_same_limits(store, rows):
    with pytest.raises(ValueError, match="at most"):
        store.commit([put(each) for each in rows])


@pytest.mark.parametrize(
    "remove",
    [
        lambda store: store.commit([Write("delete", Key("home", "fleeting#a"), 1)]),
        lambda store: store.commit([put(row("fleeting#a", version=2), expected=1)]),
        lambda store: store.purge(150),
    ],
    ids=["deleted", "replaced", "expired"],
)
def test_words_that_are_gone_leave_no_trace_on_disk(tmp_path, remove):
    def holding_them():
        return {file.stem for file in tmp_path.iterdir() if b"marmalade" in file.read_bytes()}

    store = SqliteStore(tmp_path)
    store.commit([put(row("fleeting#a", body="the marmalade secret", expires=100.0))])
    assert holding_them() == {"fleeting"}
    remove(store)
    assert not holding_them()


def test_an_alert_does_not_queue_behind_ordinary_writes(tmp_path):
    store = SqliteStore(tmp_path, wait_seconds=0.01)
    alert = row("live#alert", due=1.0)
    with store._ordinary:
        store.commit([put(alert._replace(priority="urgent"))])
        with pytest.raises(StoreUnavailable):
            store.commit([put(row("kept#a"))])
    assert store.query("home", "") == [alert]


def test_writes_in_bulk_wait_for_the_disk_once_at_the_end(tmp_path):
    store, statements = SqliteStore(tmp_path), []
    store._idle[0].set_trace_callback(statements.append)
    with store.in_bulk():
        for sort in ("kept#a", "kept#b"):
            store.commit([put(row(sort))])
    waits = [each.rpartition("=")[2] for each in statements if "main.synchronous" in each]
    assert waits == ["NORMAL", "NORMAL", "FULL"]


def test_a_locked_database_is_unavailable_and_recovers(tmp_path):
    store = SqliteStore(tmp_path, wait_seconds=0.01)
    other = sqlite3.connect(tmp_path / "hearthside.db", isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    with pytest.raises(StoreUnavailable):
        store.commit([put(row("kept#a"))])
    other.close()
    store.commit([put(row("kept#a"))])
    assert store.query("home", "") == [row("kept#a")]


def test_a_missing_table_is_unavailable():
    with mocked_aws(), pytest.raises(StoreUnavailable):
        DynamoStore("absent", "absent").query("home", "live#")


@pytest.fixture(params=["folder", "bucket"])
def files(request, tmp_path):
    if request.param == "folder":
        yield Folder(tmp_path)
    else:
        with mocked_aws():
            boto3.client("s3").create_bucket(Bucket="files")
            yield Bucket("files", tmp_path)


def test_a_file_is_fetched_as_last_written(files):
    assert files.fetch("a/b") is None
    for content in (b"one", b"one", b"two"):
        files.write("a/b", content)
        assert files.fetch("a/b").read_bytes() == content
    files.delete("a/b")
    assert files.fetch("a/b") is None
