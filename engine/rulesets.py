"""The games that can be played, by name."""

from engine.five_parsecs.ruleset import FiveParsecs
from engine.fubar.ruleset import Fubar
from engine.play.ruleset import RuleSet
from engine.table.records import InputError, suggestion
from engine.tactics.ruleset import Tactics

DEFAULT_RULES: RuleSet = FiveParsecs()
RULE_SETS: dict[str, RuleSet] = {rules.name: rules for rules in (DEFAULT_RULES, Tactics(), Fubar())}


def rule_set(name: str) -> RuleSet:
    try:
        return RULE_SETS[name.strip().lower()]
    except KeyError:
        raise InputError(f"there is no rule set {name!r}; {suggestion(name, RULE_SETS)}") from None
