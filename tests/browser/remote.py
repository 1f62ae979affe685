"""Plays battles and campaigns through the server, to bring a page to the moment that is to be looked at."""

from engine.rulesets import RULE_SETS
from tests.browser.tour import LONG_NAME

MAX_PROMPTS = 200


def main_answer(prompt):
    keys = [each["key"] for each in prompt["options"] if each["rank"] == "main" and not each["barred"]]
    return "roll" if prompt["dice"] else (keys or [each["key"] for each in prompt["options"] if not each["form"]])[0]


class Battle:
    """The battle on the table, changed to that game."""

    def __init__(self, server, game):
        self.server, self.forms = server, RULE_SETS[game].forms
        if game in server.view()["other_games"]:
            self.act("change-game", rules=game)

    def act(self, command, **fields):
        self.server.post(f"/api/commands/battle/{command}", version=self.server.view()["version"], **fields)

    def file(self, form, **changes):
        values = {each["field"]: each["value"] for each in self.server.get(f"/api/forms/{form}")["controls"]}
        self.act("file", form=form, values=values | changes)

    def deploy(self):
        """A game that does not pick forces uses the miniatures on the table."""
        if "forces" in self.forms:
            self.file("forces")

    def play_until(self, is_there):
        for _ in range(MAX_PROMPTS):
            if is_there(view := self.server.view()):
                return
            prompt = view["prompt"]
            answer = {"point": [18, 18]} if prompt["wants_a_point"] else main_answer(prompt)
            self.act("answer", answer=answer)
        raise AssertionError(f"it was not there after {MAX_PROMPTS} prompts")

    def figures(self, side):
        return [each["id"] for each in self.server.get("/api/table")["figures"] if each["side"] == side]


class Campaign:
    """A new campaign of that game."""

    def __init__(self, server, game, name=LONG_NAME):
        self.server = server
        self.number = server.post("/api/commands/campaigns/create", rules=game, values={"name": name})["campaign"]
        self.address = f"/api/campaigns/{self.number}"

    def view(self):
        return self.server.get(self.address)

    def act(self, command, **fields):
        fields |= {"campaign": self.number, "revision": self.view()["revision"]}
        self.server.post(f"/api/commands/campaigns/{command}", **fields)

    def play_to_the_battle(self):
        while not (view := self.view())["fight"]:
            self.act("answer", answer=main_answer(view["prompt"]))
