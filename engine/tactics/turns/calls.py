"""The rules that the player can call for from the menu, by the names of their forms."""

from engine.tactics.components.calls import Call
from engine.tactics.components.clouds import Cloud
from engine.tactics.components.concealment import BringOut, Conceal
from engine.tactics.components.demolition import Charges
from engine.tactics.components.doors import SetADoor
from engine.tactics.components.hazards import Chemicals, ClearAway, DangerousTerrain, Hazard
from engine.tactics.components.items import Item
from engine.tactics.components.mines import Minefield
from engine.tactics.components.oracles import Agenda, Purpose, Reaction, Seed, Villain
from engine.tactics.components.tests import (
    Communication,
    Identification,
    Intuition,
    Jamming,
    Negotiation,
    Rivalry,
    Suspicion,
    Test,
)
from engine.tactics.components.trackers import Alarm, Construction, Research
from engine.tactics.components.visibility import Visibility
from engine.tactics.scenarios.goals import SetAGoal
from engine.tactics.support.calling import BattleSupport, OfferSupport

CALLS: dict[str, type[Call]] = {
    "support": OfferSupport,
    "battle-support": BattleSupport,
    "goal": SetAGoal,
    "test": Test,
    "hazard": Hazard,
    "communication": Communication,
    "jamming": Jamming,
    "negotiation": Negotiation,
    "intuition": Intuition,
    "identification": Identification,
    "rivalry": Rivalry,
    "suspicion": Suspicion,
    "construction": Construction,
    "research": Research,
    "alarm": Alarm,
    "cloud": Cloud,
    "chemicals": Chemicals,
    "dangerous-terrain": DangerousTerrain,
    "door": SetADoor,
    "charges": Charges,
    "visibility": Visibility,
    "clear-away": ClearAway,
    "minefield": Minefield,
    "item": Item,
    "conceal": Conceal,
    "bring-out": BringOut,
    "reaction": Reaction,
    "agenda": Agenda,
    "seed": Seed,
    "purpose": Purpose,
    "villain": Villain,
}
