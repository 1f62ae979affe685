"""The Five Parsecs campaign's implementation of `CampaignRules`."""

from collections.abc import Mapping

from pydantic import JsonValue

from engine.five_parsecs.campaign import sequence
from engine.five_parsecs.campaign.battles import debrief, opening, subject_of
from engine.five_parsecs.campaign.conversion import export_characters
from engine.five_parsecs.campaign.stand_in import audit, random_result, stand_in
from engine.five_parsecs.campaign.tablet import sheets
from engine.five_parsecs.campaign.tablet.forms import FORMS
from engine.five_parsecs.ruleset import FiveParsecs
from engine.play.forms import FormHandler
from engine.play.ruleset import RuleSet


class FiveParsecsCampaign:
    forms: Mapping[str, FormHandler] = FORMS

    step_list = sequence.STEP_LIST
    next_step = staticmethod(sequence.next_step)
    heading = staticmethod(sheets.heading)
    panels = staticmethod(sheets.panels)
    printout = staticmethod(sheets.printout)
    export_characters = staticmethod(export_characters)
    subject_of = staticmethod(subject_of)
    opening = staticmethod(opening)
    debrief = staticmethod(debrief)
    stand_in = staticmethod(stand_in)
    random_result = staticmethod(random_result)
    audit = staticmethod(audit)

    battles: RuleSet = FiveParsecs()

    def is_a_replacement(self, old: JsonValue, new: JsonValue) -> bool:
        return False
