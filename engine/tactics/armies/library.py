"""The player's own units, armies and scenarios, which are kept between battles."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator

from engine.play.catalogue import lookup_key, name_for_a_copy
from engine.play.forms import FormContext, form_field
from engine.table.records import Frozen, InputError, Name
from engine.tactics.armies.designs import ARMY_SPECIES, ON_FOOT, Design, Enlisted
from engine.tactics.armies.kinds import FORCES, SPECIES, TEMPLATES
from engine.tactics.scenarios.scenario import KINDS, Scenario

Organisation = Literal["platoon", "armored platoon", "company", "free-form"]

MAX_ENTRIES = 200
MECHANIZED = "Infantry squad + APC", "Infantry squad + IFV", "Storm squad + APC", "Recon squad + APC"
READY_MADE = *TEMPLATES.names, *MECHANIZED

RESERVED_NAMES = {
    "units": (*TEMPLATES.names, ON_FOOT),
    "armies": (*FORCES.names, "any", "rolled for"),
    "scenarios": KINDS,
}

ARMY_PARTS = {"units": "units", "armies": "platoons"}
"""The field in which an army names the entries of each section."""


class Army(Frozen):
    name: str = form_field("", "Name", max_length=50)
    organisation: Organisation = form_field("platoon", "Organised as", redraws=True)
    species: Annotated[Name, AfterValidator(lambda name: SPECIES[name].name)] = form_field(
        "Human", "Species", redraws=True
    )
    limit: int = form_field(500, "Points to spend", "0 for no limit.", step=50, ge=0, le=100_000)
    platoons: tuple[Name, ...] = form_field((), "Platoons", "Build each as an army first.", repeats=True, max_length=6)
    units: tuple[Name, ...] = form_field((), "Units", repeats=True, max_length=30)


class Library(Frozen):
    units: dict[str, Design] = {}
    armies: dict[str, Army] = {}
    scenarios: dict[str, Scenario] = {}

    @classmethod
    def on(cls, context: FormContext) -> Self:
        return cls.model_validate(context.library)

    @property
    def forces(self) -> dict[str, Army]:
        """The player's own armies, followed by the ready-made ones."""
        ready = (Army(name=each.name, organisation="free-form", limit=0, units=each.units) for each in FORCES)
        return self.armies | {each.name: each for each in ready}

    def enlisted(self, unit: str | Design, species: str) -> Enlisted:
        design = self.units.get(unit) if isinstance(unit, str) else unit
        if design is None:
            return Enlisted.named(str(unit), species)
        if design.transport == ON_FOOT:
            return Enlisted(design=design.of(species))
        carrier = self.units.get(design.transport) or Design(kind=design.transport)
        return Enlisted(design=design.of(species), carrier=Enlisted(design=carrier.of(species)))

    def copy_of(self, ready_made: str) -> Design:
        """Return a ready-made unit as a design to change, under a name that is free."""
        unit = Enlisted.named(ready_made, ARMY_SPECIES)
        transport = unit.carrier.design.kind if unit.carrier else ON_FOOT
        return Design(name=name_for_a_copy(unit.design.kind, self.units), kind=unit.design.kind, transport=transport)

    def muster(self, army: Army) -> Iterator[Enlisted]:
        """Yield an army's units, platoon by platoon. A company's own units count as one more platoon."""
        platoons = [self.armies[name] for name in army.platoons] if army.organisation == "company" else []
        for number, platoon in enumerate([*platoons, army]):
            for unit in platoon.units:
                yield self.enlisted(unit, platoon.species).model_copy(update={"platoon": number})

    def replacing(self, section: str, old: str | None, name: str | None, entry: object = None) -> Self:
        """Return the library with an entry added, replaced or, if it has no name, deleted.

        Whatever refers to the entry follows a change of name.
        """
        entries: Mapping[str, object] = getattr(self, section)
        others = {key: each for key, each in entries.items() if key != old}
        taken = *others, *RESERVED_NAMES.get(section, ())
        if name is None and (user := next(self._users_of(section, old), None)):
            raise InputError(f"{user} has it; take it out of that first")
        if name is not None and not lookup_key(name):
            raise InputError("give it a name")
        if name and ("+" in name or lookup_key(name) in map(lookup_key, taken)):
            raise InputError("a name cannot hold a +" if "+" in name else f"the name {name!r} is taken")
        if len(others) >= MAX_ENTRIES:
            raise InputError(f"there can be up to {MAX_ENTRIES} {section}")
        library = self.model_copy(update={section: others | ({name: entry} if name else {})})
        return library._renamed(section, old, name) if old and name else library

    def _users_of(self, section: str, name: str | None) -> Iterator[str]:
        if field := ARMY_PARTS.get(section):
            yield from (army.name for army in self.armies.values() if name in getattr(army, field))
        yield from (each.name for each in self.units.values() if section == "units" and each.transport == name)

    def _renamed(self, section: str, old: str, new: str) -> Self:
        armies, units = dict(self.armies), dict(self.units)
        if field := ARMY_PARTS.get(section):
            for key, army in self.armies.items():
                parts = tuple(new if each == old else each for each in getattr(army, field))
                armies[key] = army.model_copy(update={field: parts})
        for key, unit in self.units.items():
            if section == "units" and unit.transport == old:
                units[key] = unit.model_copy(update={"transport": new})
        return self.model_copy(update={"armies": armies, "units": units})
