"""The campaign's forms. Between them, any value can be edited."""

from collections import Counter

from engine.campaign.editing import PendingEdit, edit_form_handler
from engine.campaign.rules import FOUNDING, RESULT
from engine.campaign.state import CampaignModel
from engine.play.forms import FormContext, FormHandler, form_field
from engine.play.settings import options_form
from engine.table.records import Frozen, InputError, Name
from engine.tactics.armies.designs import ON_FOOT
from engine.tactics.armies.kinds import SPECIES
from engine.tactics.armies.library import Library
from engine.tactics.campaign.records import CampaignSettings
from engine.tactics.campaign.tablet.battle_forms import briefing_form, result_form
from engine.tactics.campaign.tablet.map_forms import new_region_form, operation_form, region_form
from engine.tactics.campaign.tablet.roster_forms import UNIT, visitor_form
from engine.tactics.campaign.war import War
from engine.tactics.options import Options
from engine.tactics.progress import Advantage
from engine.tactics.tablet.scenario_forms import force_named

NO_ARMY = "none yet"


class Naming(CampaignModel):
    name: Name = form_field("My war", "Name")
    army: str = form_field("Rifle platoon", "Your roster", "An army that you have built, or a ready-made one.")
    species: str = form_field("Human", "Species", "Used only for a ready-made army.")
    enemy_species: str = form_field("Human", "The enemy's species")


class Founding(CampaignSettings, Naming):
    pass


class HeadquartersForm(Frozen):
    name: Name = form_field("", "Name")
    points: int = form_field(0, "Campaign Points", ge=0)
    turn: int = form_field(0, "Turn", ge=0)
    species: str = form_field("Human", "Species of new units")
    advantages: tuple[Advantage, ...] = form_field((), "Battle advantages", repeats=True, max_length=1000)


def _founding(war: War, context: FormContext) -> PendingEdit[Founding]:
    library = Library.on(context)

    def save(new: Founding) -> str:
        if war.is_founded:
            raise InputError("this campaign has its roster already")
        war.name, war.enemy_species, war.is_founded = new.name, new.enemy_species, True
        war.species = library.armies[new.army].species if new.army in library.armies else new.species
        war.terms = CampaignSettings(**new.model_dump(include={*CampaignSettings.model_fields}))
        force = force_named(context, new.army, war.species)
        for unit in () if isinstance(force, str) else force:
            veteran = war.enrol(unit.design, unit.platoon)
            transport = war.enrol(unit.carrier.design, unit.platoon).id if unit.carrier else ON_FOOT
            veteran.design = veteran.design.model_copy(update={"transport": transport})
        return f"{new.name} is founded."

    choices = {"army": (*library.forces, NO_ARMY), "species": SPECIES.names, "enemy_species": SPECIES.names}
    old = Founding(army=next(reversed(library.armies), Naming().army))
    return PendingEdit("A new campaign", old, save, choices, button="Raise the army")


def _headquarters(war: War, context: FormContext) -> PendingEdit[HeadquartersForm]:
    def save(new: HeadquartersForm) -> None:
        war.name, war.points, war.turn, war.species = new.name, new.points, new.turn, new.species
        war.advantages = dict(Counter(new.advantages))

    old = HeadquartersForm(
        **war.model_dump(include={"name", "points", "turn", "species"}),
        advantages=tuple(Counter(war.advantages).elements()),
    )
    return PendingEdit(war.name, old, save, {"species": SPECIES.names})


def _terms(war: War, context: FormContext) -> PendingEdit[CampaignSettings]:
    def save(new: CampaignSettings) -> str:
        war.terms = new
        return "The campaign's rules have been changed."

    return PendingEdit("Campaign rules", war.terms, save)


FORMS: dict[str, FormHandler] = {
    FOUNDING: edit_form_handler(War, _founding),
    RESULT: edit_form_handler(War, result_form),
    "briefing": edit_form_handler(War, briefing_form),
    "books": edit_form_handler(War, _headquarters),
    "terms": edit_form_handler(War, _terms),
    "unit": UNIT,
    "visitor": edit_form_handler(War, visitor_form),
    "region": edit_form_handler(War, region_form),
    "new-region": edit_form_handler(War, new_region_form),
    "operation": edit_form_handler(War, operation_form),
    "options": options_form(Options, restarts=()),
}
