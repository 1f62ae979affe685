"""A campaign's routes, used as its page uses them."""


class CampaignClient:
    def __init__(self, running, campaign=None, rules="five-parsecs", **plan):
        self.running = running
        self.id = campaign or self.ask("create", rules=rules, values=plan)["campaign"]

    def post(self, request, /, **fields):
        return self.running.client.post(f"/api/commands/campaigns/{request}", json=fields)

    def ask(self, request, /, **fields):
        response = self.post(request, **fields)
        assert response.status_code == 200, response.json
        return response.json

    def act(self, request, /, **fields):
        return self.ask(request, campaign=self.id, revision=self.view["revision"], **fields)

    def get(self, path=""):
        with self.running.client.get(f"/api/campaigns/{self.id}{path}") as response:
            return response.json if response.is_json and not path.endswith(".json") else response.data

    def import_file(self, contents):
        return self.post("import", ticket=self.running.library.send("campaign", contents, "mine.json"))

    def go_on_to(self, key):
        while (prompt := self.view["prompt"])["key"] != key:
            self.act("answer", answer=next(each["key"] for each in prompt["options"] if each["rank"] == "main"))
        return self

    def rout_the_enemy(self):
        self.act("go-to-battle")
        self.running.answer("start")
        for figure in [each.id for each in self.running.session.game.state.table.figures if each.side == "enemy"]:
            assert self.running.act("take-off", figure=figure).status_code == 200
        while self.running.prompt["key"] != "over":
            self.running.answer(next(each["key"] for each in self.running.prompt["options"] if each["rank"] == "main"))

    @property
    def view(self):
        return self.get()

    @property
    def state(self):
        return {key: self.view[key] for key in ("heading", "prompt", "panels")}

    @property
    def journal(self):
        return [line for turn in self.get("/journal")["turns"][::-1] for line in turn["lines"]]
