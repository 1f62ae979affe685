"""The overlay of hidden units, mines and items, which only the Game Master sees."""

from engine.play.marks import Area
from engine.play.ruleset import Overlay
from engine.play.state import State
from engine.play.wording import listed
from engine.table.pieces import Objective
from engine.tactics.components.concealment import concealed
from engine.tactics.components.items import hidden_items
from engine.tactics.components.mines import hidden_mines
from engine.tactics.ground.zones import disc, shape_of
from engine.tactics.objective_fields import ItemFields
from engine.tactics.progress import Progress
from engine.tactics.terrain_fields import Mines


def secrets(state: State) -> Overlay:
    places = [
        *(
            (feature.footprint.shape, unit.label, f"{unit.label} is concealed in the {feature.piece.label}.")
            for unit, feature in concealed(state)
        ),
        *(
            (shape_of(each), "hidden mines", f"Undetected mines, like a {Mines.of(each).grenade.lower()}.")
            for each in hidden_mines(state)
        ),
        *((disc(each.at, 0.6), each.label, _how_hidden(each)) for each in hidden_items(state)),
    ]
    support = [f"{each.name} on {each.needs}+" for each in Progress.of(state).support if each.side == "enemy"]
    lines = [words for _, _, words in places]
    if support:
        lines.append(f"The enemy's Support: {listed(support)}.")
    return Overlay(
        title="Only you see these",
        lines=tuple(lines),
        marks=tuple(Area.of(shape, "secret", label) for shape, label, _ in places),
    )


def _how_hidden(item: Objective) -> str:
    return (
        f"{item.label} is hidden, and found on {number}+."
        if (number := ItemFields.of(item).number)
        else f"{item.label} is not obvious."
    )
