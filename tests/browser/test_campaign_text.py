"""What is typed or shown in a campaign's forms is what is saved."""

from playwright.sync_api import expect

from tests.browser.fingers import follow, tap
from tests.support.servers import ForkedServer

LONG = "A long day. " * 500 + "The end."


def test_long_notes_and_journal_entries_are_kept_whole(tablet, tmp_path):
    tablet.set_viewport_size({"width": 390, "height": 844})
    with ForkedServer("serve", "--data", tmp_path) as server:
        server.post("/api/commands/campaigns/create", rules="five-parsecs", values={"crew": "typed in from paper"})
        tablet.goto(f"http://table.test:{server.port}/campaign")
        tap(tablet, "Add a character")
        tablet.get_by_label("Name", exact=True).fill("Ash")
        tablet.get_by_label("Notes").fill(LONG)
        assert tablet.locator("#sheet .body").evaluate("body => body.scrollWidth <= body.clientWidth")
        tap(tablet, "Save")
        expect(tablet.get_by_role("region", name="Ash", exact=True)).to_contain_text(LONG)

        follow(tablet, "Journal")
        tap(tablet, "Write in the journal")
        tablet.get_by_label("Entry").fill(LONG)
        tap(tablet, "Keep")
        expect(tablet.locator("#sheets")).to_contain_text(LONG)


def test_conversion_brings_the_character_that_its_form_shows(tablet, tmp_path):
    def found_a_crew_with(name):
        values = {"name": f"{name}'s crew", "crew": "typed in from paper"}
        crew = server.post("/api/commands/campaigns/create", rules="five-parsecs", values=values)["campaign"]
        revision = server.get(f"/api/campaigns/{crew}")["revision"]
        server.post(
            "/api/commands/campaigns/file", campaign=crew, revision=revision, form="character", values={"name": name}
        )

    with ForkedServer("serve", "--data", tmp_path) as server:
        found_a_crew_with("Ash")
        war = server.post("/api/commands/campaigns/create", rules="tactics", values={})["campaign"]
        tablet.goto(f"http://table.test:{server.port}/campaign#{war}")
        tap(tablet, "A character arrives from Five Parsecs")
        expect(tablet.get_by_label("Who")).to_contain_text("Ash")
        tablet.set_viewport_size({"width": 390, "height": 844})
        assert tablet.get_by_label("Who").bounding_box()["width"] > 300
        found_a_crew_with("Bo")
        tap(tablet, "Enlist")
        expect(tablet.locator("#page")).to_contain_text("Ash joins the roster")
