"""One miniature's entry in the collection, as a form or a row of a roster has it."""

from typing import Literal

from pydantic import ValidationError

from engine.play.forms import Control, Values, asked, controls_of
from engine.play.marks import Frozen
from engine.play.profiles import as_played
from engine.table.pieces import Side
from engine.table.records import MM_PER_INCH, InputError
from server.explaining import explain_form
from server.session import Session
from vision.kit import KitFigure, Tag

BODY = "The miniature"


class Body(Frozen):
    side: Side = asked("player", "Side", "A quick battle can use any miniature for any enemy.")
    shape: Literal["round", "rectangular"] = asked("round", "Base shape", group=BODY)
    base_mm: float = asked(25, "Base width", "In millimetres.", group=BODY, ge=5, le=500)
    length_mm: float = asked(25, "Base length", "Of a rectangular base or a hull.", group=BODY, ge=5, le=500)
    height: float = asked(1.25, "Height", "In inches.", group=BODY, step=0.25, gt=0, le=100)

    @classmethod
    def of(cls, figure: KitFigure) -> "Body":
        base = figure.base_mm
        width, length = base if isinstance(base, tuple) else (base, base)
        shape = "rectangular" if isinstance(base, tuple) else "round"
        return cls.model_validate(
            {"side": figure.side, "shape": shape, "base_mm": width, "length_mm": length, "height": figure.height}
        )


def controls_for(figure: KitFigure, session: Session) -> list[Control]:
    name, *profile = session.rules.sheet(as_played(figure, session.rules), session.career.library)
    side, *body = controls_of(Body.of(figure))
    return [name, side, *profile, *body]


def filled_in(figure: KitFigure, session: Session, values: Values) -> KitFigure:
    figure = as_played(figure, session.rules)
    own = {field: value for field, value in values.items() if field in Body.model_fields}
    try:
        body = Body.model_validate(Body.of(figure).model_dump() | own)
        sheet = session.rules.filled_in(
            figure, session.career.library, {key: values[key] for key in values.keys() - own}
        )
    except ValidationError as failure:
        raise InputError(explain_form(failure, values, controls_for(figure, session))) from None
    base = body.base_mm if body.shape == "round" else (body.base_mm, body.length_mm)
    tags = [_kept_on_top(tag, figure.height, body.height) for tag in figure.tags]
    fields = {field: value for field, value in figure.as_json().items() if field != "blank"}
    return KitFigure.model_validate(
        fields | sheet | {"side": body.side, "base_mm": base, "height": body.height, "tags": tags}
    )


def _kept_on_top(tag: Tag, old_height: float, height: float) -> Tag:
    is_on_top = abs(tag.lift_mm - old_height * MM_PER_INCH) < 1
    return tag.model_copy(update={"lift_mm": round(height * MM_PER_INCH, 2)}) if is_on_top else tag
