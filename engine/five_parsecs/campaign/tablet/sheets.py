"""The crew's sheets, on screen and to print."""

from collections.abc import Iterator

from engine.campaign.rules import Chip, Heading, Panel, Tile, link_to
from engine.five_parsecs.campaign.joining import story_of
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character, Thing
from engine.five_parsecs.campaign.sequence import COURSE
from engine.five_parsecs.campaign.steps.transfers import game_of
from engine.five_parsecs.figures.items import SPECIES
from engine.five_parsecs.figures.weapons import FITTINGS
from engine.five_parsecs.muster.characters import ABILITIES
from engine.play.forms import FormContext, Printout, Section, controls_of
from engine.play.state import State
from engine.play.wording import counted, listed, that_hold

SHORT = dict(zip(ABILITIES, ("React", "Speed", "Combat", "Tough", "Tech"), strict=True))


def heading(state: State) -> Heading:
    books = Ledger.of(state)
    return COURSE.heading(books, books.step, f"{len(books.crew)} in the crew, {counted(books.credits, 'Credit')}")


def panels(context: FormContext) -> Iterator[Panel]:
    books = Ledger.of(context.state)
    stash = Tile(label="The stash", chips=_chips(books.stash), links=(link_to("item", "Add an item"),))
    yield Panel(title="", tiles=(_ship(books), stash))
    links = (
        link_to("character", "Add a character"),
        link_to("arrival", "Someone arrives from a sister game"),
        link_to("visitor", "Someone arrives from Tactics"),
    )
    yield Panel(title="The crew", tiles=tuple(_tile(books, each) for each in books.crew), links=links)
    yield Panel(title="", tiles=tuple(_contacts(books)))
    if gone := [each for each in books.characters.values() if each.gone]:
        yield Panel(title="No longer with the crew", tiles=tuple(_tile(books, each) for each in gone))


def printout(context: FormContext) -> Printout:
    books = Ledger.of(context.state)
    ship = _ship(books)
    lines = [_in_a_line(ship.scores), ship.detail, *ship.badges]
    lines += [
        f"{tile.label}: {listed([chip.label for chip in tile.chips])}." for tile in _contacts(books) if tile.chips
    ]
    people = [each for each in books.characters.values() if not each.gone or game_of(each)]
    sections = []
    for character in people:
        tile = _tile(books, character)
        title = " · ".join([tile.label, *tile.badges])
        sections.append(_kit(title, tile.chips, _in_a_line(tile.scores), tile.detail))
    if books.stash:
        sections.append(_kit("The stash", _chips(books.stash)))
    return Printout(
        title=f"{books.name}, turn {books.turn}, on {books.world}",
        lines=tuple(filter(None, lines)),
        sections=tuple(sections),
    )


def describe(thing: Thing) -> str:
    known = thing.weapon or thing.good or thing.gear or FITTINGS.get(thing.name)
    words = known.summary if known else "it does nothing in this game"
    caveats = {
        f"It needs {counted(thing.repair_cost, 'Credit')} of repairs": thing.repair_cost,
        "It cannot be given away or sold": thing.is_bound,
    }
    return ". ".join([words[0].upper() + words[1:], *that_hold(caveats)]) + "."


def _in_a_line(scores: dict[str, str]) -> str:
    return " · ".join(f"{name} {value}" for name, value in scores.items())


def _kit(title: str, chips: tuple[Chip, ...], *lines: str) -> Section:
    rows = tuple((chip.label, chip.detail) for chip in chips)
    return Section(title=title, lines=lines, columns={"Equipment": 1, "What it does": 2.5}, rows=rows)


def _chips(things: list[Thing]) -> tuple[Chip, ...]:
    """Of several that are alike, the first stands for all."""
    heaps: dict[str, list[Thing]] = {}
    for thing in things:
        heaps.setdefault(thing.label, []).append(thing)
    return tuple(
        Chip(
            subject=first.id,
            label=f"{label} x{1 + len(rest)}" if rest else label,
            detail=describe(first),
            form="item",
            is_faded=not first.works,
        )
        for label, (first, *rest) in heaps.items()
    )


