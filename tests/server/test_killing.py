"""The real server is killed in play. A twin of its game, played in step here, says what must have survived."""

import http.client
import json
import random
import threading

import pytest

from engine.play.game import Game
from server.replays.replay_file import read_replay
from tests.support.five_parsecs_battle import RULES
from tests.support.servers import ForkedServer, eventually
from tests.support.tables import box, crew, foe, piece

TABLE = {
    "size": [24, 24],
    "terrain": [piece("linear", box(6, 11, 14, 11.3))],
    "figures": [
        *(crew(f"crew-{x}", x, 4, toughness=5) for x in (6, 12, 18)),
        *(foe(f"foe-{x}", x, 20, toughness=5, ai="aggressive") for x in (6, 12, 18)),
    ],
}
DEFAULT_REQUEST_SECONDS = 0.02


class Player:
    def __init__(self, folder):
        self._file, self.twin, self.battle = folder / "replay.json", None, None
        self.in_flight = None
        """The answer that was sent and never confirmed."""
        self.confirmed = self.kills_in_flight = 0

    def check(self, server):
        """The answer in flight may have been kept or not. Everything before it must have been, with its dice."""
        eventually(lambda: server.view()["prompt"]["key"] != "thinking")
        view = server.view()
        self._file.write_bytes(server.export(view["battle"], "json"))
        replay = read_replay(self._file, pytest.fail).replay
        if view["battle"] != self.battle:
            assert self.battle is None or RULES.standing(self.twin.state).result
            self.twin, self.battle = Game(RULES.next_step, replay.start, replay.seed, narrator=RULES), view["battle"]
        elif self.in_flight and len(replay.log) > self.twin.version:
            self.twin.answer(self.in_flight)
        assert [entry.model_dump_json() for entry in replay.log] == [entry.model_dump_json() for entry in self.twin.log]
        assert (view["prompt"]["text"], view["notice"]) == (self.twin.ask.prompt, None)
        self.version, self.in_flight = view["version"], None

    def decide(self, server):
        if RULES.standing(self.twin.state).result:
            server.post("/api/commands/battle/new-battle", version=self.version)
            self.check(server)
        self.in_flight = json.loads(json.dumps(RULES.stand_in(self.twin.state, self.twin.ask)))

    def send(self, server):
        self.version = server.post("/api/commands/battle/answer", version=self.version, answer=self.in_flight)[
            "version"
        ]
        self.twin.answer(self.in_flight)
        self.in_flight, self.confirmed = None, self.confirmed + 1


@pytest.mark.slow
def test_no_confirmed_action_is_lost(request, saved, tmp_path):
    kills, rng, player = request.config.getoption("--kills"), random.Random(0), Player(tmp_path)
    command = "serve", "--table", saved("table.json", TABLE), "--data", tmp_path / "data"
    for _ in range(kills):
        with ForkedServer(*command) as server:
            player.check(server)
            for _ in range(rng.randint(1, 6)):
                player.decide(server)
                player.send(server)
            player.decide(server)
            killer = threading.Timer(rng.expovariate(1 / DEFAULT_REQUEST_SECONDS), server.kill)
            killer.start()
            try:
                player.send(server)
            except (OSError, http.client.HTTPException):
                player.kills_in_flight += 1
            killer.join()
    with ForkedServer(*command) as server:
        player.check(server)
    print(f"{kills} kills, {player.kills_in_flight} in a request; {player.confirmed} actions, {player.battle} battles")
