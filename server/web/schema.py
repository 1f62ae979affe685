"""Prints the JSON Schema of all that the pages are sent, which `make lint` checks their scripts against."""

import json
from collections.abc import Callable, Mapping
from types import NoneType
from typing import Any, get_type_hints

from pydantic import BaseModel, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from engine.play.forms import Form
from engine.table.records import Frozen
from server.battle.view_models import Backdrop, BattleView, DrawnOverlay, FigureInspection, LookView
from server.campaigns.views import CampaignList, CampaignView, Journal
from server.collection.questions import Question
from server.library.views import BattleList, LibraryOverview
from server.replays.playback import Playback
from server.web.commands import GROUPS
from server.web.devices_api import DevicesView
from server.web.setup_api import VIEWS

BattleViews = BattleView | Backdrop | DrawnOverlay | FigureInspection | LookView | Form
OtherViews = CampaignList | CampaignView | Journal | BattleList | LibraryOverview | Playback | DevicesView | Question


class ForTypeScript(GenerateJsonSchema):
    """Writes what json2ts needs to give one closed type for each model."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        return super().model_schema(schema) | {"additionalProperties": False}

    def tuple_schema(self, schema: Any) -> JsonSchemaValue:
        written = super().tuple_schema(schema)
        if items := written.pop("prefixItems", None):
            return written | {"items": items}
        return {"type": "array", "items": written.get("items", {})}


def _results(name: str, functions: Mapping[str, Callable[..., object]]) -> type[BaseModel]:
    """Make a model with a field for each function, of the type that it returns."""
    returned = {key: get_type_hints(function)["return"] for key, function in functions.items()}
    fields: dict[str, Any] = {key: (Frozen if kind is NoneType else kind, ...) for key, kind in returned.items()}
    return create_model(name, **fields)


def schema() -> JsonSchemaValue:
    answers: dict[str, Any] = {
        group: (_results(f"{group.title()}Answers", {name: each.run for name, each in commands.items()}), ...)
        for group, commands in GROUPS.items()
    }
    root = create_model("Api", views=(_results("Views", VIEWS), ...), others=(BattleViews | OtherViews, ...), **answers)
    return root.model_json_schema(mode="serialization", schema_generator=ForTypeScript)


if __name__ == "__main__":
    print(json.dumps(schema()))
