"""The rules through which the application runs a Tactics campaign."""

from collections.abc import Mapping

from engine.play.forms import FormHandler
from engine.play.ruleset import RuleSet
from engine.tactics.campaign import conversion, sequence
from engine.tactics.campaign.battles import debrief, opening
from engine.tactics.campaign.stand_in import audit, made_up_result, stand_in
from engine.tactics.campaign.tablet import sheets
from engine.tactics.campaign.tablet.forms import FORMS
from engine.tactics.ruleset import Tactics


class TacticsCampaign:
    forms: Mapping[str, FormHandler] = FORMS

    course = sequence.COURSE
    next_step = staticmethod(sequence.next_step)
    heading = staticmethod(sheets.heading)
    panels = staticmethod(sheets.panels)
    printout = staticmethod(sheets.printout)
    travellers = staticmethod(conversion.travellers)
    opening = staticmethod(opening)
    debrief = staticmethod(debrief)
    stand_in = staticmethod(stand_in)
    made_up_result = staticmethod(made_up_result)
    audit = staticmethod(audit)

    battles: RuleSet = Tactics()
