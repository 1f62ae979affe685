"""The overlay of hidden units, mines and items, which only the Game Master sees."""

from engine.play.marks import Area
from engine.play.ruleset import Overlay
from engine.play.state import State
from engine.play.wording import listed
from engine.tactics.components.concealment import concealed
from engine.tactics.ground.zones import disc, shape_of
from engine.tactics.objective_fields import ItemFields
from engine.tactics.progress import Progress
from engine.tactics.terrain_fields import Mines


def secrets(state: State) -> Overlay:
    progress = Progress.of(state)
    places = [
        (feature.footprint.shape, unit.label, f"{unit.label} is concealed in the {feature.piece.label}.")
        for unit, feature in concealed(state)
    ]
    for piece in progress.hidden_mines:
        places.append((shape_of(piece), "hidden mines", f"Undetected mines, like a {Mines.of(piece).grenade.lower()}."))
    for item in progress.hidden_items:
        number = ItemFields.of(item).number
        how = f"hidden, and found on {number}+" if number else "not obvious"
        places.append((disc(item.at, 0.6), item.label, f"{item.label} is {how}."))
    support = [f"{each.name} on {each.needs}+" for each in progress.support_of("enemy")]
    lines = [words for _, _, words in places]
    if support:
        lines.append(f"The enemy's Support: {listed(support)}.")
    marks = tuple(Area.of(shape, "secret", label) for shape, label, _ in places)
    return Overlay(title="Only you see these", lines=tuple(lines), marks=marks)
