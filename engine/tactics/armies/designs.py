"""A unit as the player has fitted it out: its figures, its points, and what is wrong with it (pages 133 to 151)."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field

from engine.play.catalogue import Catalogue
from engine.play.forms import form_field
from engine.play.settings import rare_fields_in_group
from engine.play.wording import counted, listed, that_hold
from engine.table.records import Frozen, Name
from engine.tactics.armies.kinds import SKILLS, SPECIES, TEMPLATES, Skill, Template, Upgrade
from engine.tactics.troops.lists import LIFEFORMS, VEHICLES, of_rank
from engine.tactics.troops.profile import Profile, WeaponName
from engine.tactics.troops.units import Deployment
from engine.tactics.troops.weapons import mounted

Fields = dict[str, Any]
Armor = Literal["none", "powered", "breach"]

ARMY_SPECIES, ON_FOOT = "that of its army", "none"
ARMOR: dict[Armor, tuple[list[int], int]] = {"none": ([], 0), "powered": ([6], 2), "breach": ([5], 4)}
"""Each armor's Saving Throw, and its points for each figure."""
DEPLOYMENTS: dict[Deployment, int] = {
    "conventional": 0,
    "concealed": 10,
    "drop": 10,
    "teleport": 10 + 5,
    "reserve": -10,
    "flexible reserve": -10 + 5,
    "active reserve": -10 + 10,
}
"""The points for each way to deploy. Page 118 prices three as options, which add to their method's cost."""

_Kind = Annotated[Name, AfterValidator(lambda name: TEMPLATES[name].name)]
_Species = Annotated[Name, AfterValidator(lambda name: name if name == ARMY_SPECIES else SPECIES[name].name)]
_Skill = Annotated[Name, AfterValidator(lambda name: SKILLS[name].name)]
_scenario_only = rare_fields_in_group("For a scenario")


