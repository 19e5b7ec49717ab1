"""What the people of a simulated table ask for, each as a function of the dice and the people."""

from president.protocol import messages as m
from president.rules import HOUSE_RULES, PRESETS, Rules


def _name(rng, people):
    return rng.choice(people).name


def _likely(rng, people, fits):
    """Mostly someone who fits, so that the owner's commands are often granted."""
    return _name(rng, [person for person in people if fits(person) or rng.random() < 0.1] or people)


def _watcher(rng, people):
    return _likely(rng, people, lambda person: person.online and person.table.seat is None)


def _absentee(rng, people):
    return _likely(rng, people, lambda person: not person.online and person.table.seat is None)


def _give_seat(rng, people):
    seats = [p.table.seat for p in people if not p.online and p.table.seat is not None]
    return m.GiveSeat(rng.choice(seats or [0]), _watcher(rng, people))


def _one_house_rule(rng):
    rule = rng.choice(list(HOUSE_RULES.values()))
    return rule.set_in(Rules(), rng.choice(rule.values))


def replace(absentee, rng, people):
    """What an owner may ask when that person has just gone."""
    if absentee.table.seat is None:
        return m.Admit(_watcher(rng, people), absentee.name)
    return m.GiveSeat(absentee.table.seat, _watcher(rng, people))


REQUESTS = [
    lambda rng, people: m.Pause(),
    lambda rng, people: m.Resume(),
    lambda rng, people: m.SitOut(),
    lambda rng, people: m.Join(),
    lambda rng, people: m.Join(rng.choice([None, "cave"]), watch=True),
    lambda rng, people: m.Admit(_watcher(rng, people)),
    *[lambda rng, people: m.Admit(_watcher(rng, people), _absentee(rng, people))] * 3,
    *[_give_seat] * 2,
    lambda rng, people: m.Remove(_name(rng, people)),
    lambda rng, people: m.Configure(rules=rng.choice([*PRESETS.values()]), pace=0.4),
    lambda rng, people: m.Configure(rules=_one_house_rule(rng)),
    lambda rng, people: m.Configure(seats=rng.randrange(2, 7)),
    lambda rng, people: m.Configure(door=rng.choice(["next-deal", "closed"])),
    lambda rng, people: m.Start(),
    lambda rng, people: m.Stop(after_round=rng.random() < 0.8) if rng.random() < 0.2 else m.Ready(),
    lambda rng, people: m.HandOver(rng.choice([None, _name(rng, people)]), rng.random() < 0.5),
    lambda rng, people: m.WillHost(rng.random() < 0.8),
    lambda rng, people: m.Moved("", "", 1),
    lambda rng, people: m.GetRecord(rng.randrange(4)),
    lambda rng, people: m.Play(rng.randrange(2000), ("3C",)),
    lambda rng, people: m.Say("hello"),
    lambda rng, people: rng.choice([m.Sync(), m.Hello((2,), "")]),
    lambda rng, people: rng.choice([m.Ping(), m.Pong()]),
    lambda rng, people: m.Probe(),
]
