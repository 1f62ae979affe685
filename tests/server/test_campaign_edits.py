"""Edits to a campaign through its routes lose nothing: long text, namesakes, and edits made during a battle."""

from contextlib import closing

import pypdfium2
import pytest

from engine.campaigns import campaign_rules
from engine.play.facts import Remove, Set
from engine.play.forms import HEADING_SEPARATOR
from engine.tactics.progress import Progress
from tests.support.app import RunningApp
from tests.support.campaign_client import CampaignClient
from tests.support.tables import table_of

ON_PAPER = {"crew": "typed in from paper"}


@pytest.fixture
def running(tmp_path):
    running = RunningApp(tmp_path, table_of(size=(36, 36)))
    yield running
    running.session.close()


def tile(captain, label):
    return next(each for panel in captain.view["panels"] for each in panel["tiles"] if each["label"] == label)


def kit(captain, label):
    return [chip["label"] for chip in tile(captain, label)["chips"]]


def edit(captain, form, subject=None, /, **values):
    captain.act("file", form=form, subject=subject, values=values)


def edit_item(captain, holder_name, item, /, **values):
    subject = next(chip["subject"] for chip in tile(captain, holder_name)["chips"] if chip["label"].startswith(item))
    edit(captain, "item", subject, **values)


def edit_tile(captain, label, /, **values):
    edit(captain, tile(captain, label)["form"], tile(captain, label)["subject"], **values)


def refusal(captain, request, /, **fields):
    return captain.post(request, campaign=captain.id, revision=captain.view["revision"], **fields).json["error"]


def shown(captain, form, field, subject=""):
    return next(each for each in captain.get(f"/forms/{form}?subject={subject}")["controls"] if each["field"] == field)


def story(captain):
    return " ".join(line["text"] for line in captain.journal)


def at_the_table(running, *facts):
    with running.session.acting():
        running.session.game.edit(facts, interrupts=True)


class TestLongText:
    def test_notes_and_equipment_are_kept_whole(self, running):
        captain, notes = CampaignClient(running, **ON_PAPER), "Owes money.\n" * 400 + "The end"
        items = [f"a keepsake from the long voyage number {number}" for number in range(10)]
        typed = f"{', '.join(items)}\nRifle + Seeker sight"
        edit(captain, "character", name="Ash", notes=notes, other_kit=typed)
        control = shown(captain, "character", "notes", tile(captain, "Ash")["subject"])
        assert (control["value"], control["is_long"]) == (notes, True)
        assert kit(captain, "Ash") == [*items, "rifle + seeker sight"]
        with closing(pypdfium2.PdfDocument(captain.get("/sheets.pdf"))) as document:
            assert "The end" in " ".join(page.get_textpage().get_text_bounded() for page in document)

    @pytest.mark.parametrize(
        ("values", "words"),
        [({"notes": "x" * 10_001}, "Notes: it can have at most 10,000"), ({"other_kit": "x" * 81}, "at most 80")],
    )
    def test_what_is_too_long_is_refused_with_the_limit(self, running, values, words):
        captain = CampaignClient(running, **ON_PAPER)
        assert words in refusal(captain, "file", form="character", values={"name": "Ash"} | values)

    def test_a_long_journal_entry_is_kept(self, running):
        (captain := CampaignClient(running, **ON_PAPER)).act("write", text="x" * 10_000)
        assert captain.journal[-1]["text"] == "x" * 10_000
        assert "at most 10,000" in refusal(captain, "write", text="x" * 10_001)
        assert "64,000 bytes" in refusal(captain, "write", text="x" * 70_000)

    def test_a_new_units_name_is_not_shortened(self, running):
        edit(captain := CampaignClient(running, rules="tactics"), "unit", name="N" * 50)
        assert tile(captain, "N" * 50)


def test_a_gun_typed_with_its_assault_attachment_gives_both_weapons(running):
    typed = "Rifle + Assault attachment + Seeker sight, ball + chain, rifle + ribbon"
    edit(captain := CampaignClient(running, **ON_PAPER), "character", name="Ash", other_kit=typed)
    assert kit(captain, "Ash") == ["rifle + seeker sight", "assault blade", "ball + chain", "rifle + ribbon"]


def test_campaigns_of_one_name_each_offer_their_own_characters(running):
    for speed in (5, 6):
        edit(CampaignClient(running, **ON_PAPER), "character", name="Ash", speed=speed)
    war = CampaignClient(running, rules="tactics")
    newer, older = shown(war, "visitor", "who")["choices"]
    assert (newer, older) == (
        f"My crew (no. 2, turn 0){HEADING_SEPARATOR}Ash",
        f"My crew (no. 1, turn 0){HEADING_SEPARATOR}Ash",
    )
    edit(war, "visitor")
    edit(war, "visitor", who=older)
    assert [tile(war, name)["scores"]["Speed"] for name in ("Ash", "Ash B")] == ['6"', '5"']


