"""Passwords, rates and silence, on a fake clock."""

from president.protocol import limits
from president.rules import PRESETS
from tests.support.raw import frame
from tests.support.stage import Guest, Stage, types


def codes(messages):
    return [message["code"] for message in messages if message["type"] == "error"]


def test_guesses_are_slowed_however_many_connections_make_them():
    stage = Stage("secret")
    guessers = [stage.greet(password=str(guess)) for guess in range(30)]
    right = stage.greet(password="secret")
    neighbour = Guest(stage, "10.0.0.3")
    assert types(neighbour.hello(password="secret")) == ["welcome"]
    stage.wait(2.1)
    assert sum(bool(guesser.heard) for guesser in guessers) == 2 * limits.GUESSES_PER_SECOND
    assert not right.heard
    stage.wait(9)
    assert types(right.heard) == ["welcome"]


def test_hanging_up_on_a_wrong_guess_saves_no_time():
    stage = Stage("secret")
    stage.greet(password="wrong").drop()
    assert not stage.greet(password="secret").heard


def test_many_honest_clients_share_an_address():
    stage = Stage("secret")
    assert len({stage.greet(password="secret").name for _ in range(300)}) == 300


def test_what_follows_a_waiting_hello_is_kept_for_it():
    stage = Stage("secret")
    stage.greet(password="wrong")
    ana = stage.greet(password="secret")
    assert ana.say("join") == []
    stage.wait(1)
    assert types(ana.heard) == ["welcome", "state"]


def test_only_a_token_that_holds_a_seat_stands_for_the_password():
    stage = Stage("secret")
    ana = stage.greet(password="secret")
    ana.say("join")
    assert types(ana.come_back()) == ["welcome", "state"]
    ana.say("leave")
    ana.come_back()
    stage.wait(1)
    assert ana.heard[-1]["code"] == "bad_password"


def pulses(stage, guest, seconds):
    for _ in range(seconds):
        stage.wait(1)
        guest.link.conversation.check_pulse(stage.clock.now)
        stage.flush()


def test_silence_is_pinged_at_3_s_and_dropped_at_10():
    stage = Stage()
    ana, bea = stage.seat("Ana Bea")
    pulses(stage, ana, 2)
    assert not ana.all("ping")
    pulses(stage, ana, 1)
    assert ana.all("ping")
    ana.say("no such type")
    pulses(stage, ana, 9)
    ana.write(b"\0\0")  # not a frame
    assert not ana.link.closed
    pulses(stage, ana, 1)
    assert ana.link.closed and bea.statuses[0] == "away"


def test_hello_has_a_deadline_that_probes_do_not_move():
    stage = Stage()
    guest = Guest(stage)
    pulses(stage, guest, int(limits.HELLO_WITHIN) - 1)
    assert types(guest.say("probe")) == ["tables"] and not guest.link.closed
    pulses(stage, guest, 1)
    assert guest.link.closed


def test_a_burst_is_limited_and_the_allowance_comes_back():
    stage = Stage()
    ana = stage.greet()
    stage.wait(60)
    answers = ana.write(frame({"type": "ping"}) * (limits.MESSAGE_BURST + 1))
    assert codes(answers) == ["rate_limited"]
    stage.wait(1)
    assert not codes(ana.write(frame({"type": "ping"}) * limits.MESSAGES_PER_SECOND))


def test_chat_and_probes_have_limits_of_their_own():
    ana, bea = Stage().seat("Ana Bea")
    ana.write(frame({"type": "chat", "text": "hi"}) * 20 + frame({"type": "probe"}) * 20)
    assert len(bea.all("chat")) == limits.CHAT_BURST
    assert len(ana.all("tables")) == limits.PROBE_BURST


def test_a_client_that_plays_and_syncs_at_full_speed_is_never_limited():
    stage = Stage(pace=0.0)
    (ana,) = stage.start("Ana")
    for _ in range(3 * limits.MESSAGE_BURST):
        stage.play_to_turn_of(ana)
        assert not codes(ana.say("sync") + ana.play())


def test_a_flood_of_illegal_answers_ends_the_connection():
    stage = Stage()
    (ana,) = stage.start("Ana")
    turn = stage.play_to_turn_of(ana)
    ana.write(frame({"type": "play", "id": turn["id"], "cards": ["?"]}) * 1000)
    assert ana.link.closed
    assert ana.come_back()[-1] == turn


def test_declining_an_offer_again_and_again_is_a_flood_too():
    stage = Stage(rules=PRESETS["lycee"])
    (ana,) = stage.start("Ana")
    stage.play_until([ana], lambda: ana.heard[-1]["type"] == "offer")
    decline = frame({"type": "play", "id": ana.last("offer")["id"], "cards": []})
    assert ana.write(decline) == []
    ana.write(decline * 1000)
    assert ana.link.closed


def test_watchers_are_limited():
    watchers = Stage().seat("Wes " * (limits.MAX_WATCHERS + 1), watch=True)
    assert [codes(watcher.heard) for watcher in watchers[-2:]] == [[], ["table_full"]]


def test_the_invitation_of_serve_tells_of_its_password(serve):
    server = serve("--password pw")
    server.expect("They will be asked for the password")
    assert server.connect().hello()["code"] == "bad_password"
