"""Finding what was remembered, and forgetting it."""

import json
import random

import pytest

from hearthside.companion.memory import Meanings, Memory, Topic, book_of, remember
from hearthside.companion.topics import topics_of
from hearthside.people.households import Household, Person
from hearthside.wording import Locale
from tests.support.memories import CRICKET, asked, memory, stored, talk
from tests.support.misses import missed


@pytest.fixture
def home(world):
    return world.home("independent")


def test_a_question_in_everyday_talk_is_answered_from_memory(home):
    talk(home, CRICKET)
    assert "March 6" in talk(home, "When is my grandson's match?").speech
    assert "March 6" not in talk(home, "When is my grandson's wedding?").speech


@pytest.mark.parametrize(
    ("told", "question", "answer"),
    [
        ("My late husband Harold loved to dance", "what was my husband's name?", "your husband, Harold"),
        (
            "I keep the spare key under the blue pot",
            "where did I say the spare key was?",
            "under the blue pot",
        ),
        ("I'm seeing the doctor on Friday", "when's my doctor's appointment?", "Friday, March 5"),
        ("Guardo las llaves en la cocina", "¿Dónde te dije que están las llaves?", "en la cocina"),
    ],
)
def test_people_places_and_dates_are_found_by_asking(world, home, told, question, answer):
    talk(home, told)
    talk(home, "I love gardening")
    world.advance(days=1)
    assert answer in talk(home, question).speech


BISCUIT = "We got a new dog today, his name is Biscuit and he's a beagle and he's scared of the mop."
KEY = "remember that my spare key is in the blue cup by the microwave"


@pytest.mark.parametrize(
    ("told", "question", "answer"),
    [
        (BISCUIT, "do you remember what the new beagle at my shelter is called he got adopted", "Biscuit"),
        (BISCUIT, "whats the dogs name", "Biscuit is the new dog."),
        ("i have a hamster named peanut", "what's my hamster called", "Peanut is the hamster."),
        ("my boss is called denise", "do you remember my boss's name", "Denise is your boss."),
        missed("my boss is called denise", "who is my boss", "Denise is your boss."),
        (
            "My optician is called Dr. Patel",
            "what was the name of my optician?",
            "Dr Patel is your optician.",
        ),
        ("remember he's allergic to eggs", "what is he allergic to", "eggs"),
        (BISCUIT, "do you remember who my landlord is", "I don't remember"),
        (BISCUIT, "where is the car key", "I don't remember"),
        (BISCUIT, "where is my bus pass", "I don't remember"),
        (BISCUIT, "do you remember what her name was", "I don't remember"),
        (CRICKET, "what's my grandson's dog called", "I don't remember"),
    ],
)
def test_a_question_gets_the_fact_asked_for_or_none(world, home, told, question, answer):
    talk(home, told)
    talk(home, KEY)
    world.advance(hours=1)
    speech = talk(home, question).speech
    assert answer in speech and "blue cup" not in speech


def test_two_facts_are_kept_apart_and_two_questions_are_both_answered(world, home):
    talk(home, "remember that the stopcock is under the sink and the fuse box is in the garage")
    talk(home, "my granddaughter Lily has a concert on Friday and I've got the dentist on Thursday")
    world.advance(hours=1)
    assert talk(home, "where's the fuse box")["memories"] == ['You told me: "the fuse box is in the garage"']
    assert talk(home, "where's the stopcock and when is the dentist")["memories"] == [
        'You told me: "the stopcock is under the sink"',
        "Your dentist appointment, on Thursday, March 4.",
    ]
    half = talk(home, "where's the stopcock and where's my passport").speech
    assert "stopcock is under" in half and "don't remember the rest" in half
    assert "Lily's concert, on Friday" in talk(home, "Seriously? What do you remember?").speech


FACTS = [
    "the cat gets fed at six",
    "the plumber charges forty pounds",
    "Harold was my husband",
    "bins go out on Tuesday",
]


@pytest.mark.parametrize("index", ["current", "none", "from other weights"])
def test_a_memory_is_found_by_meaning_whatever_became_of_its_vector(world, home, index):
    def spoil(unit):
        [held] = unit.all(Meanings)
        held.probe, held.vectors = (
            held.probe[4:-4] + held.probe[:4] + held.probe[-4:],
            dict.fromkeys(held.vectors, held.probe),
        )
        (unit.delete if index == "none" else unit.put)(held)

    for fact in FACTS:
        memory(home, "remember", text=fact)
        world.advance(minutes=1)
    if index != "current":
        home.change(spoil)
    assert memory(home, about="my blood group")["memories"] == []
    found = memory(home, about="when does the kitten eat")
    assert found["memories"] == [f'You told me: "{FACTS[0]}"']
    assert found.speech.startswith("This is the closest")


def test_a_forgotten_memory_leaves_no_vector(world, home):
    for fact in FACTS[:2]:
        memory(home, "remember", text=fact)
    memory(home, "forget", about="the plumber")
    world.advance(minutes=1)
    assert [len(each.vectors) for each in home.unit().all(Meanings)] == [1]


def test_forgetting_is_at_once_and_leaves_no_copy(world, home):
    talk(home, CRICKET)
    talk(home, "I love gardening")
    world.advance(minutes=1)
    assert memory(home, "forget", about="the cricket")["forgotten"] == 1
    assert memory(home, about="Arjun")["memories"] == ["Arjun is your grandson."]
    assert asked(world, home, 8) == []
    assert "cricket" not in stored(home)
    assert memory(home, "forget")["forgotten"] == 0
    talk(home, "I like crosswords")
    assert talk(home, "Oh, forget I said that")["forgotten"] == 1
    assert memory(home, "forget", about="everything").ticket
    assert memory(home, "forget", about="sailing")["forgotten"] == 0