class Design(Frozen):
    name: str = form_field("", "Name", max_length=50)
    kind: _Kind = form_field("Infantry squad", "Unit", redraws=True)
    species: _Species = form_field(ARMY_SPECIES, "Species")
    options: tuple[Name, ...] = form_field((), "Options", repeats=True, max_length=20)
    armor: Armor = form_field("none", "Armor", "Powered saves on 6+ for 2 points a figure, and breach on 5+ for 4.")
    skills: tuple[_Skill, ...] = form_field((), "Veteran skills", max_length=5)
    transport: Name = form_field(ON_FOOT, "Transport", "It makes the squad mechanized.")
    miniatures: tuple[Name, ...] = form_field(
        (), "Miniatures", "From your collection, the sergeant first.", max_length=10
    )
    deployment: Deployment = _scenario_only("conventional", "Deployment")
    added: tuple[WeaponName, ...] = _scenario_only(
        (), "Other weapons", "One each, at the weapon's own price.", repeats=True, max_length=10
    )
    removed: tuple[WeaponName, ...] = _scenario_only((), "Weapons left behind", repeats=True, max_length=10)

    earned: Annotated[tuple[Name, ...], Field(max_length=10)] = ()
    """The skills and options that a campaign gave it, which cost no points."""
    own: Fields = {}
    """The profile of a character from another game."""

    @property
    def template(self) -> Template:
        return TEMPLATES[self.kind]

    @property
    def label(self) -> str:
        return self.name or self.kind

    @property
    def capacity(self) -> int:
        return Profile.model_validate(self.figures()[0]).capacity

    def of(self, species: str) -> Self:
        """Return the design as it is in an army of that species."""
        return self.model_copy(update={"species": species}) if self.species == ARMY_SPECIES else self

    @property
    def points(self) -> int:
        """The unit's cost, without its transport."""
        bodies = [] if self.template.type == "vehicle" else self._bare_figures()
        extras: list[Upgrade | Skill] = [*self._upgrades, *(SKILLS[name] for name in self.skills)]
        price = (
            self.template.points
            + sum(of_rank(LIFEFORMS[each["species"]].points, each["rank"]) + ARMOR[self.armor][1] for each in bodies)
            + sum(each.points for each in extras if each.name not in self.earned)
            + sum(mounted(name)[0].points for name in self.added)
            - sum(mounted(name)[0].points for name in self.removed)
            + DEPLOYMENTS[self.deployment]
        )
        return max(price, 0)

    def figures(self, extra: int = 0) -> list[Fields]:
        """Return the fields of each figure, with `extra` plain soldiers more or fewer."""
        figures = self._bare_figures(extra)
        for _ in self._equip(figures):
            pass
        for each in figures:
            each |= {"saves": ARMOR[self.armor][0]} if self.armor != "none" else {}
        for name in self.skills:
            _train(figures, SKILLS[name])
        return figures

    def faults(self) -> Iterator[str]:
        template = self.template
        for name in (name for name in self.options if name not in self._on_offer):
            yield f"{name} is no option for this kind of unit"
        slots = Counter((each.slot or each.name, each.most) for each in self._upgrades)
        for (slot, most), count in slots.items():
            if count > most:
                yield f"it can have {most} {slot} at most, and has {count}"
        yield from self._equip(self._bare_figures())
        if self.armor != "none" and template.element in ("vehicle", "creature"):
            yield f"a {template.element} wears no armor"
        if self.deployment == "concealed" and (template.type == "vehicle" or self.transport != ON_FOOT):
            yield "a vehicle cannot be concealed"
        if len(self.miniatures) > len(self._bare_figures()):
            yield f"it has only {counted(len(self._bare_figures()), 'figure')} for {len(self.miniatures)} miniatures"
        yield from self._faults_of_its_skills()

    @property
    def _on_offer(self) -> Catalogue[Upgrade]:
        """The options that it can take. In a campaign, any individual can become a Hero or a Leader."""
        promotions = (each for each in TEMPLATES["Minor character"].upgrades if each.name in self.earned)
        return Catalogue("option", [*self.template.upgrades, *promotions])

    @property
    def _upgrades(self) -> list[Upgrade]:
        """The chosen options, in the order in which they apply.

        Those for one figure come first, so that the whole squad's do not take away what they replace.
        """
        known = self._on_offer
        return sorted((known[name] for name in self.options if name in known), key=lambda each: each.who == "all")

    def _bare_figures(self, extra: int = 0) -> list[Fields]:
        template, figures = self.template, []
        species = "Human" if self.species == ARMY_SPECIES else self.species
        for number, entry in enumerate(template.figures, 1):
            fields: Fields = {"species": species, "rank": "military"} | template.all | entry | self.own
            book = VEHICLES[fields["vehicle"]] if "vehicle" in fields else LIFEFORMS[fields["species"]]
            fields.setdefault("weapons", book.weapons)
            if template.extra_speed:
                fields["speed"] = of_rank(book.speed, fields["rank"]) + template.extra_speed
            total = fields.pop("count", 1) + (extra if number == len(template.figures) else 0)
            figures += [dict(fields) for _ in range(total)]
        return figures

    def _equip(self, figures: list[Fields]) -> Iterator[str]:
        """Apply the options to the figures, and yield a reason for each that nobody can take."""
        soldiers = [each for each in figures if "title" not in each]
        own = [
            *(Upgrade(name=f"doing without the {name.lower()}", drops=(name,)) for name in self.removed),
            *(Upgrade(name=name.lower(), adds=(name,)) for name in self.added),
        ]
        for upgrade in (*self._upgrades, *own):
            pool = {"sergeant": figures[:1], "soldier": soldiers}.get(upgrade.who, figures)
            if upgrade in own:
                pool = sorted(figures, key=lambda each: (len(each["weapons"]) if upgrade.adds else 0, "title" in each))
            takers = [each for each in pool if {*upgrade.drops} <= {*each["weapons"]}]
            if not takers:
                lost = listed([name.lower() for name in upgrade.drops]) or "a free hand"
                yield f"{upgrade.name}: nobody is left with {'the ' if upgrade.drops else ''}{lost}"
            for each in takers if upgrade.who == "all" else takers[:1]:
                if upgrade.gives in each.get("abilities", ()):
                    yield f"it is a {upgrade.name} already"
                _fit(each, upgrade)
                soldiers = [other for other in soldiers if other is not each or upgrade.who != "soldier"]

    def _faults_of_its_skills(self) -> Iterator[str]:
        template, skills = self.template, [SKILLS[name] for name in self.skills]
        lead = Profile.model_validate(self.figures()[0]) if skills else Profile()
        for skill in skills:
            is_learned = lead.species == "Soulless" and skill.name in self.earned
            is_its_list = skill.holder in template.holders
            bars = {
                f"{skill.name} is on the {skill.holder} list, which is not for it": not is_its_list,
                "a bot cannot be a veteran": template.type == "vehicle" and not lead.crew,
                "Beasts and Synthetics cannot be veterans": {"beast", "synthetic"} & {*lead.rules} and not is_learned,
                "a Skilled leader must be a Leader": skill.name == "Skilled leader" and "leader" not in lead.rules,
                f"it can have one {skill.holder} skill": sum(each.holder == skill.holder for each in skills) > 1,
            }
            yield from that_hold(bars)[:1]


