from itertools import permutations

from president.server.dealer import SystemShuffler


def test_each_draw_gives_a_different_order_and_every_order_has_a_draw(monkeypatch):
    draws, orders = iter(range(120)), []
    monkeypatch.setattr(SystemShuffler, "randrange", lambda _, stop: next(draws) % stop)
    for _ in range(120):
        cards = list("abcde")
        SystemShuffler().shuffle(cards)
        orders.append(tuple(cards))
    assert sorted(orders) == list(permutations("abcde"))
