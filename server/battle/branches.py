"""New battles that share the start of another: one to play on from a moment, or one that keeps what was undone."""

from engine.play.log import Replay
from engine.replay.segments import segments_of
from server.auth.seat import Seats
from server.storage.battle_summary import BattleSummary
from server.storage.battles import NO_SOURCE, Battle
from server.storage.store import Store

MIN_STEPS_KEPT = 3
"""Steps of the replay, which are about one activation each. Taking back fewer is an ordinary correction."""


def create_branch(store: Store, seats: Seats, parent: int, replay: Replay, suffix: str) -> Battle:
    """Add a battle to the library, with its parent's photos, notes and Game Master's seat, in one transaction."""
    log = replay.log
    card = BattleSummary.of(log, replay.final_state())
    name = store.battle_index.unused_name(f"{store.battle_index.listing(parent).name[: 72 - len(suffix)]}, {suffix}")

    def insert(_: object) -> Battle:
        battle = store.battles.create(NO_SOURCE, replay, card, name)
        store.photos.share(parent, len(log), battle.id)
        store.battle_index.add_notes(
            battle.id, *(note for note in store.battle_index.notes(parent) if note.moment <= len(log))
        )
        seats.copy(parent, battle.id)
        return battle

    return store.database.change(insert)


def keep_undone(store: Store, seats: Seats, battle: Battle, first_dropped: int) -> None:
    """Keep a battle's whole history as a branch, if enough would be lost by dropping its entries from that one on."""
    history = tuple(battle.history)
    if len(history) - first_dropped < MIN_STEPS_KEPT:
        return
    if sum(take.end > first_dropped for take in segments_of(history)[1:]) >= MIN_STEPS_KEPT:
        create_branch(store, seats, battle.id, battle.replay.model_copy(update={"log": history}), "before a rewind")
