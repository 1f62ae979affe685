"""The book's optional rules and difficulty settings, our readings of it, and a player's house rules."""

from typing import Literal

from engine.play.dice import DiceMode
from engine.play.settings import Settings, fields_in_group, rare_fields_in_group

Opponent = Literal["solo", "two players", "two crews"]


_play, _optional = map(fields_in_group, ("Play", "Optional rules"))
_easier, _harder, _reading, _house, _star = map(
    rare_fields_in_group, ("Easier", "Harder", "Readings", "House rules", "Stars of the Story still to use")
)


class Options(Settings):
    player_dice: DiceMode = _play("rolled for me", "Your dice")
    enemy_dice: DiceMode = _play("rolled for me", "The enemy's dice")
    opponent: Opponent = _play(
        "solo", "Who plays", "Two players: one commands the enemy. Two crews: turns go by Reactions (page 55)."
    )
    referee: bool = _play(False, "Referee mode", "Ranges, sight, cover and AI orders. You resolve everything else.")
    enemy_morale: int = _play(
        2, "Enemy Morale", "How many failed morale dice make the enemy flee. A quick battle sets its own.", ge=1, le=20
    )

    overkill: bool = _optional(False, "Overkill", "Every shot is 1 easier.")
    aim: bool = _optional(False, "Aim", "A figure that has not moved and is not Stunned re-rolls 1s to hit.")
    heroic: bool = _optional(False, "Heroic", "Your crew flees at its third failure.")
    leadership: bool = _optional(False, "Leadership", "Losing a leader costs one more morale die.")
    half_speed: bool = _optional(False, "Half points of Speed count")

    over_toughness: bool = _easier(False, "Enemies must beat Toughness, not equal it")
    shake_off_stun: bool = _easier(False, "Your figures roll against Reactions to shed Stun")
    fewer_enemies: bool = _easier(False, "One enemy fewer")
    more_pay: bool = _easier(False, "+1 Credit after the battle")
    more_xp: bool = _easier(False, "+1 XP each")
    injury_reroll: bool = _easier(False, "Re-roll one injury")

    tough_enemies: bool = _harder(False, "Enemies have +1 Toughness")
    no_snap_fire: bool = _harder(False, "No snap fire")
    enemies_ignore_stun: bool = _harder(False, "Enemies cannot be Stunned")
    more_enemies: bool = _harder(False, "One enemy more")
    enemies_ignore_heavy: bool = _harder(False, "Enemies have no Heavy penalty")
    less_xp: bool = _harder(False, "-1 XP each")

    six_always_hits: bool = _reading(False, "A natural 6 always hits")
    six_always_kills: bool = _reading(
        True, "A natural 6 for damage is always a casualty", "The book says so on page 17, but not on page 14."
    )
    wide_exemption: bool = _reading(False, 'Terrain within 3" of the firer is ignored', 'Otherwise within 1" (page 8).')
    own_terrain_covers: bool = _reading(False, "Terrain beside the firer still gives the target cover")
    see_past_individuals: bool = _reading(False, "A barrel or tree ends sight only if no line passes beside it")
    all_heavies_stand: bool = _reading(
        True, "Any enemy with a Heavy weapon stands to fire", "Otherwise only the Aggressive and Psycho (page 12)."
    )
    separate_lieutenant: bool = _reading(False, "The Lieutenant and the Boss are two figures")
    loot_needs_a_win: bool = _reading(False, "A campaign's Loot is only for a win", "Page 36 sets no condition.")
    always_offer_artifacts: bool = _reading(
        False, "Always offer the Alien Artifact table as Loot", "Otherwise only when the enemy or the target is alien."
    )

    hit_close: int = _house(3, 'To hit in the open within 6"', ge=1, le=12)
    hit_open: int = _house(5, "To hit in the open", ge=1, le=12)
    hit_cover: int = _house(6, "To hit in cover", ge=1, le=12)
    player_hit_bonus: int = _house(0, "Added to your hit rolls", ge=-6, le=6)
    enemy_hit_bonus: int = _house(0, "Added to the enemy's hit rolls", ge=-6, le=6)
    visibility: int = _house(0, "Visibility in inches", "0 for no limit.", ge=0, le=200)
    darkness: bool = _house(False, "The limit is darkness", "Rather than smoke or fog.")

    star_ducked: bool = _star(True, "Ducked at the right time", "A casualty comes back unharmed.")
    star_looked_worse: bool = _star(True, "Looked worse than it was", "An injury is ignored.")
    star_mate: bool = _star(True, "Did you ever meet my mate?", "A new character joins.")
    star_berserk: bool = _star(True, "Berserk mode", "One character fires at every target in sight.")
    star_rainy_day: bool = _star(True, "Rainy day fund", "1D6 Credits.")
