"""Three-way merges: two versions that were made from one base become one version with the changes of both."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from engine.play.profiles import join_profiles, listed_profiles, split_profiles
from engine.rulesets import RULE_SETS
from engine.table.pieces import Miniature
from engine.table.records import Record

T = TypeVar("T", bound=Record)
Piece = TypeVar("Piece", bound=Miniature)

ABSENT: Any = object()


def merge(base: Any, winner: Any, other: Any) -> Any:
    """Merge JSON values, objects field by field. Where both changed one field, `winner` has its way."""
    if winner == base:
        return other
    if other == base or not all(isinstance(each, dict) for each in (base, winner, other)):
        return winner
    versions = {key: [each.get(key, ABSENT) for each in (base, winner, other)] for key in other | winner}
    return {key: value for key, each in versions.items() if (value := merge(*each)) is not ABSENT}


def merge_by_id(
    base: Mapping[str, T], winner: Mapping[str, T], other: Mapping[str, T], merge_one: Callable[[T, T, T], T]
) -> list[T]:
    """Merge lists of pieces in the order of `other`.

    A piece that either version removed stays removed, unless it was `winner` that changed it.
    """
    merged = []
    for key, piece in {**other, **winner}.items():
        if key in base and key in winner and key in other:
            merged.append(merge_one(base[key], winner[key], other[key]))
        elif key not in base or (key in winner and piece.as_json() != base[key].as_json()):
            merged.append(piece)
    return merged


def merge_miniature(base: Piece, winner: Piece, other: Piece) -> Piece:
    """Merge a miniature, keeping each game's profile apart."""
    if winner.as_json() == base.as_json():
        return other
    if other.as_json() == base.as_json():
        return winner
    bodies, profiles = zip(*(split_profiles(each, RULE_SETS.values()) for each in (base, winner, other)), strict=True)
    # A miniature's own fields are written for one game, though others may read them, so those yield to `other`.
    listed, merged = listed_profiles(winner), {}
    written_for = {*listed, next((game for game in profiles[1] if game not in listed), None)}
    for game in profiles[2] | profiles[1]:
        was, ours, theirs = (each.get(game, ABSENT) for each in profiles)
        profile = merge(was, ours, theirs) if game in written_for else merge(was, theirs, ours)
        if profile is not ABSENT:
            merged[game] = profile
    return other.model_validate(join_profiles(merge(*bodies), merged, RULE_SETS.values()))


def by_id(pieces: Iterable[T]) -> dict[str, T]:
    return {vars(piece)["id"]: piece for piece in pieces}
