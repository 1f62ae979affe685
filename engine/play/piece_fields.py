"""The base of the models for fields that a game adds to terrain, objectives or the table."""

from typing import Annotated, Any, Self, TypeVar

from pydantic import BeforeValidator, ConfigDict, ValidationError

from engine.table.records import Frozen, Record

R = TypeVar("R", bound=Record)
Flag = Annotated[bool, BeforeValidator(bool)]


class PieceFields(Frozen):
    """Some of a game's own fields of a piece, which are stored beside those of the table file.

    The rules cannot make one with a misspelt field or a wrong value. Reading passes over both, since a table file may
    use the same names for purposes of its own.
    """

    model_config = ConfigDict(populate_by_name=True)

    @classmethod
    def of(cls, piece: Record) -> Self:
        """Read the fields from a piece. A ValidationError means that it lacks a required one."""
        keys = (field.alias or name for name, field in cls.model_fields.items())
        given = {key: piece.extras[key] for key in keys if piece.extras.get(key) is not None}
        try:
            return cls.model_validate(given)
        except ValidationError as failure:
            refused = {error["loc"][0] for error in failure.errors()}
            return cls.model_validate({key: value for key, value in given.items() if key not in refused})

    @classmethod
    def find(cls, piece: Record) -> Self | None:
        """Read the fields from a piece, or return None if it is not of this kind."""
        if piece.extras.keys().isdisjoint(cls.model_fields):
            return None
        try:
            return cls.of(piece)
        except ValidationError:
            return None

    def changed(self, **values: Any) -> Self:
        return self.model_validate(self.model_dump(exclude_unset=True) | values)

    def as_json(self) -> dict[str, Any]:
        """Return the fields that were given, as they are stored."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)

    def on(self, piece: R) -> R:
        """Return a copy of the piece with the fields that were given."""
        return piece.model_copy(update=self.as_json())
