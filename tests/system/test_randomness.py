import os
from collections import Counter
from random import Random

from president.system.randomness import SystemShuffler


def test_every_order_is_as_likely_and_each_shuffle_asks_the_system_once(monkeypatch):
    source, asked, orders = Random(1), [], Counter()
    monkeypatch.setattr(os, "urandom", lambda size: asked.append(size) or source.randbytes(size))
    for _ in range(4800):
        SystemShuffler().shuffle(cards := list("3456"))
        orders["".join(cards)] += 1
    assert len(asked) == 4800
    assert len(orders) == 24 and all(sorted(order) == list("3456") for order in orders)
    assert all(150 < count < 250 for count in orders.values())