def _fit(figure: Fields, upgrade: Upgrade) -> None:
    """Apply an option to a figure. A new weapon takes the old one's place, as the first is the main one."""
    weapons = list(figure["weapons"])
    place = weapons.index(upgrade.drops[0]) if upgrade.drops else len(weapons)
    weapons[place:place] = (name for name in upgrade.adds if name not in weapons)
    figure["weapons"] = [name for name in weapons if name not in upgrade.drops]
    figure |= {"rank": upgrade.rank} if upgrade.rank else {}
    figure |= {"abilities": [*figure.get("abilities", ()), upgrade.gives]} if upgrade.gives else {}


def _train(figures: list[Fields], skill: Skill) -> None:
    """Apply a veteran skill to the figures.

    A skill for one figure goes to the first after the sergeant, who has the best weapon.
    """
    soldiers = [each for each in figures if each["rank"] != "sergeant"]
    for each in figures[:1] if skill.holder == "sergeant" else soldiers[:1] if skill.is_for_one else figures:
        rules = ["fearless"] if skill.holder == "sergeant" else []
        if skill.raises:
            each[skill.raises] = getattr(Profile.model_validate(each), skill.raises) + 1
        elif skill.saves:
            each["saves"] = [*each.get("saves", ()), skill.saves]
        else:
            rules.append(skill.name.lower())
        each["abilities"] = [*each.get("abilities", ()), *rules]


class Enlisted(Frozen):
    """A unit with all that a battle needs to know of it, so that it does not depend on the library."""

    design: Design
    carrier: "Enlisted | None" = None
    platoon: int = 0
    roster: str | None = None
    """Its id in a campaign."""
    is_weakened: bool = False

    @classmethod
    def named(cls, name: str, species: str) -> Self:
        """Make one of the book's units. In "A + B", the squad A has B as its transport."""
        kind, _, carrier = name.partition("+")
        return cls(design=Design(kind=kind, species=species), carrier=cls.named(carrier, species) if carrier else None)

    @property
    def parts(self) -> "tuple[Enlisted, ...]":
        return (self, self.carrier) if self.carrier else (self,)

    @property
    def points(self) -> int:
        return self.design.points + (self.carrier.points if self.carrier else 0)

    @property
    def label(self) -> str:
        return self.design.label + (f" + {self.carrier.label}" if self.carrier else "")

    def faults(self) -> Iterator[str]:
        yield from self.design.faults()
        if self.carrier:
            figures = self.design.figures()
            places = len(figures) + 2 * (self.design.template.type == "weapon-team")
            room = self.carrier.design.capacity
            if self.design.template.type == "vehicle" or "cavalry" in figures[0].get("abilities", ()):
                yield "only troops on foot can ride in a transport"
            elif places > room:
                yield f"it needs {places} places, and the {self.carrier.label} has {room}"


def points_of(name: str, species: str) -> int:
    return Enlisted.named(name, species).points
