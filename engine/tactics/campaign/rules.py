"""The rules through which the application runs a Tactics campaign."""

from collections.abc import Mapping

from engine.play.forms import FormHandler
from engine.play.ruleset import RuleSet
from engine.tactics.campaign import conversion, sequence
from engine.tactics.campaign.battles import debrief, opening, subject_of
from engine.tactics.campaign.spending import is_a_replacement
from engine.tactics.campaign.stand_in import audit, random_result, stand_in
from engine.tactics.campaign.tablet import sheets
from engine.tactics.campaign.tablet.forms import FORMS
from engine.tactics.ruleset import Tactics


class TacticsCampaign:
    forms: Mapping[str, FormHandler] = FORMS

    step_list = sequence.STEP_LIST
    next_step = staticmethod(sequence.next_step)
    heading = staticmethod(sheets.heading)
    panels = staticmethod(sheets.panels)
    printout = staticmethod(sheets.printout)
    export_characters = staticmethod(conversion.export_characters)
    subject_of = staticmethod(subject_of)
    is_a_replacement = staticmethod(is_a_replacement)
    opening = staticmethod(opening)
    debrief = staticmethod(debrief)
    stand_in = staticmethod(stand_in)
    random_result = staticmethod(random_result)
    audit = staticmethod(audit)

    battles: RuleSet = Tactics()