class TestDuringAFiveParsecsBattle:
    @pytest.fixture
    def captain(self, running):
        captain = CampaignClient(running, **ON_PAPER)
        edit(captain, "character", name="Ash", other_kit="rifle, frakk grenades")
        edit(captain, "character", name="Bo", other_kit="rifle")
        edit(captain, "books", credits=10)
        return captain.go_on_to("battle")

    def edit_everyone(self, captain, **values):
        for each in captain.view["panels"][1]["tiles"]:
            edit_tile(captain, each["label"], **values)

    def win(self, captain, thrown=0):
        ash = next(each for each in captain.running.session.game.state.table.figures if each.name == "Ash")
        used = [*ash.extras.get("used", ()), *["frakk grenades"] * thrown]
        at_the_table(captain.running, Set(figure=ash.id, values={"used": used}), Set(values={"result": "player"}))
        captain.ask("come-home")
        assert "You hold the field" in story(captain)

    def test_a_corrected_turn_keeps_the_battle_through_a_restart(self, captain, running):
        captain.act("go-to-battle")
        edit(captain, "books", turn=7)
        running.restart()
        self.win(captain)
        assert captain.view["heading"]["turn"] == 7

    @pytest.mark.parametrize(
        ("before", "during", "thrown", "left"), [(6, 6, 0, 6), (6, 6, 4, 2), (3, 6, 1, 5), (1, 3, 0, 3), (2, 1, 0, 1)]
    )
    def test_only_the_grenades_that_were_thrown_are_gone(self, captain, before, during, thrown, left):
        edit_item(captain, "Ash", "frakk", left=before)
        captain.act("go-to-battle")
        edit_item(captain, "Ash", "frakk", left=during)
        self.win(captain, thrown)
        assert kit(captain, "Ash")[1] == ("frakk grenades" if left == 1 else f"frakk grenades ({left})")

    def test_grenades_that_were_handed_on_are_still_used_up(self, captain):
        captain.act("go-to-battle")
        edit_item(captain, "Ash", "frakk", holder="Bo")
        self.win(captain, thrown=1)
        assert "frakk grenades (2)" in kit(captain, "Bo")

    def test_food_that_came_later_is_not_eaten(self, captain):
        captain.act("go-to-battle")
        edit(captain, "item", kind=f"Between battles{HEADING_SEPARATOR}fine food and drink")
        self.win(captain)
        assert "fine food and drink" in kit(captain, "The stash")

    def test_options_changed_here_and_at_the_table_both_stand(self, captain, running):
        captain.act("go-to-battle")
        edit(captain, "options", star_rainy_day=False)
        options = campaign_rules("five-parsecs").battles.options
        at_the_table(running, options.of(running.session.game.state.table).changed(star_berserk=False))
        self.win(captain)
        assert [shown(captain, "options", star)["value"] for star in ("star_rainy_day", "star_berserk")] == [False] * 2

    def test_the_result_counts_with_nobody_left_fit(self, captain):
        captain.act("go-to-battle")
        self.edit_everyone(captain, away=2)
        assert (captain.view["prompt"]["key"], bool(captain.view["fight"]["battle"])) == ("nobody fit", True)
        self.win(captain)
        assert all(f"{name}: +3 XP" in story(captain.go_on_to("shopping")) for name in ("Ash", "Bo"))

    def test_a_battle_that_is_called_off_is_not_the_next_turns(self, captain):
        captain.act("go-to-battle")
        self.edit_everyone(captain, sick_bay=1)
        edit(captain.go_on_to("travel"), "books", turn=1)
        assert captain.go_on_to("battle").view["fight"]["battle"] is None


class TestDuringATacticsBattle:
    @pytest.fixture
    def captain(self, running):
        captain = CampaignClient(running, rules="tactics", has_operations=False).go_on_to("command")
        edit(captain, "books", points=10, advantages=["Battle Luck"] * 2)
        edit(captain.go_on_to("battle"), "briefing", theirs="Patrol")
        captain.act("go-to-battle")
        return captain

    def lose(self, captain):
        at_the_table(captain.running, Set(values={"result": "enemy"}))
        captain.ask("come-home")
        assert tile(captain, "Headquarters")["scores"]["Battles"] == "1"

    @pytest.mark.parametrize("goes_back_to_the_battle", [True, False])
    def test_advantages_bought_since_are_kept(self, captain, running, goes_back_to_the_battle):
        for answer in ("back", "Battle Luck: Buy one", "Battle Finesse: Buy one"):
            captain.act("answer", answer=answer)
        if goes_back_to_the_battle:
            captain.go_on_to("battle")
        at_the_table(running, Progress.of(running.session.game.state).spend("Battle Luck"))
        self.lose(captain)
        assert kit(captain, "Headquarters") == ["Support x0", "Finesse x1", "Luck x2", "Initiative x0"]

    def test_a_corrected_turn_and_options_stand(self, captain):
        edit(captain, "books", turn=4)
        edit(captain, "options", stray_shells=True)
        self.lose(captain)
        assert (captain.view["heading"]["turn"], shown(captain, "options", "stray_shells")["value"]) == (4, True)

    def test_a_replacement_does_not_share_the_old_units_fate(self, captain, running):
        tiles = (tile["label"] for panel in captain.view["panels"] for tile in panel["tiles"])
        name = next(each for each in tiles if each.endswith(" infantry"))
        while not (squad := [each for each in running.session.game.state.table.figures if each.unit == name]):
            running.answer(next(each["key"] for each in running.prompt["options"] if each["rank"] == "main"))
        at_the_table(running, *(Remove(figure=each.id) for each in squad))
        edit_tile(captain, name, kind="Storm squad")
        self.lose(captain)
        assert "Destroyed" not in story(captain)
