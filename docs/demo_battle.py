"""Plays the demo for the manual's pictures. The simulated hand moves the miniatures, so the camera's picture agrees."""

from tests.browser.remote import MAX_PROMPTS, Battle, main_answer
from tests.support.servers import eventually


class DemoBattle(Battle):
    @property
    def prompt(self):
        return self.server.view()["prompt"]

    def play_until(self, is_there):
        """Give the usual answers and carry out the enemy's orders, until a prompt is the one that is wanted."""
        for _ in range(MAX_PROMPTS):
            self.do_the_chores()
            if is_there(prompt := self.prompt):
                return
            if prompt["key"] == "order":
                self._handle(obeys=True)
            else:
                self.act("answer", answer=main_answer(prompt))
        raise AssertionError(f"it was not there after {MAX_PROMPTS} prompts")

    def move(self, figure, to):
        (miniature,) = (each["miniature"] for each in self.server.get("/api/table")["figures"] if each["id"] == figure)
        self._handle(miniature=miniature, to=to)

    def do_the_chores(self):
        if self.server.view()["chores"]:
            self.act("handle")
            eventually(lambda: not self.server.view()["chores"])

    def _handle(self, **fields):
        """Have the hand move something, and wait until the camera has seen it and the game has gone on."""
        before = self.prompt
        self.act("handle", **fields)
        eventually(lambda: (now := self.prompt) != before and (now["options"] or now["dice"] or now["ghosts"]))
