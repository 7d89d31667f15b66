"""The family page, as a daughter would use it on her phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import PHONE, press


@pytest.fixture
def family(home, visit):
    def family(kind):
        person = home(kind)
        person.page.close()
        return person, lambda: visit(f"/family#token={person.demo['family_token']}", viewport=PHONE)

    return family


def test_an_alert_comes_first_and_can_be_taken_and_ended(family):
    ruth, open_page = family("elder")
    ruth.call("check_situation", text="I fell and I can't get up")
    page = open_page()
    expect(page.get_by_role("heading", level=2).first).to_contain_text("Ruth may need help now")
    expect(page.get_by_text("12 Example Lane")).to_be_visible()
    expect(page.get_by_text("No open alert")).to_have_count(0)

    press(page.get_by_role("button", name="I'm on it"))
    expect(page.get_by_role("button", name="I'm on it")).to_have_count(0)
    expect(page.locator(".sent .pill").first).to_have_text("Delivered")
    assert "Anna saw the alert" in ruth.waiting()[0]["speech"]
    press(page.get_by_role("button", name="It's over"))
    expect(page.get_by_text("No open alert")).to_be_visible()
    expect(page.get_by_text("12 Example Lane")).to_have_count(0)


def test_notes_reminders_and_check_in_times(family):
    ruth, open_page = family("elder")
    page = open_page()
    page.get_by_label("Hearthside will read this").fill("<i>Love you</i>, Mom")
    page.get_by_role("button", name="Leave the note").click()
    expect(page.get_by_role("listitem").filter(has_text="<i>Love you</i>, Mom")).to_contain_text(
        "hasn't heard"
    )

    page.get_by_text("Add a reminder").click()
    page.get_by_label("What", exact=True).fill("water the plants")
    page.get_by_label("When").fill("whenever")
    page.keyboard.press("Enter")
    expect(page.locator(".part", has_text="Add a reminder").get_by_role("status")).not_to_be_empty()
    expect(page.get_by_label("What", exact=True)).to_have_value("water the plants")
    expect(page.locator(".part [aria-disabled=true]")).to_have_count(0)
    page.get_by_label("When").fill("every day at 10 am")
    page.keyboard.press("Enter")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Cancel: water the plants").click()
    expect(page.get_by_text("There are no reminders")).to_be_visible()

    page.get_by_text("Change the times").click()
    page.get_by_label("Check-in 2").fill("18:30")
    page.locator("form", has_text="Check-in 2").get_by_role("button", name="Save").click()
    expect(page.get_by_label("Check-in 3")).to_be_visible()
    assert ruth.call("set_check_ins")["times"] == ["09:00:00", "18:30:00"]


def test_nothing_shared_shows_nothing_and_an_outage_is_not_shown_as_calm(family):
    _, open_page = family("independent")
    page = open_page()
    expect(page.get_by_text("Sam hasn't chosen to share anything here")).to_be_visible()
    expect(page.get_by_text("Nobody will be alerted in an emergency")).to_be_visible()
    expect(page.get_by_text("Hearthside is running")).to_be_visible()
    expect(page.locator(".heard, summary")).to_have_count(0)

    page.route("**/health", lambda route: route.fulfill(status=503))
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_role("alert")).to_contain_text("alerts may not be going out")
    page.context.set_offline(True)
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_role("alert")).to_contain_text("can't reach Hearthside")
    expect(page.get_by_text("No open alert")).to_have_count(0)
