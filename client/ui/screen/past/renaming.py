"""The history's questions for a rename: whose name, and who it counts as."""

from collections.abc import Callable
from functools import partial

from president.client.ui.screen.kit.menu import Item, MenuBox
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.kit.text_field import TextField
from president.client.ui.words import Words
from president.scores.people import People


def ask_rename(
    scene: Scene, people: People, words: Words, rename: Callable[[str, str], object]
) -> None:
    """Put the questions on the scene. `rename` gets the old name and the new one."""

    def finish(old: str, new: str) -> bool:
        scene.stack.replace()
        if new.strip():
            rename(old, new)
        return True

    def ask_typed(old: str) -> None:
        scene.stack.replace()
        scene.field = TextField(words("rename.typed", name=old), partial(finish, old))

    def ask_new(old: str) -> None:
        others = [Item(new, partial(finish, old, new)) for new in people.everyone if new != old]
        items = [Item(words("rename.another"), partial(ask_typed, old)), *others]
        scene.stack.push(MenuBox(title, lambda: items, words("rename.as_whom", name=old)))

    title = words("rename.title")
    items = [Item(name, partial(ask_new, name)) for name in people.everyone]
    items += [
        Item(words("rename.undo", old=old, new=new), partial(finish, old, old))
        for old, new in people.renames.items()
    ]
    scene.stack.push(MenuBox(title, lambda: items, words("rename.who")))