def _ship(books: Ledger) -> Tile:
    flavour = {
        "They fly {}.": books.ship,
        "They met through {}.": books.meeting,
        "They are known as {}.": books.reputation,
    }
    friend = books.friend
    owed = {
        "No upkeep next time": books.is_hosted or books.free_wages >= max(len(books.crew), 1),
        f"{books.free_wages} need no pay next time": 0 < books.free_wages < len(books.crew),
        f"An Opportunity mission pays {books.diary.tip} more": books.diary.tip,
        "The old friend is recovering": friend and friend.sick_bay,
    }
    numbers = {"Credits": books.credits, "Rumors": books.rumors, "Quests": books.quests, "Quest Clues": books.clues}
    return Tile(
        subject="books",
        label=books.world,
        detail=" ".join(words.format(part) for words, part in flavour.items() if part),
        form="books",
        scores={name: str(number) for name, number in numbers.items()},
        badges=that_hold(owed),
    )


def _contacts(books: Ledger) -> Iterator[Tile]:
    enemies = [
        Chip(
            subject=each.id,
            label=each.label if each.is_here else f"{each.label} (behind you)",
            detail="They may find you at any turn." if each.is_here else "They may yet come back as a nemesis.",
            form="enemy",
            is_faded=not each.is_here,
        )
        for each in sorted(books.enemies.values(), key=lambda each: not each.is_here)
    ]
    patrons = [
        Chip(subject=each.id, label=each.name, detail="+1 to find a Patron on this world.", form="patron")
        for each in books.patrons.values()
    ]
    yield Tile(label="Enemies", chips=tuple(enemies), links=(link_to("enemy", "Add an Enemy"),))
    yield Tile(label="Patrons", chips=tuple(patrons), links=(link_to("patron", "Add a Patron"),))
    stars = [
        Chip(subject=each.field, label=each.label, detail=f"{each.help} Once only.")
        for each in controls_of(books.options)
        if each.field.startswith("star_") and each.value
    ]
    yield Tile(label="★ Stars of the Story left", chips=tuple(stars))


def _tile(books: Ledger, character: Character) -> Tile:
    def names(ids: tuple[str, ...]) -> str:
        return listed([each.name for each in books.crew if each.id in ids])

    profile, knack = books.profile(character), SPECIES[character.species].summary
    badges = {
        str(character.gone).capitalize() if not game_of(character) else f"In {game_of(character)}": character.gone,
        "Leader": character.id == books.leader and not character.gone,
        f"Sick bay: {counted(character.sick_bay, 'turn')}": character.sick_bay,
        f"Repairs: {counted(character.repairs, 'Credit')}": character.repairs,
        "Away": character.away,
        "No job this turn": books.step == "jobs" and character.id in books.diary.idle and character.is_fit,
        "Milestone": character.has_had_a_milestone,
        "Needs no pay": character.needs_no_pay,
        f"Rival of {names(character.rivals)}": names(character.rivals),
        f"Friend of {names(character.friends)}": names(character.friends),
    }
    record = f"{counted(character.battles, 'battle')}, {counted(character.kills, 'kill')}" if character.battles else ""
    parts = story_of(character), knack, record, character.notes.removesuffix(".")
    scores = {short: f"{getattr(character, each) + profile.effect(each):g}" for each, short in SHORT.items()}
    return Tile(
        subject=character.id,
        label=character.name,
        detail=" ".join(f"{part[0].upper()}{part[1:]}." for part in parts if part),
        form="character",
        scores=scores | {"XP": str(character.xp)},
        badges=that_hold(badges),
        chips=_chips(books.carried_by(character)),
        miniature=None if character.gone else character.miniature,
        is_faded=not character.is_fit,
    )
