import json

from playwright.sync_api import expect

from bot.demo.site import demo
from bot.screens.notices import Notice
from bot.settings import Settings
from tests.bot.browser import demo_page, press, whole_story
from tests.bot.test_operating import fetch
from tests.fakes import BAD
from tests.postgres import free_port

MARKUP = "Should I say <img src=x onerror=alert(1)> &amp; more?"


def test_a_visit_by_keyboard_on_a_phone(models, home):
    with demo_page(lambda _: models, width=360, height=700) as page:
        whole_story(page, MARKUP)
        expect(page.locator("article.bot", has_text=MARKUP)).to_have_count(1)
        assert page.locator("img").count() == 0
        assert page.locator("main").evaluate("log => log.scrollWidth <= 360")
        press(page, "Home")
        expect(page.locator("main")).to_contain_text(Notice.YOUR_CASES)
        press(page, "Delete")
        expect(page.locator("#confirm")).to_contain_text("for good")
        press(page, "Delete")
        expect(page.locator("main")).not_to_contain_text(Notice.YOUR_CASES)
    assert not home.exists()


def test_a_sample_reply_goes_through_the_gate_and_into_review(models):
    with demo_page(lambda _: models) as page:
        press(page, "Demo only: test the gate")
        page.locator("#sample textarea").fill(BAD)
        press(page, "Put it through the gate")
        press(page, "Share with moderators")
        expect(page.locator("main")).not_to_contain_text(BAD)
        page.get_by_label("A moderator").check()
        press(page, "Review")
        expect(page.locator("#modal")).to_contain_text(BAD)
        press(page, "Edit and release")
        page.locator("#modal textarea").fill("Own up.")
        press(page, "Edit and release")
        press(page, "Close")
        page.get_by_label("The asker").check()
        expect(page.locator("main")).to_contain_text("Own up.")


def test_other_origins_are_refused(models):
    act = json.dumps({"person": "asker", "do": "home"}).encode()
    with demo(Settings(), lambda _: models, port := free_port()):
        assert fetch(port, "/act", act, {"Origin": f"http://127.0.0.1:{port}"})[0] == 204
        for name, value in {
            "Origin": "http://a.test",
            "Host": "a.test",
            "Sec-Fetch-Site": "same-site",
        }.items():
            assert fetch(port, "/act", act, {name: value})[0] == 403
            assert fetch(port, "/view/asker", None, {name: value})[0] == 403
        assert fetch(port, "/act", b"{}")[0] == 400
