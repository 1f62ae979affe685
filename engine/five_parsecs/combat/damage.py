"""Resolves hits, Stun and casualties (page 14). An attacker is passed as it stood when it attacked."""

from collections.abc import Iterator

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import Profile, figure_fields
from engine.five_parsecs.firing.odds import HitEffect, HitKind
from engine.five_parsecs.progress import Progress
from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Fact, Move, Note, Remove, Set
from engine.play.game import Now
from engine.play.state import State
from engine.play.wording import inches
from engine.table.arrays import Floats
from engine.table.pieces import Figure
from engine.table.sliding import slide

PUSH_DISTANCE = 1


def take_hit(now: Now, victim_id: str, damage: int, hit_kind: HitKind, by: Combatant | None = None) -> Procedure[bool]:
    """Resolve one hit, and return False if it was dodged or deflected. A hit on a fallen figure does nothing."""
    if not now().table.has(victim_id):
        return False
    victim = Battlefield.of(now).combatant(victim_id)
    profile, hit_effect = victim.profile, HitEffect.to(victim, damage, hit_kind, by)
    for name, needs in hit_effect.saves:
        die = yield from one_die("save", f"{victim.label} avoids the hit on {needs}+ ({name}).", victim.figure, needs)
        verb = "avoids" if die >= needs else "fails to avoid"
        yield Note(text=f"{victim.label} {verb} the hit with a {die} ({name}).")
        if die >= needs:
            return False
    if hit_effect.rolls_ignored:
        armor = profile.sources("ignores_a_damage_roll")[0]
        yield victim.using(armor, f"No damage roll: the {armor} stops the first hit on {victim.label}.")
        return True

    prompt = f"Damage to {victim.label}: {max(hit_effect.kills_on, 1)}+ is a casualty."
    die = yield from one_die("damage", prompt, (by or victim).figure, hit_effect.kills_on)
    yield Note(text=f"Damage roll: {die}, needing {max(hit_effect.kills_on, 1)}+.")
    if die < hit_effect.kills_on:
        yield from stun_and_push(now, victim_id, by)
    elif shields := profile.sources("ignores_a_casualty"):
        yield victim.using(shields[0], f"The {shields[0]} saves {victim.label}.")
    elif stims := profile.sources("stunned_instead"):
        yield victim.using(stims[0], f"The {stims[0]} keeps {victim.label} in the fight.")
        yield from stun(now, victim_id)
    else:
        yield from casualty(now(), victim.figure, by)
    return True


def stun_and_push(now: Now, victim_id: str, by: Combatant | None) -> Procedure[None]:
    """Stun a figure that survived a hit, and push it straight away from the attacker."""
    yield from stun(now, victim_id)
    if by:
        field = Battlefield.of(now)
        victim = field.combatant(victim_id)
        yield from push(field, victim, victim.stance.at[0] - by.stance.at[0], PUSH_DISTANCE)


def push(field: Battlefield, combatant: Combatant, towards: Floats, distance: float) -> Iterator[Move]:
    end, moved = slide(field.floor_finder(combatant), towards, distance)
    if moved:
        text = f"{combatant.label} is pushed {inches(moved)}."
        yield Move(figure=combatant.id, path=(combatant.figure.position, end), kind="forced", text=text)


def stun(now: Now, victim_id: str) -> Procedure[None]:
    victim = Battlefield.of(now).combatant(victim_id)
    if not victim.can_be_stunned:
        yield Note(text=f"{victim.label} cannot be Stunned.")
        return
    if needs := int(victim.profile.effect("shrugs_stun_on")):
        die = yield from one_die("shrug", f"{victim.label} shrugs off the Stun on {needs}+.", victim.figure, needs)
        if die >= needs:
            yield Note(text=f"{victim.label} shrugs off the Stun with a {die}.")
            return
        yield Note(text=f"{victim.label} rolls {die}, needing {needs}+, and fails to shrug off the Stun.")
    yield victim.set(f"{victim.label} is Stunned.", stun=min(victim.profile.stun + 1, 99))


def casualty(state: State, victim: Figure, by: Combatant | None = None) -> Iterator[Fact]:
    progress = Progress.of(state)
    if by and by.side != victim.side:
        if state.table.has(by.id):
            yield by.set(kills=Profile.of(state.table.figure(by.id)).kills + 1)
        else:
            yield Progress.set(dying_blows=[*progress.dying_blows, by.id])
        if not (by.is_enemy or progress.first_blood):
            yield Progress.set(first_blood=by.id)
        if Profile.of(victim).leader:
            yield Progress.set(leader_slayers=[*progress.leader_slayers, by.id])
    yield Set(figure=victim.id, values=figure_fields(fell=progress.round))
    yield Remove(figure=victim.id, is_a_casualty=True, by=by.id if by else None, text=f"{victim.label} is a casualty.")
