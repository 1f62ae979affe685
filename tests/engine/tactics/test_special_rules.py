"""Each trait and special rule is played out twice: as it is, and with the rules made blind to it."""

import math
from typing import get_args

import pytest

from engine.play import model_cache
from engine.tactics.troops.abilities import ABILITIES, Ability, SpeciesAbility
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.weapons import Trait, Weapon
from engine.tactics.turns.morale import morale
from tests.support.squad_battle import loner, north, squad
from tests.support.tables import box, piece
from tests.support.tactics_battle import Battle, measure, order, vehicle

WALL = piece("linear", box(2, 7, 20, 7.3), id="wall")
WOOD = piece("area", box(2, 2, 20, 20), id="wood")


def armed(weapon, size=1, **fields):
    return squad("blue", 10, 5, size, **fields, first={"weapons": [weapon] if isinstance(weapon, str) else weapon})


def red(distance=8, size=1, **fields):
    return squad("red", 10, north(distance), size, **fields)


def tank(y=16, kind="Light tank"):
    return vehicle("red", 10, y, kind)


def shot(weapon, target=None, *terrain, **fields):
    return measure(armed(weapon, **fields), target or red(), *terrain, source="blue1")


def fired(weapon, target=None, size=1, **faces):
    return Battle(armed(weapon, size), target or red(size=3)).fire(**faces)


def assault(blue, target=None, **faces):
    return Battle(blue, target or red(2, kill_points=9, weapons=[])).act("blue", "Assault", **faces)


def blows(blue, target=None, **faces):
    """What each of its first attacks needs."""
    return next(([needs] * count for key, count, needs in assault(blue, target, **faces).asked if key == "assault"), [])


def fogged():
    battle = Battle(armed(["Military rifle", "Fog grenade"]), red(12)).act("blue", "Fog grenade at a point")
    battle.game.answer({"point": [10, 10]})
    battle.roll(targeting=6)
    return battle.terrain, battle.field.sees(battle["blue"], battle["red"])


def volleys(weapon, target, times, **faces):
    battle = Battle(armed(weapon, 3, weapons=[]), target)
    for _ in range(times):
        battle.activate("blue")
        battle.pick("Fire" if battle.labels[0].startswith("Fire") else "Done").roll(**faces)
    return [count for key, count, _ in battle.asked if key == "hit"]


def lobs():
    wall = piece("block", box(4, 8, 16, 9), height=4)
    return Battle(armed("Infantry mortar", 3), loner("blue-eyes", 25, 25), red(20), wall).activate("blue").labels[0]


def moves(blue, to, *terrain):
    battle = Battle(blue, red(35), *terrain).activate("blue").move(blue[0]["id"], *to)
    return battle.ask.prompt.rpartition(" ")[2].strip("."), battle.ask.warnings != (), "Dash" in battle.labels


def shaken(*things, die=6, **fields):
    return Battle(*things, red(30), units={"blue": {"has_losses": True}}, **fields).end_the_round(morale=die)


def nerve(*things, **fields):
    field = Battle(*things, **fields).field
    return morale(field, field.get("blue"))


def trying(task, dice, times=1, **fields):
    battle = Battle(loner("blue", 10, 5, **fields))
    for _ in range(times):
        battle.submit("test", figure="blue", task=task, number=5).roll(test=dice)
    return battle.needs("test"), "succeeds" in battle.story


def exposed_to(danger, **fields):
    battle = Battle(loner("blue", 10, 5, **fields)).submit("hazard", unit="blue", danger=danger, damage=6)
    battle.roll(save=5, jamming=6)
    return battle["blue"] is not None and not battle["blue"].markers.jammed


