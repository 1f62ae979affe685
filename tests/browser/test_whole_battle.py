"""Whole battles in the demo. Every miniature is moved on the simulated table, and found there by the camera."""

import itertools
import math

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import base, drag, middle, pixel, place_of, tap

MAX_PROMPTS = 300


class Player:
    """Goes by the page alone. It advances each of its figures on the nearest enemy, and takes every shot."""

    def __init__(self, page, server, dice=None):
        self.page, self.server, self.dice = page, server, dice
        self.seen = set()

    def play_to_the_end(self):
        return self.play_until("New battle")

    def play_until_seen(self, *kinds):
        self._play(lambda _: self.seen >= set(kinds))

    def play_until(self, words):
        return self._play(lambda text: words in text or words in self.page.locator("header").first.inner_text())

    def _play(self, is_done):
        for _ in range(MAX_PROMPTS):
            self.do_the_chores()
            expect(self.page.locator("#prompt")).to_have_attribute("aria-busy", "false")
            text, version = self.page.locator("#prompt").inner_text(), self.version()
            if is_done(text):
                return text
            self.respond(text)
            expect(self.page.locator("body")).not_to_have_attribute("data-version", version)
            expect(self.page.locator("#prompt")).to_have_attribute("aria-busy", "false")
        raise AssertionError(f"it was not done after {MAX_PROMPTS} prompts")

    def version(self):
        return self.page.locator("body").get_attribute("data-version")

    def do_the_chores(self):
        button = self.page.get_by_role("button", name="Do that for me")
        if button.count():
            self.seen.add("chores")
            expect(self.page.locator(".chore").first).to_be_in_viewport(ratio=0.9)
            button.tap()
            expect(button).to_have_count(0)

    def respond(self, text):
        page, keys = self.page, self.page.locator("#prompt > .keypad .keys button")
        if "Drag it onto the ghost" in text:
            self.seen.add("order")
            drag(page, middle(page.locator(".figure.acting .base")), middle(page.locator(".ghost.awaited")))
        elif keys.count():
            self.seen.add("keypad")
            for _ in range(page.locator("#prompt > .keypad .die.blank").count() or 1):
                keys.nth(next(self.dice) - 1).tap()
        elif "actions:" in text:
            self.seen.add("move")
            self.advance(page.locator(".figure.ready").first.get_attribute("data-id"))
        else:
            page.locator("#prompt > button.main").tap()

    def advance(self, figure):
        here = place_of(self.server, figure)
        enemies = [each["at"] for each in self.server.get("/api/table")["figures"] if each["side"] == "enemy"]
        there = min(enemies, key=lambda at: math.dist(at, here))
        share = min(3 / math.dist(here, there), 1)
        end = pixel(self.page, *(start + share * (goal - start) for start, goal in zip(here, there, strict=True)))
        drag(self.page, middle(base(self.page, figure)), end)


def deploy_a_quick_battle(tablet, server):
    tablet.goto(f"http://table.test:{server.port}/battle")
    tap(tablet, "Quick battle")
    tablet.get_by_label("Your crew").select_option("five, rolled for")
    tablet.get_by_label("The enemy").select_option("Pirates")
    tablet.get_by_label("How many").fill("3")
    tap(tablet, "Deploy")
    expect(tablet.locator(".zone.deployment")).to_be_visible()
    drag(tablet, middle(tablet.locator('[data-miniature="raider-3"] .stray')), middle(base(tablet, "enemy-2")))
    expect(tablet.locator("#news")).to_contain_text("Pirate 2 has its miniature")


def test_a_quick_battle_is_deployed(tablet, demo):
    deploy_a_quick_battle(tablet, demo)
    assert [each["side"] for each in demo.get("/api/table")["figures"]].count("player") == 5


@pytest.mark.slow
def test_a_battle_with_entered_dice(tablet, demo):
    tablet.goto(f"http://table.test:{demo.port}/battle")
    expect(tablet.locator("#prompt")).to_contain_text("Set up")
    tap(tablet, "Menu")
    tap(tablet, "Options")
    for side in ("Your dice", "The enemy's dice"):
        tablet.get_by_label(side).select_option("my own dice")
    tap(tablet, "Save")
    expect(tablet.locator("#sheet")).to_be_hidden()
    tap(tablet, "Start the battle")
    expect(tablet.locator("#prompt")).to_contain_text("reaction dice")

    player = Player(tablet, demo, itertools.cycle([1, 6, 5, 2, 6, 6, 2]))
    player.play_to_the_end()
    assert player.seen == {"keypad", "order", "move", "chores"}


@pytest.mark.slow
def test_a_quick_battle_with_rolled_dice(tablet, demo):
    deploy_a_quick_battle(tablet, demo)
    player = Player(tablet, demo)
    player.play_to_the_end()
    assert player.seen == {"order", "move", "chores"}
    tap(tablet, "Pay, injuries and XP")
    expect(tablet.locator("#prompt")).not_to_contain_text("Pay, injuries and XP")