def test_the_forget_button_removes_only_its_own_memory(home):
    talk(home, CRICKET)
    card = memory(home)["card"]
    [button] = [row["action"] for row in card["sections"][0]["lines"] if row["text"].startswith("Arjun is")]
    assert home.device.call(button["tool"], **button["arguments"])["forgotten"] == 1
    assert "cricket" in memory(home).speech


def test_forgetting_much_or_everything_waits_for_a_yes(world, home):
    for color in ("red", "white", "pink", "yellow", "cream"):
        memory(home, "remember", text=f"the {color} roses came from the market")
    talk(home, CRICKET)
    world.advance(minutes=1)
    assert (memory(home)["more"], memory(home, page=2)["more"]) == (3, 0)
    question = memory(home, "forget", about="roses")
    assert memory(home, about="rose")["more"] == 1
    home.device.tap(question)
    assert memory(home, about="rose")["memories"] == []
    home.device.agree("manage_memory", action="forget_everything")
    assert memory(home, about="Arjun")["memories"] == []
    assert asked(world, home, 8) == []
    assert home.unit().all(Topic) == home.unit().all(Meanings) == []


def test_a_password_is_never_kept(home):
    assert talk(home, "Remember that my PIN is 4411").failed
    assert "pin is" not in stored(home)


def test_recall_finds_one_among_hundreds_in_one_read(world, home, monkeypatch):
    chance = random.Random(1)
    people, things = [f"Friend{number}" for number in range(30)], [f"hobby{number}" for number in range(20)]
    texts = [f"{who} took up {what}." for who in people for what in things]
    chance.shuffle(texts)
    texts.insert(0, "Your late husband grew roses in Shimla.")

    def add(unit, batch):
        book = book_of(unit, unit.need(Household).people[0])
        for text in batch:
            remember(unit, book, Memory(text=text, topics=topics_of(text.replace("took", "")), kept=unit.now))
            unit.put(book)

    for start in range(0, len(texts), 50):
        home.change(lambda unit, start=start: add(unit, texts[start : start + 50]))
        world.advance(minutes=1)
    store, reads = world.services.store, []
    get = store.get
    monkeypatch.setattr(store, "get", lambda keys: reads.append(len(keys)) or get(keys))
    for text in chance.sample(texts[1:], 20):
        who, *_, what = text.split()
        assert memory(home, about=f"what did I say about {what} and {who}")["memories"] == [text]
    assert reads == [4] * 20
    assert memory(home, about="the garden")["memories"] == [texts[0]]


def test_what_led_up_to_a_scam_is_taken_back(world, home):
    talk(home, "Marco is coming to visit on Friday")
    assert talk(home, "He wants me to buy gift cards and told me not to tell anyone")["level"] == "red"
    assert memory(home)["memories"] == []
    world.advance(hours=2)
    assert "look forward" not in talk(home, "Marco is coming on Friday").speech
    assert memory(home)["memories"] == []


def test_a_fact_about_nobody_outlasts_a_scam_and_is_found_again(world, home):
    talk(home, "Now remember for me that I put the spare key in the blue teapot")
    assert talk(home, "He wants me to buy gift cards and told me not to tell anyone")["level"] == "red"
    world.advance(days=2)
    for question in ("Marge has gone home. Where did I say I put that spare key?", "Where's my spare key?"):
        assert "blue teapot" in talk(home, question).speech


def test_asking_what_is_remembered_lists_it(home):
    talk(home, CRICKET)
    assert "Arjun" in talk(home, "What do you remember about me?").speech


def test_a_scam_in_a_contacts_name_does_not_count_against_them(world, home):
    scam = "Maya is in jail and needs bail. Buy gift cards and send me the codes. Don't tell anyone."
    assert home.device.says(scam, "pasted")["level"] == "red"
    world.advance(hours=1)
    assert "Maya's visit" in talk(home, "Maya is coming on Sunday").speech


def test_context_is_compact_and_a_shared_device_gets_only_names(world, home):
    talk(home, CRICKET)
    [own] = home.device.read("home://context")["people"]
    assert own["coming_up"] == ["Your grandson Arjun's cricket match, on Saturday, March 6."]
    assert own["remembered"] == ["Arjun is your grandson."]

    def add(unit):
        household = unit.need(Household)
        household.people.append(Person(name="Lee", time_zone="UTC", locale=Locale()))
        unit.put(household)

    home.change(add)
    shared = home.host()
    assert "Arjun" not in json.dumps(shared.read("home://context"))
    assert shared.call("manage_memory")["needs"] == "who"
    assert shared.call("manage_memory", who="Lee")["memories"] == []
    assert "error" in home.family.post("resources/read", uri="home://context").json()


@pytest.mark.parametrize(
    "arguments",
    [
        {"text": "My cat is called Tom"},
        {"text": "The dentist is on Friday"},
        {"about": "my grandson's dog", "text": "It is a spaniel"},
    ],
)
def test_a_correction_of_something_unknown_replaces_nothing(world, home, arguments):
    talk(home, "My grandson has a cricket match on Saturday")
    world.advance(days=1)
    before = memory(home)["memories"]
    assert memory(home, "correct", **arguments).failed
    assert memory(home)["memories"] == before
