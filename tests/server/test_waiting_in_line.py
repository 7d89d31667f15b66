"""The encoder is the one slow step of a turn, and an emergency waits for nobody else's."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx2
import pytest

from benchmarks.load import INDIRECT
from benchmarks.speed.tools import CHAT, FIRE, talk
from hearthside.host.agent import Claude
from hearthside.host.app import create_app
from hearthside.language.model import Reader, shipped
from hearthside.server.catalog import RESOURCES
from tests.host.device import Device
from tests.host.test_agent import Scripted
from tests.support.world import SITE

ROSES = "the roses came out this week"


@pytest.fixture
def encoded(world, monkeypatch):
    texts, encode = [], Reader.encode

    def noting(reader, text, most):
        texts.append(text)
        return encode(reader, text, most)

    monkeypatch.setattr(Reader, "encode", noting)
    return texts


def test_talk_past_a_question_is_encoded_once(home, encoded):
    device = Device(home)
    device.say("tell Anna I will be home at six")
    device.say(ROSES)
    assert encoded.count(ROSES) == 1


def test_words_that_the_host_sends_twice_are_encoded_once(world, home, encoded):
    claude = Claude(Scripted([[("check_situation", {"text": ROSES})], ["How lovely."]]), seconds=20)
    world.app.state.host = create_app(f"{SITE}/mcp", transport=httpx2.ASGITransport(world.app), claude=claude)
    assert len(Device(home).say(ROSES)["calls"]) == 2
    assert encoded.count(ROSES) == 1


def test_a_long_texts_passages_are_read_as_they_would_be_one_by_one(monkeypatch):
    def states():
        return [passage.states.tobytes() for passage in shipped().encode(talk(500))]

    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    together = states()
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    assert len(together) == 5
    assert together == states()


def test_no_words_are_held_from_one_request_to_the_next(home, encoded):
    home.device.says(ROSES)
    home.device.says(ROSES)
    assert encoded.count(ROSES) == 2


def test_small_talk_holds_up_neither_an_emergency_nor_a_call_without_words(world, monkeypatch):
    busy, ruth, alma = (world.home("elder") for _ in range(3))
    encode, begun, finish = Reader.encode, threading.Semaphore(0), threading.Event()

    def slowly(reader, text, most):
        if text == CHAT:
            begun.release()
            finish.wait(20)
        return encode(reader, text, most)

    monkeypatch.setattr(Reader, "encode", slowly)
    with ThreadPoolExecutor(51) as pool:
        chats = [pool.submit(busy.device.says, CHAT) for _ in range(50)]
        try:
            assert all(begun.acquire(timeout=10) for _ in range(min(os.cpu_count(), 50)))
            assert "Anna" in pool.submit(ruth.device.says, FIRE).result(10)["told"]
            assert pool.submit(alma.device.says, INDIRECT).result(10)["urgent"]
            assert pool.submit(ruth.family.call, "get_status").result(10)["incidents"]
            assert not any(chat.done() for chat in chats)
        finally:
            finish.set()
    assert {chat.result()["level"] for chat in chats} == {"green"}


def test_slow_ordinary_calls_do_not_hold_up_an_emergency(world, home, monkeypatch):
    begun, finish = threading.Semaphore(0), threading.Event()

    def slowly(*_):
        begun.release()
        return {"finished": finish.wait(20)}

    monkeypatch.setitem(RESOURCES, "home://waiting", replace(RESOURCES["home://waiting"], read=slowly))
    with ThreadPoolExecutor(51) as pool:
        polls = [pool.submit(home.device.read, "home://waiting") for _ in range(50)]
        try:
            assert all(begun.acquire(timeout=10) for _ in range(6))
            assert pool.submit(home.device.says, FIRE).result(10)["urgent"]
            assert not pool.submit(home.device.call, "answer_are_you_okay", okay=True).result(10).failed
        finally:
            finish.set()
    assert all(poll.result()["finished"] for poll in polls)
