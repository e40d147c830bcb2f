"""The demo in headless Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from bot.demo.site import demo
from bot.settings import Settings
from tests.postgres import free_port

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
QUIET += [
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def demo_page(make_models, width=900, height=900, seconds=30):
    if not CHROMIUM:
        pytest.skip("Chromium is not installed (on Debian: apt-get install chromium)")
    port, errors = free_port(), []
    with demo(Settings(), make_models, port), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(1000 * seconds)
        expect.set_options(timeout=1000 * seconds)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda asked: f":{port}/" in asked.url or errors.append(asked.url))
        page.goto(f"http://127.0.0.1:{port}/")
        yield page
        browser.close()
    assert errors == []


def press(page, name):
    """By keyboard."""
    scope = page.locator("dialog[open]").last if page.locator("dialog[open]").count() else page
    scope.get_by_role("button", name=name, exact=True).last.press("Enter")


def say(page, text):
    page.locator("#text").fill(text)
    page.keyboard.press("Enter")


def whole_story(page, question):
    """Asks, approves, follows up, reports the reply, and releases it as the moderator."""
    say(page, question)
    press(page, "Approve")
    answer = page.locator("article", has_text="What the choice turns on")
    expect(answer.get_by_role("button", name="Flag this answer")).to_be_visible()
    answer.get_by_role("button", name="Reply in thread").press("Enter")
    say(page, "What if he asks me directly?")
    page.locator("article.reply").get_by_role("button", name="Flag this answer").press("Enter")
    press(page, "Share with moderators")
    page.get_by_label("A moderator").press("Space")
    press(page, "Review")
    expect(page.locator("#modal")).to_contain_text("Flagged reply")
    press(page, "Release")
    expect(page.locator("#modal")).to_contain_text("Your decision is in")
    page.keyboard.press("Escape")
    expect(page.locator("main")).to_contain_text("Released by @Moderator")
    page.get_by_label("The asker").press("Space")
    expect(page.locator("article.reply").last).to_contain_text(
        "A moderator read this reply and released"
    )
