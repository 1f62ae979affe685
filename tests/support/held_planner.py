"""An app whose AI thinks on real threads, and can be held up."""

from threading import Event, current_thread
from threading import enumerate as threads

from engine.five_parsecs.ai import orders
from tests.support.app import RunningApp
from tests.support.servers import eventually


class Planner:
    """Stands in front of the AI's choice of a move, and holds it up while `may_run` is clear."""

    def __init__(self):
        self.may_run, self.threads, self.fails, self._choose = Event(), [], False, orders.choose_move
        self.on_call = lambda: None

    def __call__(self, *arguments):
        self.threads.append(current_thread().name)
        self.on_call()
        assert self.may_run.wait(60)
        if self.fails:
            raise MemoryError
        return self._choose(*arguments)

    def finish(self):
        self.may_run.set()
        eventually(lambda: not any(each.name == "thinker" for each in threads()))


class ThinkingApp(RunningApp):
    thinks_in_background = True
