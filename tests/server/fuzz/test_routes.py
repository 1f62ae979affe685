"""A good request is done. Any other is done or refused with a reason, and the pages can still be drawn."""

import json
import re
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.rulesets import RULE_SETS
from server.battle.commands import COMMANDS as ACTIONS
from server.campaigns.commands import COMMANDS as OF_CAMPAIGNS
from server.collection.commands import COMMANDS
from server.library.commands import COMMANDS as OF_THE_LIBRARY
from server.web.setup_api import VIEWS
from tests.support.app import VEX, RunningApp
from tests.support.bad_input import NUMBERS, SHAPES, WORDS, fuzzing, places_in
from tests.support.campaign_client import CampaignClient
from tests.support.tables import box, crew, foe, piece, table_of

pytestmark = pytest.mark.fuzz

ODD = [*NUMBERS, *WORDS, *SHAPES]
REACH_OUTSIDE = {"choose-camera", "list-cameras", "shut-down"}
STEPS = 12
at_length = settings(fuzzing, max_examples=fuzzing.max_examples // 5)
seeds = st.randoms(use_true_random=True)


@contextmanager
def serving(game="five-parsecs", *, camera=False):
    with TemporaryDirectory() as folder:
        table = table_of(
            crew("vex", 5, 4, elevation=0), foe("thug", 6, 16, elevation=0), piece("interior", box(12, 8, 16, 12))
        )
        running = RunningApp(Path(folder), None if camera else table)
        with closing(running.app):
            running.client.application.testing = True
            if game != "five-parsecs":
                running.view_after("change-game", rules=game)
            yield running


def asked(running, method, path, **request):
    with running.client.open(path, method=method, **request) as response:
        assert response.status_code < 500
        if response.status_code >= 400 and path.startswith("/api/"):
            assert response.json["error"]
        return response.json if response.status_code == 200 and response.is_json else None


def accepted(running, method, path, **request):
    with running.client.open(path, method=method, **request) as response:
        assert response.status_code == 200, response.json
        return response.json


def made_up(rng, schema, likely, definitions=None):
    """A value that the schema is likely to allow, or now and then an odd one."""
    definitions = definitions or schema.get("$defs", {})
    schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    if rng.random() < 0.08:
        return rng.choice(ODD)
    if "anyOf" in schema:
        return made_up(rng, rng.choice(schema["anyOf"]), likely, definitions)
    if "enum" in schema:
        return rng.choice(schema["enum"])
    match schema.get("type"):
        case "object":
            fields = schema.get("properties", {}).items()
            wanted = (each for each in fields if each[0] in schema.get("required", ()) or rng.random() < 0.4)
            return {
                name: rng.choice(likely[name])
                if likely.get(name) and rng.random() < 0.9
                else made_up(rng, field, likely, definitions)
                for name, field in wanted
            }
        case "array":
            items = schema.get("prefixItems") or [schema.get("items", {})] * rng.randint(schema.get("minItems", 0), 4)
            return [made_up(rng, each, likely, definitions) for each in items]
        case "integer" | "number":
            return rng.choice([0, 1, 2, 6, 11, 24, schema.get("maximum", 3), schema.get("minimum", 5)])
        case "boolean":
            return rng.random() < 0.5
    return rng.choice(ODD)


def filled_in(rng, form):
    """A form's own values, with a few changed as its controls allow, and perhaps one as they do not."""
    values = {each["field"]: each["value"] for each in form["controls"]}
    for control in rng.sample(form["controls"], min(rng.randint(0, 4), len(values))):
        old, choices = control["value"], control["choices"]
        if rng.random() < 0.15:
            new = rng.choice(ODD)
        elif choices:
            new = rng.choices(choices, k=rng.randint(0, 3)) if isinstance(old, list) else rng.choice(choices)
        else:
            new = not old if isinstance(old, bool) else rng.choice(WORDS if isinstance(old, str) else NUMBERS[:10])
        values[control["field"]] = new
    return values


def use_a_form(running, rng, root, link, file):
    query = {"subject": link["subject"]} if link.get("subject") else {}
    if form := asked(running, "GET", f"{root}/{link['form']}", query_string=query):
        values = filled_in(rng, form)
        if form["tally"] or any(each["redraws"] for each in form["controls"]):
            asked(running, "POST", f"{root}/{link['form']}/revise", json=query | {"values": values})
        file(form=link["form"], values=None if form["can_delete"] and rng.random() < 0.2 else values, **query)


def obvious_answers(prompt):
    mains = [each["key"] for each in prompt["options"] if each["rank"] == "main" and not each["form"]]
    return mains or ["roll" if prompt["dice"] else "arrived"]


@pytest.mark.parametrize("game", RULE_SETS)
@at_length
@given(rng=seeds)
def test_a_battle(game, rng):
    with serving(game) as running:

        def act(name="file", /, **fields):
            asked(running, "POST", f"/api/commands/battle/{name}", json=fields | {"version": running.session.version})

        form = accepted(running, "GET", "/api/forms/options")
        values = {each["field"]: each["value"] for each in form["controls"]}
        running.view_after("file", form="options", values=values)
        for _ in range(STEPS):
            view = json.loads(json.dumps(running.view, allow_nan=False))
            figures, prompt = [*view["figures"]], view["prompt"]
            keys = [each["key"] for each in prompt["options"]]
            controls = [each for figure in view["figures"].values() for each in figure["controls"]]
            likely = {
                "figure": [*figures, *(each["id"] for each in view["removed"])],
                "field": [each["field"] for each in controls],
                "answer": [*keys, "roll", {"point": [5, 9]}, [rng.choice(ODD)]],
            }
            links = [*view["links"], *({"form": "figure", "subject": each} for each in figures[:2])]
            if (kind := rng.random()) < 0.35:
                act("answer", answer=rng.choice(obvious_answers(prompt)))
            elif kind < 0.7 and links:
                use_a_form(running, rng, "/api/forms", rng.choice(links), act)
            elif kind < 0.9:
                name = rng.choice([*ACTIONS, *["answer", "drag", "adjust"] * 4])
                body = made_up(rng, ACTIONS[name].model_json_schema(), likely)
                body = body | {"version": running.session.version} if isinstance(body, dict) else body
                asked(running, "POST", f"/api/commands/battle/{name}", json=body)
            else:
                query = {"id": rng.choice([*figures, "x"]), "x": rng.choice(NUMBERS), "y": 5}
                look = rng.choice(["figure", "preview", "threats", "what-if"])
                asked(running, "GET", f"/api/moments/{view['moment']}/{look}", query_string=query)
        accepted(running, "GET", "/api/table")


@pytest.mark.parametrize("game", ["five-parsecs", "tactics"])
@at_length
@given(rng=seeds)
def test_a_campaign(game, rng):
    with serving() as running:
        plan = filled_in(rng, asked(running, "GET", f"/api/campaigns/founding/{game}"))
        found = partial(asked, running, "POST", "/api/commands/campaigns/create")
        number = (found(json={"rules": game, "values": plan}) or found(json={"rules": game, "values": {}}))["campaign"]
        root = f"/api/campaigns/{number}"

        def act(name="file", /, **fields):
            known = {"campaign": number, "revision": view["revision"]}
            asked(running, "POST", f"/api/commands/campaigns/{name}", json=fields | known)

        campaign = CampaignClient(running, number)
        campaign.act("answer", answer=obvious_answers(campaign.view["prompt"])[0])
        for _ in range(2 * STEPS):
            view = accepted(running, "GET", root)
            links = [holder for holder, key in places_in(view) if key == "form" and holder[key]]
            if (kind := rng.random()) < 0.4:
                act("answer", answer=rng.choice(obvious_answers(view["prompt"])))
            elif kind < 0.55:
                act(
                    "answer", answer=rng.choice([*(each["key"] for each in view["prompt"]["options"]), rng.choice(ODD)])
                )
            elif kind < 0.9:
                use_a_form(running, rng, f"{root}/forms", rng.choice([*links, {"form": "options"}]), act)
            else:
                name = rng.choice(list(OF_CAMPAIGNS))
                body = made_up(rng, OF_CAMPAIGNS[name].model_json_schema(), {})
                act(name, **body if isinstance(body, dict) else {})
        for page in ("/journal", "/sheets.pdf", "/campaign.json"):
            accepted(running, "GET", root + page)


@at_length
@given(rng=seeds)
def test_the_set_up_and_the_library(rng):
    requests = {f"/api/commands/setup/{name}": each for name, each in COMMANDS.items() if name not in REACH_OUTSIDE}
    requests |= {f"/api/commands/library/{name}": each for name, each in OF_THE_LIBRARY.items()}
    with serving(camera=True) as running:
        pieces = [each.id for each in (*running.session.kit.figures, *running.session.kit.terrain)]
        likely = {
            "id": pieces,
            "battle": [1],
            "moment": [0, 1],
            "values": [{}, {"name": "x"}],
            "kind": ["json", "photo"],
        }
        accepted(running, "POST", "/api/commands/setup/save-miniature", json={"values": {"name": "Ash"}})
        accepted(running, "POST", "/api/commands/library/rename", json={"battle": 1, "name": "The ford"})
        for path in rng.sample(list(requests), STEPS):
            asked(running, "POST", path, json=made_up(rng, requests[path].model_json_schema(), likely))
        if (loop := running.app.camera.loop) is not running.loop:
            # A new size or edge opens a new simulated camera, and here no thread reads its first frame.
            with loop.reporting():
                loop.read_frame()
        for page in (*(f"views/{each}" for each in VIEWS), "library/battles", "table"):
            accepted(running, "GET", f"/api/{page}")


def test_every_route_with_odd_words_in_its_address(running):
    app = running.client.application
    app.testing = True
    routes = [each for each in app.url_map.iter_rules() if not each.rule.startswith(("/api/events", "/pair"))]
    asked_for = ("id", "x", "y", "z", "v", "subject", "weapon", "search", "before", "offset", "tags", "kind", "paper")
    words = st.sampled_from([str(each).encode(errors="replace").decode() for each in ODD])

    @fuzzing
    @given(st.dictionaries(st.sampled_from(asked_for), words, max_size=3), words, st.binary(max_size=20))
    def check(query, word, body):
        for route in routes:
            path = re.sub("<int[^>]*>", word if word.isdecimal() else "1", route.rule)
            path = re.sub("<[^>]*>", quote(word, safe=""), path)
            for method in route.methods - {"HEAD", "OPTIONS"}:
                asked(running, method, path, query_string=query, data=body, content_type="application/json")

    check()
    for path in ("/api/table", "/api/library/battles/1", f"/api/moments/{running.view['moment']}/figure?id={VEX}"):
        accepted(running, "GET", path)
