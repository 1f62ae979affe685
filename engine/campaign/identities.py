"""Tells apart the characters and units that have had the same id.

An id is given out again after an undo, and a replacement takes the id of the unit that it replaces.
"""

import json
from collections.abc import Collection, Iterable
from hashlib import sha256

from pydantic import JsonValue

from engine.campaign.rules import CampaignRules
from engine.play.facts import Set
from engine.play.log import Entry


def identities(rules: CampaignRules, log: Iterable[Entry], subjects: Collection[str]) -> dict[str, str]:
    """Return a token for each of the subjects that the log has made. It depends only on how each was made."""
    tokens: dict[str, str] = {}
    latest: dict[str, JsonValue] = {}
    changes = (each for entry in log for fact in entry.facts if isinstance(fact, Set) for each in fact.values.items())
    for key, record in changes:
        subject = key.partition("/")[2]
        if subject not in subjects or record is None:
            continue
        if subject not in latest or rules.is_a_replacement(latest[subject], record):
            origin = json.dumps([tokens.get(subject), record], sort_keys=True)
            tokens[subject] = sha256(origin.encode()).hexdigest()[:16]
        latest[subject] = record
    return tokens
