import msgspec
import pytest

from president import Played, Round, Rules, Skipped
from president.botkit.calls import Ask, Call, Make, Notify, Outcome
from president.botkit.driver import Driver
from president.botkit.hosted_bot import judge


class Bot:
    """A driver in this process, spoken to in the lines of its pipe."""

    def __init__(self, path):
        self._driver = Driver()
        assert self._driver.load(0, path.name, str(path)) == Outcome()

    def call(self, call):
        reply = self._driver.answer(msgspec.json.decode(msgspec.json.encode(call), type=Call))
        return msgspec.json.decode(msgspec.json.encode(reply), type=Outcome)

    def notify(self, event):
        return self.call(Notify(event)).fault

    def decide(self, view):
        reply = self.call(Ask(view))
        reply = reply if reply.fault else judge(reply, view)
        return reply.cards, reply.fault


@pytest.fixture
def view():
    """Seat 1 holds 4C 9C 9H KS XX, and answers a 7."""
    round = Round(Rules(), [["7C", "3C"], ["4C", "9C", "9H", "KS", "XX"], ["5C"]], 0)
    round.play(0, ["7C"])
    return round.view(1)


@pytest.fixture
def drive(write, load_here, tmp_path):
    def started(source):
        bot = Bot(tmp_path / write(source))
        assert bot.call(Make(0)).fault is None
        return bot

    return started


@pytest.mark.parametrize(
    ("answer", "cards"),
    [
        ("view.legal[1]", ("KS",)),
        ("[]", ()),
        ("('KS',)", ("KS",)),
        ("['9H']", ("9H",)),
        ("view.moves.reverse() or view.moves[-1]", ("9C",)),
        ("view.moves[2]", ("XX",)),
        ("[type('Text', (str,), {})('9H')]", ("9H",)),
    ],
)
def test_legal_answers_go_through(drive, view, answer, cards):
    played, fault = drive(f"def play(view): return {answer}").decide(view)
    assert (played, fault) == (cards, None)
    assert all(type(card) is str for card in played)


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        ("pass", "nonsense", "It returned None"),
        ("return 'KS'", "nonsense", "It returned 'KS'"),
        ("return view.legal", "nonsense", "one entry of view.legal"),
        ("return [0]", "nonsense", "It returned [0]"),
        ("yield []", "nonsense", "generator"),
        ("return ['10H']", "nonsense", "'10H' is not a card"),
        ("return ['4C']", "illegal", "weaker than the last play. (rule 6)"),
        ("return ['9C', '9H']", "illegal", "as many cards"),
        ("return ['AS']", "illegal", "do not hold"),
        ("return ['KS'] * 9999", "illegal", "...]"),
        ("return view.check([]).__class__(0, 1, 1)", "illegal", "not in view.moves"),
        ("raise SystemExit(2)", "exit", "sys.exit"),
        ("return ['\\udcff']", "nonsense", "is not a card"),
        ("raise ValueError('\\udcff' * 10**6)", "exception", "ValueError"),
        ("raise GeneratorExit", "exception", "GeneratorExit"),
        ("return play(view)", "exception", "RecursionError"),
        ("view.hand.append('AS'); view.legal.append(['AS']); return ['AS']", "illegal", "hold"),
        ("view.legal[0][0] = '4C'; return view.legal[0]", "illegal", "weaker"),
        ("view.position.size = 0; view.history.clear(); return ['4C']", "illegal", "weaker"),
        ("view.legal.clear(); view.seat = view.rules = None; 1 / 0", "exception", "ZeroDivision"),
    ],
)
def test_a_bad_answer_is_a_fault(drive, view, body, kind, expected):
    cards, fault = drive(f"def play(view): {body}").decide(view)
    assert (cards, fault.kind) == ((), kind)
    assert expected in fault.message


def test_a_legal_answer_stands_whatever_became_of_the_view(drive, view):
    bot = drive("def play(view): view.hand.clear(); view.history.pop(); return ['9H']")
    assert bot.decide(view) == (("9H",), None)


@pytest.mark.parametrize("define", ["def", "async def"])
def test_a_traceback_has_only_the_authors_frames(drive, view, define):
    _, fault = drive(f"""
        def think(view):
            view.check(['4C'])
        {define} play(view):
            try:
                think(view)
            except ValueError as error:
                raise KeyError('oops') from error
    """).decide(view)
    files = [line for line in fault.traceback.splitlines() if line.startswith("  File")]
    assert [line.split("bot.py")[1] for line in files] == [
        '", line 5, in play',
        '", line 2, in think',
        '", line 7, in play',
    ]
    assert "KeyError: 'oops'" in str(fault)


def test_an_async_class_keeps_its_memory_and_its_loop(drive, view):
    bot = drive("""
        import asyncio
        class Bot:
            async def on_played(self, event):
                self.plan = asyncio.create_task(asyncio.sleep(0, ['KS']))
            async def play(self, view):
                return await self.plan
    """)
    assert bot.notify(Played(0, ("7C",))) is None
    assert bot.decide(view) == (("KS",), None)


def test_hooks_are_named_after_events(drive, capsys):
    bot = drive("""
        class Bot:
            def on_event(self, event): print('any', event.seat)
            def on_skipped(self, event): print('skipped', 6 // event.seat)
            def play(self, view): ...
    """)
    assert bot.notify(Played(1, ())) is None
    assert bot.notify(Skipped(2)) is None
    assert capsys.readouterr().out == "any 1\nany 2\nskipped 3\n"
    assert "line 3, in on_skipped" in bot.notify(Skipped(0)).traceback


def test_a_fault_in_making_a_bot_is_located(write, load_here, tmp_path):
    write("class Bot:\n    def __init__(self): 1 / 0\n    def play(self, view): return []")
    assert "in __init__" in Bot(tmp_path / "bot.py").call(Make(0)).fault.traceback