TRAITS = {
    "ammo choice": (lambda: shot("100mm cannon").weapon, "100mm cannon, frag"),
    "area": (lambda: fired("Frag grenade", red(4, 3), targeting=6, blast=6, damage=6, hit=6).left("red"), []),
    "burn": (lambda: fired("Flame projector", red(3, 3), damage=6)["red"].markers.burned, True),
    "clumsy": (lambda: blows(armed("Powered claw")), [4]),
    "crewed": (lambda: shot("Laser cannon", moved=True).to_hit, None),
    "critical": (lambda: fired("Shotgun", hit=6)["red"].suppression, 2),
    "destructive": (lambda: len(fired("Jinx grenade", tank(11), hit=6).needs("damage")), 2),
    "elegant": (lambda: "1 hit" in assault(armed("Glare sword"), elegant=6).story, True),
    "focused": (lambda: fired("Plasma rifle", hit=6, damage=6).left("red"), ["red2", "red3"]),
    "fog": (fogged, (["fog"], False)),
    "gas": (fogged, (["fog"], False)),
    "grenade": (
        lambda: len(Battle(squad("blue", 10, 5, 3, weapons=["Frag grenade"]), red(4)).fire().needs("targeting")),
        1,
    ),
    "heavy": (lambda: shot("Light machine gun", moved=True).to_hit, 5),
    "ignores saves": (
        lambda: assault(armed("Needle fangs"), red(2, saves=[2]), assault=[6], save=6, damage=6).left("red"),
        [],
    ),
    "indirect fire": (lobs, "Fire at red"),
    "knock back": (lambda: round(fired("Fury rifle", red(toughness=9), hit=6).at("red1")[1] - north(8), 2), 2),
    "launcher": (lambda: shot(["Grenade launcher", "Shock grenade"], red(20)).weapon, "Grenade launcher, shock"),
    "limited supply": (lambda: volleys("Anti-tank missile", tank(25), 3), [1, 1]),
    "lock on": (lambda: (shot("Jinx grenade", red(4)).to_hit, shot("Jinx grenade", tank(11)).to_hit), (None, 3)),
    "melee": (lambda: blows(armed("Blade")), [3]),
    "minimum range": (lambda: shot("Infantry mortar", red(11)).in_range, False),
    "overheat": (lambda: volleys("Hyper blaster", red(), 3), [3, 2, 3]),
    "piercing": (lambda: fired("Fusion rifle", tank(), hit=6).needs("damage"), [5, 5]),
    "pin-point": (
        lambda: [measure(armed("Anti-tank laser", 3), each, source="blue1").to_hit for each in (red(), tank())],
        [5, 3],
    ),
    "pistol": (lambda: (shot("Service pistol").to_hit, blows(armed("Service pistol"))), (3, [4])),
    "shock": (lambda: fired("Shock grenade", red(4), targeting=6, blast=6)["red"].suppression, 2),
    "shrapnel": (lambda: shot("Flak gun", combat_skill=3).to_hit, 5),
    "snap shot": (lambda: shot("Infantry laser", red(6)).to_hit, 3),
    "sniping": (lambda: shot("Precision rifle").to_hit, 3),
    "stream": (lambda: fired("Flame projector", red(3), damage=6).left("red"), []),
    "stun": (lambda: assault(armed("Suppression maul"), assault=[6]).profile("red1").stun, 1),
    "team": (lambda: Battle(armed("Light machine gun", 2), red()).fire("red", hit=6, damage=6).left("blue"), ["blue1"]),
    "weak": (lambda: shot("Primitive weapon", tank(kind="Nomad bike")).to_hit, None),
}


def inspired():
    battle = Battle(squad("blue", 10, 5, 3, species="Swift"), red(), units={"blue": {"suppression": 3}})
    return battle.pick("Go straight").roll(initiative=[6, 6, 1])["blue"].suppression


def blue(size=1, y=5, **fields):
    return squad("blue", 10, y, size, **fields)


def alone(**fields):
    return loner("blue", 10, 5, **fields)


def dares(**fields):
    return blows(blue(weapons=["Blade"], **fields), red(2, species="Horde", kill_points=9, weapons=[]))


def jumps():
    roof = piece("block", box(6, 2, 14, 6), height=5)
    battle = Battle(blue(species="Swift", elevation=5), red(), roof).activate("blue").move("blue1", 10, 9.5)
    return battle.labels[0], battle.ask.warnings


