"""One miniature's entry in the collection, as a form or a row of a roster has it."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import JsonValue, ValidationError

from engine.play.forms import Control, Values, controls_of, form_field
from engine.play.profiles import as_played, join_profiles, profile_in, split_profiles
from engine.play.ruleset import RuleSet
from engine.play.vehicle_bodies import ORDINARY
from engine.rulesets import RULE_SETS, rule_set
from engine.table.pieces import Side
from engine.table.records import Frozen, InputError
from server.app import App
from server.battle.preferences import GamePreferences
from server.collection.strips import on_the_tags_of
from server.formats.errors import explain_form
from vision.kit import KitFigure

BODY = "The miniature"


class Body(Frozen):
    side: Side = form_field("player", "Side", "A quick battle can use any miniature for any enemy.")
    shape: Literal["round", "oval", "rectangular"] = form_field("round", "Base shape", group=BODY)
    base_mm: float = form_field(25, "Base width", "In millimetres.", group=BODY, ge=5, le=500)
    length_mm: float = form_field(25, "Base length", "Of an oval, a rectangle or a hull.", group=BODY, ge=5, le=500)
    height: float = form_field(1.25, "Height", "In inches.", group=BODY, step=0.25, gt=0, le=100)

    @classmethod
    def of(cls, figure: KitFigure) -> "Body":
        base = figure.base_mm
        width, length = base if isinstance(base, tuple) else (base, base)
        shape = "round" if figure.is_round else figure.base_shape or "rectangular"
        return cls.model_validate(
            {"side": figure.side, "shape": shape, "base_mm": width, "length_mm": length, "height": figure.height}
        )

    def as_fields(self) -> dict[str, Any]:
        base = self.base_mm if self.shape == "round" else (self.base_mm, self.length_mm)
        shape = "oval" if self.shape == "oval" else None
        return {"side": self.side, "base_mm": base, "base_shape": shape, "height": self.height}


@dataclass(frozen=True)
class EntryForm:
    """Shows and edits miniatures for one game."""

    rules: RuleSet
    library: Values

    @classmethod
    def of(cls, app: App, game: str | None = None) -> Self:
        """Return the form for that game, or else for the one that is selected."""
        rules = rule_set(game) if game else app.session.rules
        return cls(rules, GamePreferences(app.store.settings, rules.name).library)

    def controls(self, figure: KitFigure) -> list[Control]:
        name, *profile = self.rules.sheet(as_played(figure, self.rules), self.library)
        side, *body = controls_of(Body.of(figure))
        return [name, side, *profile, *body]

    def filled_in(self, figure: KitFigure, values: Values) -> KitFigure:
        """Return the miniature with these values. Its profiles in the other games stay as they are."""
        played = as_played(figure, self.rules)
        own = {field: value for field, value in values.items() if field in Body.model_fields}
        try:
            body = Body.model_validate(Body.of(figure).model_dump() | own)
            sheet = self.rules.filled_in(played, self.library, {key: values[key] for key in values.keys() - own})
        except ValidationError as failure:
            raise InputError(explain_form(failure, values, self.controls(figure))) from None
        was, played = played, KitFigure.model_validate(played.as_json() | sheet)
        fields, profiles = split_profiles(figure, RULE_SETS.values())
        fields.pop("blank", None)
        fields |= {"name": played.name, **body.as_fields()}
        if fields["base_mm"] == ORDINARY["base_mm"] and "base_mm" not in own and not self.rules.hull(was, None):
            fields |= self.rules.hull(played, None)
            if "height" in own or body.height != ORDINARY["height"]:
                fields["height"] = body.height
        profiles[self.rules.name] = profile_in(played, self.rules)
        return on_the_tags_of(figure, KitFigure.model_validate(join_profiles(fields, profiles, RULE_SETS.values())))


def value_text(value: JsonValue) -> str:
    """Return a control's value as a message shows it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(value_text, value)) or "none"
    return f"{value:g}" if isinstance(value, float) else "empty" if value in (None, "") else str(value)
