from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from hearthside.base.services import SendFailed
from hearthside.cli import main
from tests.accounts.family import Family, pairing_code, text_of


def test_a_stranger_gets_the_same_page_and_no_code(world, anna):
    stranger = Family(world, "nana@example.com")
    assert anna.ask_for_code()
    assert stranger.ask_for_code() is None
    assert stranger.asked.text.replace("nana@", "anna@") == anna.asked.text
    assert stranger.enter("1234 5678").text.replace("nana@", "anna@") == anna.enter("1234 5678").text


@pytest.mark.parametrize(
    "typed",
    [
        lambda code: code,
        lambda code: f" {code.replace(' ', '-')}\n",
        lambda code: code.translate(str.maketrans("0123456789", "०१२३४५६७८९")),
    ],
)
def test_a_code_and_address_work_as_people_type_them_and_only_once(world, anna, typed):
    elsewhere = Family(world, " Anna@Example.com ")
    code = elsewhere.ask_for_code()
    assert "The home of Ruth" in text_of(elsewhere.enter(typed(code)))
    assert Family(world, anna.email).enter(code).status_code == 400


def test_a_code_dies_after_five_wrong_tries_or_ten_minutes(world, anna):
    code = anna.ask_for_code()
    assert [anna.enter("0").status_code for _ in range(5)] == [400] * 5
    assert anna.enter(code).status_code == 400
    code = anna.ask_for_code()
    world.advance(minutes=10)
    assert anna.enter(code).status_code == 400


def test_an_address_gets_ten_codes_a_day(anna):
    assert [bool(anna.ask_for_code()) for _ in range(10)] == [True] * 9 + [False]


def test_a_throttled_code_is_sent_again(world, anna):
    world.email.faults = [SendFailed("Throttling")]
    assert anna.ask_for_code() is None
    world.advance(seconds=3)
    assert "Your code" in world.email.letters[-1].body


def test_an_invitation_makes_one_household_and_a_mistake_loses_nothing(world):
    family = Family(world, "anna@example.com").invited().sign_in()
    mistake = family.create_household(phone="12")
    assert (mistake.status_code, 'value="Ruth"' in mistake.text) == (400, True)
    assert family.create_household().status_code == 200
    assert "needs an invitation" in text_of(family.create_household(name="Other"))


def test_with_no_email_the_operator_passes_the_code_on(world):
    printed = CliRunner().invoke(main, ["invite", "anna@example.com", "--data", str(world.folder)]).output
    world.now = datetime.now(UTC)
    world.restart(senders={})
    family = Family(world, "anna@example.com")
    assert family.ask_for_code() is None
    assert "Set up Hearthside" in text_of(family.enter(printed.partition("code is ")[2][:9]))


def test_signing_out_ends_the_session_and_the_family_page(world, anna):
    host, cookie = anna.family_page(), dict(anna.browser.cookies)
    assert host.call("get_status")["person"] == "Ruth"
    anna.browser.post("/signin/out")
    anna.browser.cookies.update(cookie)
    assert anna.page().url.path == "/signin"
    assert host.post("tools/list").status_code == 401


@pytest.mark.parametrize(
    "then", ["https://evil.example", "//evil.example", "/account\\@evil.example", "/\\evil.example"]
)
def test_signing_in_never_leads_off_the_site(anna, then):
    data = {"email": anna.email, "code": anna.ask_for_code()}
    reply = anna.browser.post("/signin/code", params={"then": then}, data=data, follow_redirects=False)
    assert reply.headers["location"] == "/account"


def test_a_pairing_code_works_once_as_typed_and_briefly(world, anna):
    def pair(code):
        return world.http.post("/api/pair", json={"code": code})

    code, late = (pairing_code(anna.post("pair")) for _ in range(2))
    assert pair(f" {code.lower().replace('-', ' ')} ").status_code == 200
    assert "wrong or too old" in pair(code).json()["speech"]
    world.advance(minutes=10)
    assert pair(late).status_code == 400


def test_guessing_codes_is_cut_off(world, anna):
    code = pairing_code(anna.post("pair"))
    for _ in range(30):
        world.http.post("/api/pair", json={"code": "AAAA-AAAA"})
    assert "too many tries" in world.http.post("/api/pair", json={"code": code}).json()["speech"]


def test_the_privacy_and_terms_pages_name_the_operator_as_text(world, monkeypatch):
    assert "has not yet given their name" in world.http.get("/privacy").text
    monkeypatch.setenv("HEARTHSIDE_OPERATOR_NAME", "Care <Co>")
    monkeypatch.setenv("HEARTHSIDE_OPERATOR_CONTACT", "help@example.org")
    assert all("Care &lt;Co&gt;" in world.http.get(path).text for path in ("/privacy", "/terms"))
