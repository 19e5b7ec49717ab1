"""The main screens as stored frames, so that a change of look shows in the diff.

To write them again, run `python -m tests.client.ui.screen.test_frames`,
and read the diff of `frames/`.
Only `_sights` and its three parts know how scenes are built. The rest needs just `frame()`.
"""

import asyncio
import string
import tempfile
from contextlib import aclosing
from pathlib import Path

from president.client.ui.home_menu import HomeMenu
from president.client.ui.past.playback import Playback
from president.client.ui.screen.home import HomeScene
from president.client.ui.screen.past.history import HistoryScene
from president.client.ui.screen.past.match_scene import MatchScene
from president.history.archive import Archive
from president.protocol.messages import Say
from president.scores.record import MatchRecord
from tests.support.in_process import MemoryTerminal
from tests.support.menus import choose, point_at
from tests.support.past import keep, played
from tests.support.scenes import dealing, rows_of, seated
from tests.support.terminal import ESCAPE

FOLDER = Path(__file__).with_name("frames")
SIZES = [(80, 24), (45, 25)]
FRIENDS = ("Ana", "Inès", "Marc", "Léa")
ALONE = ("Ana", "Bot Léon", "Bot Zoé", "Bot Hugo")


async def _settle(scene):
    while scene.tasks:
        await asyncio.gather(*scene.tasks)


async def _away_from_a_table(archive):
    terminal = MemoryTerminal()
    home = HomeScene(HomeMenu(terminal, lambda: asyncio.sleep(0), use_mdns=False))
    yield "home", home
    for task in home.tasks:
        task.cancel()

    await _settle(history := HistoryScene(archive, terminal))
    yield "history", history

    wasteful = {"Ana": lambda view: view.legal[-1]}
    record = MatchRecord("salon", "2020-03-06 20:15", played(FRIENDS, 1, 3, bots=wasteful), "Ana")
    playback = Playback(record, terminal.words)
    playback.go_before(1, 8)
    replay = MatchScene(terminal)
    replay.open_replay(playback)
    yield "replay", replay
    replay.press("r")
    replay.press("enter")
    await _settle(replay)
    yield "review", replay


async def _before_a_match(folder, archive):
    async with seated(folder, start_at=None, seats=4, past=archive) as ana:
        (await ana.friend("Inès")).request(Say("Ready when you are"))
        await ana.session.until(lambda: ana.session.chat)
        await ana.session.standings_and_luck.ready()
        yield "waiting-room", ana.scene


async def _at_a_table(folder, archive):
    async with seated(folder, seats=4, rounds=3, turn_time=0, past=archive) as ana:
        await ana.play_until(lambda: ana.table.round == 2 and ana.table.top)
        ana.now += 60  # for the flourishes to end
        yield "turn", ana.scene
        for name, action in (("menu", "menu"), ("scores", "scores"), ("question", "stop")):
            ana.scene.do(action)
            yield name, ana.scene
        ana.scene.do("settings")
        choose(ana, "Equal cards?")
        point_at(ana, "Equal play")
        yield "rules-menu", ana.scene
        ana.send(ESCAPE)

        await ana.play_until(lambda: False)
        await ana.session.standings_and_luck.ready()
        ana.now += 60
        yield "ending", ana.scene

    settings = {"start_at": 3, "seats": 3, "pace": 60, "turn_time": 0, "given": dealing("2 3 45")}
    async with seated(folder / "slow", **settings) as ana:
        ben = await ana.friend("Ben")
        await ana.friend("Cléo")
        for session in (ana.session, ben):
            await session.until(lambda session=session: session.playing.must_act)
            session.playing.play(session.table.turn.legal[0])
        await ana.session.until(lambda: ana.table.result)
        ana.now += 60
        yield "round-end", ana.scene


async def _sights(folder):
    """Each name with its scene, which stays as it is until the next is asked for."""
    for day, names in enumerate((FRIENDS, ALONE, FRIENDS[:3]), 1):
        keep(folder / "past", played(names, 2, day), f"2020-03-0{day} 20:15", by="Ana")
    archive = Archive(folder / "past")
    for part in (
        _away_from_a_table(archive),
        _before_a_match(folder / "room", archive),
        _at_a_table(folder / "table", archive),
    ):
        async with aclosing(part):
            async for sight in part:
                yield sight


def _as_text(canvas):
    """The frame, and on its right a letter for the style of each cell."""
    styles = sorted({style for row in canvas.rows for _, style in row} - {""})
    letters = dict(zip(styles, string.ascii_letters, strict=False)) | {"": " "}
    rows = [
        f"{text}¦{''.join(letters[style] for _, style in row)}".rstrip()
        for text, row in zip(rows_of(canvas), canvas.rows, strict=True)
    ]
    legend = "  ".join(f"{letters[style]}={style}" for style in styles)
    return "\n".join([f"{canvas.width}x{canvas.height}", *rows, legend, ""])


def _pages(scene, size):
    """Every page of an ending, from the last round's. A small screen has more of them."""
    scene.frame(*size)
    scene.take("left")
    pages = []
    while (page := _as_text(scene.frame(*size))) not in pages:
        pages.append(page)
        scene.take("right")
    scene.take("right")
    return pages


async def _frames(folder):
    """The text of each file."""
    files = {}
    async for name, scene in _sights(folder):
        if name == "ending":
            frames = [page for size in SIZES for page in _pages(scene, size)]
        else:
            frames = [_as_text(scene.frame(*size)) for size in SIZES]
        files[f"{name}.txt"] = "\n".join(frames)
    return files


async def test_the_main_screens_look_as_they_are_stored(tmp_path):
    frames = await _frames(tmp_path)
    assert sorted(frames) == sorted(path.name for path in FOLDER.glob("*.txt"))
    for name, text in frames.items():
        how = f"{name} has changed. If that is meant: python -m tests.client.ui.screen.test_frames"
        assert text == (FOLDER / name).read_text("utf-8"), how


def _write_again():
    with tempfile.TemporaryDirectory() as folder:
        frames = asyncio.run(_frames(Path(folder)))
    FOLDER.mkdir(exist_ok=True)
    for path in FOLDER.glob("*.txt"):
        path.unlink()
    for name, text in frames.items():
        (FOLDER / name).write_text(text, "utf-8")


if __name__ == "__main__":
    _write_again()
