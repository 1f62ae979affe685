"""Builds the crew's sheets for the screen and for printing."""

from collections.abc import Iterator

from engine.campaign.rules import Chip, Heading, Panel, Tile, link_to
from engine.five_parsecs.campaign.new_characters import describe_origins
from engine.five_parsecs.campaign.records import Character, InventoryItem
from engine.five_parsecs.campaign.sequence import STEP_LIST
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.steps.transfers import sister_game_of
from engine.five_parsecs.figures.items import SPECIES
from engine.five_parsecs.figures.weapons import FITTINGS
from engine.five_parsecs.muster.characters import ABILITIES
from engine.play.forms import FormContext, Printout, Section, controls_of
from engine.play.state import State
from engine.play.wording import counted, listed, that_hold
from engine.table.grouping import grouped

ABILITY_ABBREVIATIONS = dict(zip(ABILITIES, ("React", "Speed", "Combat", "Tough", "Tech"), strict=True))


def heading(state: State) -> Heading:
    campaign = CrewCampaign.of(state)
    summary = f"{len(campaign.crew)} in the crew, {counted(campaign.credits, 'Credit')}"
    return STEP_LIST.heading(campaign, campaign.step, summary)


def panels(context: FormContext) -> Iterator[Panel]:
    campaign = CrewCampaign.of(context.state)
    stash = Tile(label="The stash", chips=_chips(campaign.stash), links=(link_to("item", "Add an item"),))
    yield Panel(title="", tiles=(_totals(campaign), stash))
    links = (
        link_to("character", "Add a character"),
        link_to("arrival", "Someone arrives from a sister game"),
        link_to("visitor", "Someone arrives from Tactics"),
    )
    yield Panel(title="The crew", tiles=tuple(_tile(campaign, each) for each in campaign.crew), links=links)
    yield Panel(title="", tiles=tuple(_contacts(campaign)))
    if gone := [each for each in campaign.characters.values() if each.gone]:
        yield Panel(title="No longer with the crew", tiles=tuple(_tile(campaign, each) for each in gone))


def printout(context: FormContext) -> Printout:
    campaign = CrewCampaign.of(context.state)
    totals = _totals(campaign)
    lines = [_in_a_line(totals.scores), totals.detail, *totals.badges]
    for tile in _contacts(campaign):
        if tile.chips:
            lines.append(f"{tile.label}: {listed([chip.label for chip in tile.chips])}.")
    people = [each for each in campaign.characters.values() if not each.gone or sister_game_of(each)]
    sections = []
    for character in people:
        tile = _tile(campaign, character)
        title = " · ".join([tile.label, *tile.badges])
        sections.append(
            _equipment_section(title, tile.chips, _in_a_line(tile.scores), tile.detail, subject=character.id)
        )
    if campaign.stash:
        sections.append(_equipment_section("The stash", _chips(campaign.stash)))
    title = f"{campaign.name}, turn {campaign.turn}, on {campaign.world}"
    return Printout(title=title, lines=tuple(filter(None, lines)), sections=tuple(sections))


def describe(item: InventoryItem) -> str:
    known = item.weapon or item.good or item.gear or FITTINGS.get(item.name)
    words = known.summary if known else "it does nothing in this game"
    caveats = {
        f"It needs {counted(item.repair_cost, 'Credit')} of repairs": item.repair_cost,
        "It cannot be given away or sold": item.is_bound,
    }
    return ". ".join([words[0].upper() + words[1:], *that_hold(caveats)]) + "."


def _in_a_line(scores: dict[str, str]) -> str:
    return " · ".join(f"{name} {value}" for name, value in scores.items())


def _equipment_section(title: str, chips: tuple[Chip, ...], *lines: str, subject: str | None = None) -> Section:
    rows = tuple((chip.label, chip.detail) for chip in chips)
    return Section(title=title, lines=lines, columns={"Equipment": 1, "What it does": 2.5}, rows=rows, subject=subject)


def _chips(items: list[InventoryItem]) -> tuple[Chip, ...]:
    """Make a chip for each item. Identical items share one chip, with a count."""
    return tuple(
        Chip(
            subject=first.id,
            label=f"{first.label} x{1 + len(rest)}" if rest else first.label,
            detail=describe(first),
            form="item",
            is_faded=not first.works,
        )
        for first, *rest in grouped(items, lambda item: item.label)
    )


