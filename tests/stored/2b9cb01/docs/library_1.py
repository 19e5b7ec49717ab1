from president import IllegalPlay, Round, Rules, Skipped

round = Round(Rules(), [["7C", "9C"], ["4C", "7D"], ["6C", "8C"]], leader=0)
assert round.view(0).unseen == ["4C", "6C", "7D", "8C"]
round.play(0, ["7C"])
try:
    round.play(1, ["4C"])
except IllegalPlay as refusal:
    assert (refusal.reason, refusal.rule) == ("too_low", "6")
round.play(1, ["7D"])
assert round.history(0)[-1] == Skipped(seat=2)
