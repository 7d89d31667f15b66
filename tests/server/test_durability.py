"""Which calls wait for the disk."""

import pytest


@pytest.mark.parametrize(
    ("tool", "arguments", "vital"),
    [
        ("get_my_people", {}, False),
        ("check_situation", {"text": "there is a fire in my kitchen"}, True),
        ("notify_trusted_contact", {"contact": "Anna", "message": "I am home now"}, True),
        ("check_item", {"name": "kettle"}, True),
    ],
)
def test_only_the_time_last_heard_may_be_lost_to_a_power_cut(world, tool, arguments, vital):
    home, store = world.home("elder"), world.services.store
    world.advance(minutes=10)
    statements = []
    for db in store._idle:
        db.set_trace_callback(statements.append)
    assert not home.device.call(tool, **arguments).failed
    waits = [statement for statement in statements if "synchronous" in statement]
    assert waits == [
        f"PRAGMA {file}.synchronous={'FULL' if vital else 'NORMAL'}" for file in ("main", "fleeting")
    ]
