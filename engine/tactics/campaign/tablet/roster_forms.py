"""The forms for the roster. One form makes every change to a unit, and shows what that costs."""

from engine.campaign.editing import PendingEdit, edit_result, labelled_visitors, subject_of
from engine.play.forms import Form, FormContext, FormHandler, FormResult, Values, controls_of, form_field
from engine.play.settings import fields_in_group
from engine.play.wording import counted, listed
from engine.table.records import Frozen, InputError
from engine.tactics.armies.cards import stat_lines
from engine.tactics.armies.designs import ARMY_SPECIES, ON_FOOT, Design
from engine.tactics.armies.kinds import TEMPLATES
from engine.tactics.campaign.conversion import converted
from engine.tactics.campaign.records import Veteran
from engine.tactics.campaign.sequence import SETUP_STEPS
from engine.tactics.campaign.spending import ADDITION, PROMOTIONS, Bill, as_earned, bill_for, platoon_for
from engine.tactics.campaign.war import War
from engine.tactics.tablet.builder import design_from, unit_controls, unit_labels
from engine.tactics.tablet.labels import Labels
from engine.tactics.troops.profile import Profile

_decided = fields_in_group("By your own decision")
FREE_LABELS = "It costs nothing", "For what the story or the Game Master grants."


class UnitOverrides(Frozen):
    is_free: bool = _decided(False, *FREE_LABELS)
    platoon: int = _decided(0, "Platoon", "0 for the first that has room.", ge=0, le=20)
    rest: int = _decided(0, "Battles to sit out", ge=0, le=20)
    is_weakened: bool = _decided(False, "Weakened")
    is_lost: bool = _decided(False, "Lost")


class TransferForm(Frozen):
    who: str = form_field(
        "", "Who", "They also stay in the other campaign until you remove them there.", is_always_sent=True
    )
    is_free: bool = form_field(False, *FREE_LABELS)


class UnitEdit:
    """A unit's form, as it has been filled in so far."""

    def __init__(self, context: FormContext, values: Values, *, is_lenient: bool = False) -> None:
        self.war, self._context = War.of(context.state), context
        self.veteran = veteran = subject_of(self.war.units, context)
        self._old = veteran.design if veteran else Design(species=self.war.species)
        overrides = {*UnitOverrides.model_fields}
        kept = veteran.model_dump(include=overrides) | {"platoon": veteran.platoon + 1} if veteran else {}
        self.decision = UnitOverrides.model_validate(kept | {key: values[key] for key in values if key in overrides})
        own = {key: each for key, each in values.items() if key not in overrides}
        design = design_from(self._labels, self._old, own, is_lenient=is_lenient).of(self.war.species)
        is_an_upgrade = self.war.step not in SETUP_STEPS
        self.design = as_earned(veteran.design if veteran else None, design) if is_an_upgrade else design
        self.is_free = self.decision.is_free or not is_an_upgrade

    def _labels(self, kind: str) -> Labels:
        labels = unit_labels(self._context, kind)
        carriers = {
            each.id: each.name
            for each in self.war.units.values()
            if Profile.model_validate(each.design.figures()[0]).capacity
        }
        labels["transport"] = {ON_FOOT: ON_FOOT} | carriers if labels["transport"] else {}
        del labels["species"][ARMY_SPECIES]
        if self.war.step not in SETUP_STEPS:
            labels["skills"] = {name: label.rpartition(" (")[0] for name, label in labels["skills"].items()}
            if self.veteran and kind == self._old.kind and TEMPLATES[kind].type == "individual":
                labels["options"] |= {each: each for each in PROMOTIONS}
        return labels

    @property
    def bill(self) -> Bill:
        return {} if self.is_free else bill_for(self.veteran, self.design)

    @property
    def faults(self) -> list[str]:
        return list(dict.fromkeys(self.war.enlisted(Veteran(design=self.design)).faults()))

    @property
    def form(self) -> Form:
        decided = (each for each in controls_of(self.decision) if self.veteran or each.field in ("is_free", "platoon"))
        try:
            items = ", ".join(f"{name} {price}" for name, price in self.bill.items())
            total = sum(self.bill.values())
            cost = f"It costs {total} of your {self.war.points} CP: {items}." if items else "It costs no CP."
        except InputError as refusal:
            cost = f"Not allowed: {refusal}."
        return Form(
            title=self.veteran.name if self.veteran else "A new unit",
            button="Save",
            controls=(*unit_controls(self.design, self._labels(self.design.kind)), *decided),
            stat_lines=stat_lines(self.design),
            can_delete=bool(self.veteran),
            tally=(
                f"{counted(self.design.points, 'point')}.",
                cost,
                *(f"Not allowed: {each}." for each in self.faults),
            ),
        )

    def submit(self) -> FormResult:
        war, design, veteran = self.war, self.design, self.veteran
        if self.faults:
            raise InputError(f"not allowed: {self.faults[0]}")
        if veteran and not design.name:
            raise InputError("give it a name")
        if veteran and any(each.name == design.name for each in war.units.values() if each is not veteran):
            raise InputError(f"the name {design.name!r} is taken")
        bought = f": {listed(list(self.bill))}" if self.bill and veteran else ""
        price = war.spend(sum(self.bill.values()))
        platoon = self.decision.platoon - 1 if self.decision.platoon else platoon_for(war, design)
        if veteran is None:
            return edit_result(war, self._context, f"{war.enrol(design, platoon).name} joins the roster{price}.")
        kept = {}
        if (design.kind, design.species) == (self._old.kind, self._old.species):
            kept = veteran.model_dump(include={"battles", "may_refit"})
            kept |= self.decision.model_dump(exclude={"is_free", "platoon"})
        war.units[veteran.id] = Veteran(id=veteran.id, design=design, platoon=platoon, **kept)
        return edit_result(war, self._context, f"{design.name} is changed{bought}{price}.")


def _delete_unit(context: FormContext) -> FormResult:
    war = War.of(context.state)
    if not (veteran := subject_of(war.units, context)):
        raise InputError("that cannot be deleted")
    del war.units[veteran.id]
    for rider in (each for each in war.units.values() if each.design.transport == veteran.id):
        rider.design = rider.design.model_copy(update={"transport": ON_FOOT})
    return edit_result(war, context, f"{veteran.name} is struck off the roster.")


def visitor_form(war: War, context: FormContext) -> PendingEdit[TransferForm]:
    visitors = labelled_visitors(context, "Five Parsecs")

    def save(new: TransferForm) -> str:
        visitor = visitors[new.who]
        design, price = converted(visitor), war.spend(0 if new.is_free or war.step in SETUP_STEPS else ADDITION)
        veteran = war.enrol(design, platoon_for(war, design))
        return visitor.arrival(f"{veteran.name} joins the roster, from {visitor.campaign}{price}.")

    old = TransferForm(who=next(iter(visitors)))
    return PendingEdit("From Five Parsecs", old, save, {"who": visitors}, button="Enlist")


UNIT = FormHandler(
    form=lambda context: UnitEdit(context, {}).form,
    submit=lambda context, values: UnitEdit(context, values).submit(),
    delete=_delete_unit,
    revise=lambda context, values: UnitEdit(context, values, is_lenient=True).form,
)
