"""Sums up what each of the crew did in a battle, and works out pay and experience (pages 36 and 37)."""

from typing import Self

from engine.five_parsecs.figures.profile import GUEST, Profile, Sheet
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress, Result, fallen
from engine.play.state import State
from engine.table.records import Frozen, InputError

MIN_PAY_FOR_A_WIN = 3
SHEET_FIELDS = {"reactions", "speed", "combat_skill", "toughness", "tech", "weapons", "gear", "species", "past"}


class BattleRecord(Frozen):
    name: str
    fell: bool = False
    kills: int = 0
    drew_first_blood: bool = False
    slew_the_leader: bool = False
    used: tuple[str, ...] = ()
    is_a_guest: bool = False
    miniature: str | None = None
    sheet: Sheet | None = None
    """The figure's fields, if it is not one of the campaign's characters."""


class Report(Frozen):
    result: Result
    services: dict[str, BattleRecord]
    """Each figure's record, by the id of its campaign character or else by its own id."""
    defeated: int = 0
    feasts_left: int = 0

    @classmethod
    def of(cls, state: State) -> Self:
        progress, services = Progress.of(state), {}
        if progress.result is None:
            raise InputError("that battle is not over yet")
        for figure in (each for each in (*state.table.figures, *state.removed) if each.side == "player"):
            profile = Profile.of(figure)
            services[profile.character or figure.id] = BattleRecord(
                name=figure.label,
                fell=profile.fell is not None,
                kills=profile.kills + progress.dying_blows.count(figure.id),
                drew_first_blood=figure.id == progress.first_blood,
                slew_the_leader=figure.id in progress.leader_slayers,
                used=profile.used,
                is_a_guest=profile.role == GUEST,
                miniature=figure.miniature,
                sheet=None if profile.character else figure.model_dump(include=SHEET_FIELDS) | {"name": figure.label},
            )
        defeated = len(fallen(state, "enemy"))
        return cls(result=progress.result, services=services, defeated=defeated, feasts_left=progress.feasts)

    @property
    def is_a_win(self) -> bool:
        return self.result == "player"

    def pay(self, die: int, options: Options) -> int:
        credits = max(die, MIN_PAY_FOR_A_WIN) if self.is_a_win else die
        return credits + 1 if options.more_pay else credits

    def experience(self, record: BattleRecord, profile: Profile, options: Options) -> int:
        xp = 1 if record.fell else 3 if self.is_a_win else 2
        has_a_kill_bonus = bool(record.kills and profile.effect("xp_for_a_kill"))
        xp += [record.drew_first_blood, record.slew_the_leader, has_a_kill_bonus, options.more_xp].count(True)
        return xp - 1 if options.less_xp else xp
