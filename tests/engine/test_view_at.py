import pytest

from president.bots import normal
from president.replay import view_at
from president.rules import PRESETS
from tests.support.past import FRIENDS, keep, played


def test_it_is_the_view_that_the_bot_was_given(tmp_path):
    given = []

    def noting(view):
        given.append(view)
        return normal(view)

    bots = dict.fromkeys(FRIENDS, noting)
    rounds = played(FRIENDS[:4], 2, 1, rules=PRESETS["lycee"], bots=bots)
    file, second = keep(tmp_path, rounds), given[len(rounds[0].moves) :]
    assert second[0].kind == "give"
    for move in (1, 2, 17, len(second)):
        assert view_at(str(file), round=2, move=move) == second[move - 1]


def test_what_the_file_lacks_is_named(tmp_path):
    file = keep(tmp_path, played(FRIENDS[:4], 2, 1))
    with pytest.raises(ValueError, match=r"no round 3\. Its rounds are: 1, 2"):
        view_at(file, 3, 1)
    for move in (0, 999):
        with pytest.raises(ValueError, match=f"no move {move}: its moves are 1 to"):
            view_at(file, 1, move)
    file.write_text("hello")
    with pytest.raises(ValueError, match="does not open as a kept match"):
        view_at(file, 1, 1)
    with pytest.raises(FileNotFoundError):
        view_at(tmp_path / "gone.txt", 1, 1)