def smashes():
    battle = Battle(alone(species="Krorg"), red(30), WALL, piece("individual", box(9.8, 8, 10.2, 8.4), id="crate"))
    return battle.act("blue", "done", {"blue": (10, 9.8)}, smash=4).terrain


ABILITY_CASES = {
    "agile": (
        lambda: [moves(blue(species="Keltrin"), (10, y), each)[::2] for y, each in ((12.5, WOOD), (9, WALL))],
        [('7.5"', True), ('5"', False)],
    ),
    "beast": (lambda: fired("Military rifle", red(species="Sand Runner"), hit=6)["red"].suppression, 0),
    "bonds of inspiration": (inspired, 1),
    "brawler": (lambda: blows(blue(species="K'Erin", rank="sergeant")), [5, 5]),
    "cavalry": (
        lambda: (
            moves(blue(abilities=["cavalry"]), (10, 13)),
            shot("Military rifle", red(13), abilities=["cavalry"]).in_range,
            blows(blue(abilities=["cavalry"])),
        ),
        (('8"', False, False), False, [4]),
    ),
    "comms": (
        lambda: (
            trying("communication", 1, species="Krag", abilities=["comms"])[0],
            exposed_to("jamming", abilities=["comms"]),
        ),
        ([4], True),
    ),
    "determined": (lambda: nerve(blue(3, species="Hulker")), 4),
    "disciplined": (lambda: nerve(blue(3, species="K'Erin")), 5),
    "dislikes combat": (
        lambda: [blows(blue(species="Ystrik", weapons=["Blade"]), fear=die) for die in (1, 6)],
        [[], [4]],
    ),
    "enviro-suit": (lambda: [exposed_to(each, species="Serian") for each in ("gas", "poison")], [True, False]),
    "fear": (dares, []),
    "fearless": (lambda: dares(abilities=["fearless"]), [3]),
    "flying": (lambda: moves(blue(abilities=["flying"]), (10, 9), WALL), ('4"', False, False)),
    "genetically enhanced": (lambda: exposed_to("gas", species="Gene-dog"), True),
    "good boy": (lambda: order(red(20, species="Gene-dog"), blue()).moves, ()),
    "group tactics": (
        lambda: [
            len(shaken(blue(2, species="Clone"), squad("blue-b", 30, 5, 5, species="Clone")).left(each))
            for each in ("blue", "blue-b")
        ],
        [2, 3],
    ),
    "hardened network": (lambda: exposed_to("jamming", species="Soulless"), True),
    "hero": (
        lambda: (lambda battle: (battle.needs("save"), battle["red"].suppression))(
            fired("Military rifle", red(abilities=["hero"]), hit=6)
        ),
        ([6], 0),
    ),
    "horde tactics": (
        lambda: (
            "Merge blue-b with blue"
            in Battle(blue(2, species="Horde"), squad("blue-b", 13, 5, 2, species="Horde")).labels
        ),
        True,
    ),
    "keen senses": (
        lambda: (
            Battle(blue(species="Feral"), red(5), units={"red": {"skulking": True}})
            .activate("blue", observation=3)["blue"]
            .markers.spotted["red"]
        ),
        "seen",
    ),
    "leader": (lambda: nerve(blue(3), loner("blue-chief", 10, 9, abilities=["leader"])), 5),
    "leap": (lambda: moves(blue(species="Sand Runner"), (10, 19)), ('14"', False, True)),
    "loping run": (lambda: moves(blue(species="Feral"), (10, 12)), ('7"', False, True)),
    "made of meat": (
        lambda: (
            fired("Blaster", red(species="Large Brute Lizard"), hit=6, damage=6, bleeding=6).profile("red1").kill_points
        ),
        3,
    ),
    "medic": (
        lambda: (
            Battle(alone(abilities=["medic"]), squad("blue-b", 14, 5, 3), units={"blue-b": {"suppression": 2}})
            .act("blue", "done")["blue-b"]
            .suppression
        ),
        1,
    ),
    "mindless assault": (
        lambda: (shaken(blue(2, species="Converted")).left("blue"), moves(blue(species="Converted"), (10, 10.5))[1]),
        (["blue1", "blue2"], True),
    ),
    "murder frenzy": (
        lambda: [trying(task, 2, species="Swarm") for task in ("brute force", "other")],
        [([2], True), ([], False)],
    ),
    "one mind": (lambda: nerve(blue(2, species="Clone"), loner("blue-major", 40, 5, species="Clone", rank="major")), 4),
    "powerful swings": (lambda: blows(blue(species="Hulker")), [3, 3]),
    "premonition": (
        lambda: [
            fired("Military rifle", red(species="Erekish", rank=rank), hit=6).needs("save")
            for rank in ("military", "sergeant")
        ],
        [[], [6]],
    ),
    "rapid analysis": (lambda: trying("other", 1, species="Ystrik"), ([4], True)),
    "resilient": (lambda: exposed_to("poison", species="Keltrin"), True),
    "rivalry": (lambda: measure(alone(species="Krag"), loner("red", 10, 15)).to_hit, 3),
    "sharpshooter": (lambda: shot("Military rifle", abilities=["sharpshooter"]).to_hit, 3),
    "short tempered": (lambda: trying("technical", 1, 2, species="Hulker")[0], [5]),
    "smash": (smashes, ["wall", "wall"]),
    "spikes": (lambda: assault(armed("Blade"), red(2, species="Razor Lizard"), damage=6).left("blue"), []),
    "steadfast": (lambda: nerve(blue(2, species="Hakshan"), objectives=[{"id": "goal", "at": [10, 6]}]), 4),
    "synthetic": (
        lambda: (
            dares(species="Soulless"),
            exposed_to("poison", species="Soulless"),
            fired("Shock grenade", red(4, species="Soulless"), targeting=6, blast=6)["red"].suppression,
        ),
        ([2], True, 1),
    ),
    "tech": (lambda: trying("technical", 4, abilities=["tech"]), ([4], True)),
    "tech-savvy": (lambda: trying("technical", [1, 6], species="Serian"), ([3, 3], True)),
    "tracker": (lambda: trying("tracking", 2, species="Gene-dog"), ([2], True)),
    "uncaring": (lambda: shaken(blue(3, species="Horde")).left("blue"), ["blue1", "blue2"]),
    "widely skilled": (lambda: trying("communication", 4), ([4], True)),
    "winged": (jumps, ("Fire at red", ())),
}


