"""Commands that ask the player before they lose or overwrite something."""

from typing import Annotated

from pydantic import Field

from engine.table.records import Frozen
from server.app import App
from server.command import SetupCommand


class Question(Frozen):
    question: str
    choices: tuple[str, ...]


class Answer(Frozen):
    question: str
    choice: Annotated[int, Field(ge=0)] = 0


class UnansweredError(Exception):
    """Stops a command before it has changed anything. The page asks, and sends the command again with the answer."""

    def __init__(self, question: str, choices: tuple[str, ...]) -> None:
        super().__init__(question)
        self.question = Question(question=question, choices=choices)


class AskingCommand(SetupCommand):
    answer: Answer | None = None

    def execute(self, app: App) -> Frozen | None:
        try:
            return super().execute(app)
        except UnansweredError as unanswered:
            return unanswered.question

    def ask(self, question: str, *choices: str) -> int:
        """Return the number of the player's choice. An answer counts only for the very question that was shown."""
        if self.answer is None or self.answer.question != question:
            raise UnansweredError(question, choices)
        return self.answer.choice