def _totals(campaign: CrewCampaign) -> Tile:
    flavour = {
        "They fly {}.": campaign.ship,
        "They met through {}.": campaign.meeting,
        "They are known as {}.": campaign.reputation,
    }
    friend = campaign.friend
    pending = {
        "No upkeep next turn": campaign.is_hosted or campaign.free_wages >= max(len(campaign.crew), 1),
        f"{campaign.free_wages} need no pay next turn": 0 < campaign.free_wages < len(campaign.crew),
        f"An Opportunity mission pays {counted(campaign.diary.tip, 'Credit')} more": campaign.diary.tip,
        "The old friend is recovering": friend and friend.sick_bay,
    }
    numbers = {
        "Credits": campaign.credits,
        "Rumors": campaign.rumors,
        "Quests": campaign.quests,
        "Quest Clues": campaign.clues,
    }
    return Tile(
        subject="books",
        label=campaign.world,
        detail=" ".join(words.format(part) for words, part in flavour.items() if part),
        form="books",
        scores={name: str(number) for name, number in numbers.items()},
        badges=that_hold(pending),
    )


def _contacts(campaign: CrewCampaign) -> Iterator[Tile]:
    enemies = [
        Chip(
            subject=each.id,
            label=each.label if each.is_here else f"{each.label} (no longer after you)",
            detail="They may find you and force a battle in any turn."
            if each.is_here
            else "They may yet come back as a nemesis.",
            form="enemy",
            is_faded=not each.is_here,
        )
        for each in sorted(campaign.enemies.values(), key=lambda each: not each.is_here)
    ]
    patrons = [
        Chip(subject=each.id, label=each.label, detail="+1 to find a Patron on this world.", form="patron")
        for each in campaign.patrons.values()
    ]
    yield Tile(label="Enemies", chips=tuple(enemies), links=(link_to("enemy", "Add an Enemy"),))
    yield Tile(label="Patrons", chips=tuple(patrons), links=(link_to("patron", "Add a Patron"),))
    stars = [
        Chip(subject=each.field, label=each.label, detail=f"{each.help} Once only.")
        for each in controls_of(campaign.options)
        if each.field.startswith("star_") and each.value
    ]
    yield Tile(label="Stars of the Story left", chips=tuple(stars))


def _tile(campaign: CrewCampaign, character: Character) -> Tile:
    def names(ids: tuple[str, ...]) -> str:
        return listed([each.name for each in campaign.crew if each.id in ids])

    species_rule, other_game = SPECIES[character.species].summary, sister_game_of(character)
    badges = {
        f"In {other_game}" if other_game else str(character.gone).capitalize(): character.gone,
        "Leader": character.id == campaign.leader and not character.gone,
        f"Sick bay: {counted(character.sick_bay, 'turn')}": character.sick_bay,
        f"Repairs: {counted(character.repairs, 'Credit')}": character.repairs,
        "Away": character.away,
        "No job this turn": campaign.step == "jobs" and character.id in campaign.diary.idle and character.is_fit,
        "Thinking of leaving": character.has_had_a_milestone,
        "Needs no pay": character.needs_no_pay,
        f"Rival of {names(character.rivals)}": names(character.rivals),
        f"Friend of {names(character.friends)}": names(character.friends),
    }
    record = f"{counted(character.battles, 'battle')}, {counted(character.kills, 'kill')}" if character.battles else ""
    parts = describe_origins(character), species_rule, record, character.notes.removesuffix(".")
    scores = {ABILITY_ABBREVIATIONS[ability]: f"{score:g}" for ability, score in campaign.scores(character).items()}
    return Tile(
        subject=character.id,
        label=character.name,
        detail=" ".join(f"{part[0].upper()}{part[1:]}." for part in parts if part),
        form="character",
        scores=scores | {"XP": str(character.xp)},
        badges=that_hold(badges),
        chips=_chips(campaign.carried_by(character)),
        miniature=None if character.gone else character.miniature,
        takes_a_portrait=True,
        is_faded=not character.is_fit,
    )
