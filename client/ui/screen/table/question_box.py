"""A `Question` on the full screen."""

from collections.abc import Callable
from functools import partial

from president.client.ui.screen.kit.menu import Item, MenuBox
from president.client.ui.session.questions import ActionChoice, Question
from president.client.ui.words import Words

Do = Callable[[str, str], object]  # an action, with its argument


def choice_item(choice: ActionChoice, words: Words, do: Do) -> Item:
    label = words(f"menu.{choice.action}", name=choice.argument)
    return Item(label, partial(do, *choice), help=words.get(f"menu.{choice.action}_help", ""))


class QuestionBox(MenuBox):
    """A menu of answers. If the question came unasked, it starts on none, and takes no letter."""

    def __init__(
        self, question: Question, words: Words, answer: Callable[[bool], object], do: Do
    ) -> None:
        self.question, self._answer, self._do = question, answer, do
        no, yes = Item(words("menu.no"), self._decline), Item(words("menu.yes"), self._agree)
        choices = [choice_item(choice, words, self._choose) for choice in question.choices]
        if question.on_yes is None:
            items = [Item(words("menu.wait"), self._decline, help=words("menu.wait_help"))]
            items += choices
        elif question.kind == "suggest":
            items = [yes, no]
        else:
            items = [no, *choices, yes]
        super().__init__("", lambda: items, question.text)
        self.menu.has_cursor = question.kind != "unasked"

    def takes(self, character: str) -> bool:
        return self.question.kind != "unasked" and character.lower() in "yon"

    def press(self, key: str) -> None:
        if key.lower() in ("y", "o"):
            self._agree()
        elif key.lower() in ("n", "escape"):
            self._decline()
        else:
            self.menu.press(key)

    def _agree(self) -> None:
        self.dismiss()
        self._answer(True)

    def _decline(self) -> None:
        self.dismiss()
        self._answer(False)

    def _choose(self, action: str, argument: str) -> None:
        self._decline()
        self._do(action, argument)
