"""On AWS each store call is a network round trip, and a request makes them one after another."""

import pytest

from benchmarks.speed import commands, pages, turns
from benchmarks.speed.counting import Counting, count_turn
from benchmarks.speed.tools import CASES, resources, tools_without_a_case
from hearthside.people.households import Household
from hearthside.server.catalog import RESOURCES
from tests.host.device import Device
from tests.support.world import Provider, World

# Calls that are over the budget, with exactly what each takes.
KNOWN_EXCESS = {
    # The operator's switch before the tool's own read, and the day's count of calls after it.
    "a demo visitor": "query query query commit",
}


def check(store, name):
    assert store.trips[0] == "query", "the token was not checked"
    assert (None if store.within_budget else " ".join(store.trips)) == KNOWN_EXCESS.get(name), store.details


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    with World(tmp_path_factory.mktemp("trips")) as world:
        senders = {**world.services.senders, "responder": Provider("responder")}
        # With a model, as on AWS, calls also queue work for it. None may ask it anything.
        world.restart(store=Counting(world.services.store), model=object(), senders=senders)
        yield world


def test_every_tool_page_and_command_is_in_the_benchmark():
    assert tools_without_a_case() + pages.routes_without_a_case() + commands.commands_without_a_case() == []


@pytest.mark.parametrize("case", [case for case in CASES if not case.long], ids=lambda case: case.name)
def test_a_tool_takes_two_round_trips_to_read_and_three_to_write(counted, case):
    home = counted.home("elder", real=True)
    arguments = case.prepare(home)
    store = counted.services.store.from_now()
    result = (home.family if case.family else home.device).call(case.tool, **arguments)
    assert not result.failed, result.speech
    check(store, case.name)


@pytest.mark.parametrize("case", [case for case in turns.CASES if not case.long], ids=lambda case: case.name)
def test_a_device_turn_takes_no_more_than_a_tool_and_encodes_no_words_twice(counted, case):
    home = counted.home("elder", real=True)
    assert not count_turn(home, **case.prepare(home)).repeated
    check(counted.services.store, case.name)


def test_a_refused_call_reads_nothing_again(counted):
    home = counted.home("elder", real=True)
    store = counted.services.store.from_now()
    assert home.device.call("update_home", remove=["harpsichord"]).failed
    check(store, "a refusal")


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("is my Graco stroller recalled", "what should I do about it"),
        ("what is left on my safety plan", "I have done the first one"),
        ("the roses came out this week", "what is left on my safety plan"),
    ],
)
def test_a_turn_that_follows_another_takes_no_extra_trip(counted, first, then):
    device = Device(counted.home("elder", real=True))
    device.say(first)
    store = counted.services.store.from_now()
    device.say(then)
    check(store, then)


@pytest.mark.parametrize("uri", [uri for uri in resources() if uri in RESOURCES])
def test_a_resource_takes_two_round_trips(counted, uri):
    home = counted.home("elder", real=True)
    store = counted.services.store.from_now()
    home.device.read(uri)
    check(store, uri)


def test_a_visitor_to_the_public_demo(counted):
    def visit(unit):
        (household := unit.need(Household)).visitor = True
        unit.put(household)

    home = counted.home("elder")
    home.change(visit)
    store = counted.services.store.from_now()
    assert not home.device.call("get_my_people").failed
    check(store, "a demo visitor")