def test_none_is_left_out():
    """Veterans' skills, and the rules that a scenario gives, have tests of their own."""
    assert (set(TRAITS), set(ABILITY_CASES)) == ({*get_args(Trait)} - {"tank killer"}, set(get_args(SpeciesAbility)))
    assert set(ABILITIES) == set(get_args(Ability))


def clear_model_caches():
    model_cache._by_value.cache_clear()
    model_cache._by_identity.cache_clear()


@pytest.fixture
def blind(monkeypatch):
    def to(owner, name):
        has = owner.has
        monkeypatch.setattr(owner, "has", lambda self, *names: has(self, *(each for each in names if each != name)))
        clear_model_caches()

    yield to
    clear_model_caches()


@pytest.mark.parametrize("name", [*TRAITS, *ABILITY_CASES])
def test_it_changes_an_outcome(name, blind):
    play, outcome = TRAITS.get(name) or ABILITY_CASES[name]
    assert play() == outcome
    blind(Weapon if name in TRAITS else Combatant, name)
    assert play() != outcome


def test_a_wall_that_holds_stops_the_krorg():
    battle = Battle(alone(species="Krorg"), red(30), WALL).act("blue", "done", {"blue": (10, 9.8)}, smash=3)
    assert (battle.terrain, math.isclose(battle.at("blue")[1], 6.4, abs_tol=0.05)) == (["wall"], True)
