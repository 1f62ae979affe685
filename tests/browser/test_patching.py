"""Updating part of a page in place, which must not disturb a field that is being edited."""

import pytest
from playwright.sync_api import expect

SCRIPT = """async () => {
  const { html, patch } = await import("/static/dom.js");
  const parent = document.body.appendChild(html("div", { id: "patched" }));
  window.entered = [];
  window.draw = (fields, event = "change") => {
    const field = ([name, value]) =>
      html("label", {}, html("span", {}, name), html("input", { value, [event]: () => entered.push(name) }));
    patch(parent, Object.entries(fields).map(field));
  };
}"""


@pytest.fixture
def page(tablet, demo):
    tablet.goto(f"http://table.test:{demo.port}/library")
    tablet.evaluate(SCRIPT)
    return tablet


def test_a_field_keeps_what_is_being_typed_until_it_becomes_another_field(page):
    first, second = (page.locator("#patched input").nth(index) for index in range(2))
    page.evaluate("draw({ Width: 1, Depth: 2 })")
    first.fill("7")
    page.evaluate("draw({ Width: 3, Depth: 4 })")
    expect(first).to_be_focused()
    assert (first.input_value(), second.input_value()) == ("7", "4")

    page.evaluate("draw({ Height: 5, Width: 3, Depth: 4 }, 'input')")
    assert (first.input_value(), second.input_value()) == ("5", "3")
    second.fill("8")
    second.blur()
    assert page.evaluate("entered") == ["Width"]
