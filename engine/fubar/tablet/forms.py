"""The menu, and the forms that pick the armies, add a unit and grade the cover."""

from collections.abc import Iterator

from engine.fubar.armies.catalogue import FORMATIONS, ArmyCatalogue
from engine.fubar.battlefield import Battlefield
from engine.fubar.ground.grades import DEFAULT_GRADES, GRADES, grade_of
from engine.fubar.muster.recruiting import raise_an_army, recruit
from engine.fubar.muster.scenario import edge_of
from engine.fubar.options import Options
from engine.fubar.progress import Progress
from engine.fubar.tablet.builder import BUILDER, Picker, builder_links
from engine.fubar.tablet.unit_forms import EDIT_FIGURE, EDIT_UNIT
from engine.fubar.troops.units import COLOURS, SIDE_OF, Colour
from engine.play.catalogue import one_of
from engine.play.facts import Set
from engine.play.forms import Control, Form, FormContext, FormHandler, FormResult, Link, Values, controls_of, form_field
from engine.play.objectives import OBJECTIVE
from engine.play.settings import options_form
from engine.squads.arrivals import check_room, enter, keep_only_sides
from engine.squads.forms import unit_links
from engine.table.records import Frozen, InputError
from engine.table.terrain import Terrain

NOBODY, ON_THE_TABLE = "nobody", "those on the table"
MATCHED, MIRRORED = "rolled for, to match Blue's points", "the same as Blue's"


def links(context: FormContext) -> Iterator[Link]:
    field = Battlefield.on(context.state.table)
    forms = {
        "options": "Options",
        "forces": "" if Progress.of(context.state).round else "Pick the armies",
        "add-unit": "Add a unit",
        "cover": "Grades of cover" if _gradable(context) else "",
    }
    yield from (Link(form=form, label=label, group="This battle") for form, label in forms.items() if label)
    yield from builder_links(context)
    yield from unit_links(field)


class Forces(Frozen):
    blue: str = form_field("", "Blue", "Your army.", max_length=200)
    red: str = form_field(
        MATCHED, "Red", "The enemy's. In solo play our house AI commands it, as the book has none.", max_length=200
    )
    green: str = form_field(
        NOBODY, "Green", "On your side, unless it is every army for itself.", group="More players", max_length=200
    )
    gold: str = form_field(NOBODY, "Gold", "On the enemy's side.", group="More players", max_length=200)


def _pickers(context: FormContext, catalogue: ArmyCatalogue) -> dict[Colour, Picker]:
    def picker(colour: Colour) -> Picker:
        is_there = any(each.side == SIDE_OF[colour] for each in context.state.table.figures)
        ways = {NOBODY: colour in ("Green", "Gold"), MATCHED: colour != "Blue", MIRRORED: colour != "Blue"}
        ways[ON_THE_TABLE] = is_there and colour in ("Blue", "Red")
        armies = Picker("army", catalogue.armies, lambda key: catalogue.points(*catalogue.armies[key].units))
        armies.labels = {way: way for way, is_open in ways.items() if is_open} | armies.labels
        return armies

    return {colour: picker(colour) for colour in COLOURS}


def _forces_form(context: FormContext) -> Form:
    catalogue = ArmyCatalogue.of(context.library)
    pickers = _pickers(context, catalogue)
    usual = Forces(blue=pickers["Blue"].labels[next(iter(catalogue.armies))])
    choices = {colour.lower(): each.labels.values() for colour, each in pickers.items()}
    return Form(title="The armies", button="Deploy", controls=controls_of(usual, choices))


def _submit_forces(context: FormContext, values: Values) -> FormResult:
    if Progress.of(context.state).round:
        raise InputError("this battle has begun; start a new one first")
    catalogue, given = ArmyCatalogue.of(context.library), Forces.model_validate(values)
    picked = {colour: each.key(getattr(given, colour.lower())) for colour, each in _pickers(context, catalogue).items()}
    if picked["Blue"] == ON_THE_TABLE and MIRRORED in picked.values():
        raise InputError("only an army from the list can be matched figure for figure")
    kept = [SIDE_OF[each] for each in COLOURS if picked[each] == ON_THE_TABLE]
    facts = [*keep_only_sides(context.state.table, kept), Progress.set(has_call_signs=True)]
    for colour, key in picked.items():
        if army := catalogue.armies.get(picked["Blue"] if key == MIRRORED else key):
            facts += raise_an_army(context.state.after(facts), catalogue, army, colour)
    to_roll = [colour for colour, key in picked.items() if key == MATCHED]
    return FormResult(facts=(*facts, Progress.set(stage="muster", to_roll=to_roll)), interrupts=True)


class NewUnitFields(Frozen):
    unit: str = form_field("", "Unit", "It arrives at its army's edge.", max_length=200)
    army: Colour = form_field("Blue", "Army")


def _single_units(catalogue: ArmyCatalogue) -> Picker:
    return Picker("unit", (key for key in catalogue.units if key not in FORMATIONS), catalogue.points)


def _new_unit_form(context: FormContext) -> Form:
    labels = [*_single_units(ArmyCatalogue.of(context.library)).labels.values()]
    return Form(title="Add a unit", button="Add", controls=controls_of(NewUnitFields(unit=labels[0]), {"unit": labels}))


def _submit_new_unit(context: FormContext, values: Values) -> FormResult:
    wanted, catalogue = NewUnitFields.model_validate(values), ArmyCatalogue.of(context.library)
    field = Battlefield.on(context.state.table)
    naming = Progress.set(has_call_signs=True)
    new_unit = recruit(context.state.after([naming]), catalogue, _single_units(catalogue).key(wanted.unit), wanted.army)
    check_room(field.table, len(new_unit.figures))
    edge = edge_of(field, wanted.army)
    facing = {"heading": edge.heading}
    new_unit = new_unit._replace(figures=[each.model_copy(update=facing) for each in new_unit.figures])
    facts = enter(field, new_unit, (edge.start + edge.end) / 2 + 2 * edge.inwards)
    return FormResult(facts=(naming, *facts, Progress.set(f"{new_unit.label} joins the battle.")))


def _gradable(context: FormContext) -> list[Terrain]:
    return [each for each in context.state.table.terrain if each.kind in DEFAULT_GRADES and not each.marker]


def _cover_form(context: FormContext) -> Form:
    pieces = _gradable(context)
    controls = (Control(field=each.id, label=each.label, value=grade_of(each), choices=(*GRADES,)) for each in pieces)
    return Form(title="Grades of cover", button="Save", controls=tuple(controls))


def _submit_cover(context: FormContext, values: Values) -> FormResult:
    known = [each.id for each in _gradable(context)]
    grades = {one_of("terrain", known, name): one_of("grade", GRADES, str(grade)) for name, grade in values.items()}
    terrain = context.state.table.terrain
    pieces = (each.model_copy(update={"cover": grades[each.id]}) if each.id in grades else each for each in terrain)
    return FormResult(facts=(Set.terrain(pieces, "The cover is graded."),))


FORMS: dict[str, FormHandler] = {
    "options": options_form(Options, restarts=("opponent", "declare_first", "free_for_all")),
    "forces": FormHandler(_forces_form, _submit_forces),
    "add-unit": FormHandler(_new_unit_form, _submit_new_unit),
    "cover": FormHandler(_cover_form, _submit_cover),
    "figure": EDIT_FIGURE,
    "unit": EDIT_UNIT,
    "objective": OBJECTIVE,
    **BUILDER,
}
