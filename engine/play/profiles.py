"""A miniature's profile in each game.

A miniature's own fields, such as `speed` and `weapons`, are its profile in any game that can read them, or only in the
game that `profile_for` names. `profiles` holds further profiles by the game's name, and those come first.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from engine.play.ruleset import RuleSet
from engine.table.pieces import Miniature
from engine.table.records import normalized_word

Piece = TypeVar("Piece", bound=Miniature)
Fields = dict[str, Any]

PROFILES, PROFILE_FOR = "profiles", "profile_for"


def can_play(miniature: Miniature, rules: RuleSet) -> bool:
    """Say whether the miniature has a profile that this game can read."""
    written = as_written(miniature, rules)
    if written is None:
        return False
    try:
        rules.check(written)
    except ValidationError:
        return False
    return True


def as_played(miniature: Piece, rules: RuleSet) -> Piece:
    """Return the miniature with this game's profile as its own fields, or the basic profile if it has none."""
    written = as_written(miniature, rules)
    if written and can_play(written, rules):
        return written
    return miniature.model_validate(_without(miniature.as_json(), rules.fields))


def as_written(miniature: Piece, rules: RuleSet) -> Piece | None:
    """Return the miniature with the profile that is meant for this game, unchecked, or None if there is none."""
    if PROFILES not in miniature.extras and PROFILE_FOR not in miniature.extras:
        return miniature
    if (profile := listed_profiles(miniature).get(rules.name)) is not None:
        own = {key: value for key, value in profile.items() if key in rules.fields}
        unit = str(profile.get("unit") or "").strip()[:80] or None
        return miniature.model_validate(_without(miniature.as_json(), rules.fields) | own | {"unit": unit})
    if normalized_word(miniature.extras.get(PROFILE_FOR)) in (None, rules.name):
        return miniature.model_validate(_without(miniature.as_json(), ()))
    return None


def crew_of(collection: Iterable[Miniature], rules: RuleSet) -> tuple[Miniature, ...]:
    """Return the player's side of a collection, with this game's profiles."""
    return tuple(as_played(each, rules) for each in collection if each.side == "player")


def listed_profiles(miniature: Miniature) -> dict[str, Fields]:
    """Return the entries of the miniature's `profiles`, by game."""
    listed = miniature.extras.get(PROFILES)
    return {
        str(normalized_word(game)): {str(normalized_word(key)): value for key, value in profile.items()}
        for game, profile in (listed.items() if isinstance(listed, dict) else ())
        if isinstance(profile, dict)
    }


def split_profiles(miniature: Miniature, games: Collection[RuleSet]) -> tuple[Fields, dict[str, Fields]]:
    """Return the fields that are in no profile, and the profile that each game plays it with, if it has one."""
    playing = [game for game in games if can_play(miniature, game)]
    profiles = listed_profiles(miniature) | {
        game.name: profile_in(as_played(miniature, game), game) for game in playing
    }
    return _without(miniature.as_json(), {field for game in playing for field in _fields_of(game)}), profiles


def join_profiles(body: Fields, profiles: Mapping[str, Fields], games: Collection[RuleSet]) -> Fields:
    """Undo `split_profiles`. The first game with anything in its profile gets the miniature's own fields."""
    known = [game for game in games if game.name in profiles]
    if not known:
        return body
    first = next((game for game in known if profiles[game.name].keys() - {"unit"}), known[0])
    others = {game: profile for game, profile in profiles.items() if game != first.name}
    return _without(body, _fields_of(first)) | profiles[first.name] | {PROFILE_FOR: first.name, PROFILES: others}


def profile_in(miniature: Miniature, rules: RuleSet) -> Fields:
    """Return those of the miniature's own fields that this game reads."""
    wanted = _fields_of(rules)
    return {key: value for key, value in miniature.as_json().items() if key in wanted}


def _fields_of(rules: RuleSet) -> set[str]:
    return {*rules.fields, "unit"}


def _without(fields: Fields, dropped: Collection[str]) -> Fields:
    return {key: value for key, value in fields.items() if key not in dropped and key not in (PROFILES, PROFILE_FOR)}
