"""Limited visibility (page 127)."""

from collections.abc import Iterator

from engine.play.asks import Procedure
from engine.play.facts import Set
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.state import State
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import ON_THE_TABLE, Call
from engine.tactics.progress import Progress
from engine.tactics.scenarios.scenario import LIGHTING_HELP, Lighting
from engine.tactics.terrain_fields import Light

DAYBREAK, NIGHTFALL = 3, 4


def update_visibility(state: State) -> Iterator[Set]:
    """Set the visibility that the scenario gives the current round."""
    progress = Progress.of(state)
    number = max(progress.round, 1)
    dim_by_visibility = {"normal": False, "limited": True, "dawn": number < DAYBREAK, "dusk": number >= NIGHTFALL}
    is_dim = dim_by_visibility[progress.scenario.visibility]
    if is_dim != Battlefield.on(state.table).is_dim:
        text = "Visibility is poor: a unit can fire only at what it spots." if is_dim else "Visibility is normal."
        yield Light(is_dim=is_dim).set(text)


class Visibility(Call):
    title, group, button = "Visibility", ON_THE_TABLE, "Set"
    visibility: Lighting = form_field("limited", "It is", LIGHTING_HELP)

    def run(self, now: Now) -> Procedure[None]:
        progress = Progress.of(now())
        yield Progress.set(scenario=progress.scenario.model_copy(update={"visibility": self.visibility}))
        yield from update_visibility(now())
