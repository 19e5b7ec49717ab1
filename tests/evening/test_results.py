"""Stories in which a match ends, on the fake network. Four of them put an old fault to use."""

import asyncio
import shutil

import pytest
from msgspec import structs

from president.history.archive import Archive
from president.storage.kept_files import read_kept_match
from tests.support.evening.old_faults import OLD_FAULTS
from tests.support.evening.people import Person, Server
from tests.support.evening.stories import (
    assert_caught,
    assert_sound,
    ends,
    gather,
    go_home,
    has_read,
    plays_on,
    rounds_of,
    takes_over,
)
from tests.support.evening.world import simulate


async def split_and_end(world):
    """Ben is cut off and plays on. The others end the match with no round of their own."""
    ana, ben, cleo = await gather(world, Ben=Person, Cléo=Person)
    world.cut([ben])
    await ends(world, ana)
    await takes_over(world, ben)
    await plays_on(world, ben, 3)
    return ana, ben, cleo


async def a_guest_plays_on_after_the_end(world):
    _, ben, cleo = await split_and_end(world)
    world.heal()
    await asyncio.sleep(15)
    if not world.referee.violations:
        assert rounds_of(cleo) == 1 and has_read(cleo, "Your match has ended, and they do not")
        assert has_read(ben, "They have ended the match")


async def a_guest_plays_more_rounds_alone_and_goes_back(world):
    ana, ben, cleo = await gather(world, Ben=Person, Cléo=Person)
    world.cut([ben])
    await plays_on(world, cleo, 1)
    ana.type("pause")
    await takes_over(world, ben)
    await plays_on(world, ben, 4)
    world.heal()
    await world.until(lambda: ben.session.questions.standing_offer)
    ben.go_over()
    await world.until(lambda: not ben.session.host and ben.session.link.is_up)
    ana.type("resume")
    await plays_on(world, ben, 1)
    await ends(world, ana)


async def two_guests_miss_the_end_and_one_is_back_for_the_rematch(world):
    ana, ben, cleo = await gather(world, Ben=Person, Cléo=Person)
    world.cut([ben])
    world.kill(cleo)
    await plays_on(world, ana, 3)
    await ends(world, ana)
    ana.confirm("start")
    await world.until(lambda: ana.session.table.in_match)
    assert not {"Ben", "Cléo"} & {player.name for player in ana.session.table.state.players}
    assert has_read(ana, "Ben is away, and will be dealt in after coming back.")
    world.heal()
    await world.until(lambda: ben.session.table.seat is not None and rounds_of(ben) == 1)
    await plays_on(world, ben, 1)
    first = (await Archive(ben.folder).read()).matches[-1]
    assert len(first.rounds) == 4 and first.winners


async def a_match_goes_on_in_another_time_zone(world):
    ana, ben, cleo = await gather(world, Ben=Person, Cléo=Person)
    await go_home(world, ben, cleo, ana)
    world.days_gone = 1
    world.change_time_zone()
    cleo.rename_files()
    ana.start("host")
    await world.until(lambda: has_read(ana, "Resume it"))
    ana.type("1")
    await world.until(lambda: ana.session)
    for guest in (ben, cleo):
        guest.start(f"join {ana.ip}")
    await plays_on(world, ana, 2)
    await ends(world, ana)
    return ben, cleo


STORIES = {
    "an_end_is_not_final": a_guest_plays_on_after_the_end,
    "the_longest_half_counts": a_guest_plays_more_rounds_alone_and_goes_back,
    "any_copy_names_a_winner": two_guests_miss_the_end_and_one_is_back_for_the_rematch,
    "a_match_is_known_by_its_local_date": a_match_goes_on_in_another_time_zone,
}


@pytest.mark.parametrize("fault", STORIES, ids=lambda fault: STORIES[fault].__name__)
def test_a_story_has_true_results_unless_its_fault_is_put_back(fault):
    assert_caught(STORIES[fault], OLD_FAULTS[fault])


def test_looking_in_on_a_half_that_one_person_ended_does_not_make_it_count():
    async def story(world):
        ana, ben, cleo, dan = await gather(world, Ben=Person, Cléo=Person, Dan=Person)
        world.cut([ben])
        world.kill(dan)
        await plays_on(world, cleo, 1)
        await ends(world, ana)
        await takes_over(world, ben)
        await plays_on(world, ben, 2)
        await ends(world, ben)
        await go_home(world, ana)
        world.heal()
        dan.has_agreed = True
        dan.start(f"join {ben.ip}")
        await world.until(lambda: dan.session and cleo.session.questions.standing_offer)
        cleo.go_over()
        await world.until(lambda: rounds_of(cleo) == 3)
        await asyncio.sleep(3)
        counted, apart = (await Archive(cleo.folder).read()).matches
        assert (counted.length, apart.length, apart.is_apart) == (2, 3, True)

    assert_sound(simulate(story, 1, is_scripted=True))


def test_an_end_seen_in_company_counts_before_one_whose_company_is_only_guessed():
    async def story(world):
        ana, ben, cleo = await gather(world, Ben=Person, Cléo=Person)
        world.cut([ben])
        await plays_on(world, cleo, 1)
        await ends(world, ana)
        await takes_over(world, ben)
        await ends(world, ben)  # alone, after the round that all three played
        await go_home(world, ana)
        world.heal()
        await world.until(lambda: cleo.session.questions.standing_offer)
        cleo.go_over()
        await world.until(lambda: rounds_of(cleo) == 1)
        await asyncio.sleep(3)
        assert (await Archive(cleo.folder).read()).matches[0].length == 2

    assert_sound(simulate(story, 1, is_scripted=True))


@pytest.mark.parametrize("goes_home_first", [False, True])
def test_a_host_who_has_played_no_round_has_them_all_for_a_guest_who_comes_back(goes_home_first):
    async def story(world):
        ana, ben = world.add(Person, "Ana"), world.add(Person, "Ben")
        cleo = world.add(Person, "Cléo")
        world.settings = structs.replace(world.settings, start_at=2)
        ana.start("host")
        await asyncio.sleep(2)
        cleo.start(f"join {ana.ip}")
        await world.until(lambda: cleo.session and cleo.session.table.in_match)
        world.kill(cleo)
        ben.start(f"join {ana.ip}")
        await world.until(lambda: ben.session)
        ben.type("sitout")
        await plays_on(world, ben, 2)
        assert "Ben" not in ana.session.keeper.record.names
        world.kill(ana)
        if goes_home_first:
            await go_home(world, ben)
            ben.start(f"join {ana.ip}")
            await world.until(lambda: has_read(ben, "Continue it on this computer"))
            ben.type("2")
        else:
            await world.until(lambda: ben.session.questions.current)
            ben.type("continue")
        await world.until(lambda: ben.session and ben.session.host and ben.session.link.is_up)
        cleo.start(f"join {ben.ip}")
        await world.until(lambda: cleo.session)
        await ends(world, ben)
        for person in (ben, cleo):
            (match,) = (await Archive(person.folder).read()).matches
            assert len(match.rounds) == 2 and match.winners

    assert_sound(simulate(story, 1, is_scripted=True))


def test_a_file_goes_on_whatever_its_name_and_the_time_zone():
    async def story(world):
        for guest in await a_match_goes_on_in_another_time_zone(world):
            (path,) = guest.folder.glob("matches/*")
            assert read_kept_match(path).end.rounds == 3

    assert_sound(simulate(story, 1, is_scripted=True))


def test_a_player_whose_host_goes_home_after_the_end_is_only_told_of_a_longer_match():
    async def story(world):
        ana, _, cleo = await split_and_end(world)
        await go_home(world, ana)
        world.heal()
        await world.until(lambda: has_read(cleo, "Your match has ended"))
        assert rounds_of(cleo) == 1 and not cleo.session.link.is_up

    assert_sound(simulate(story, 1, is_scripted=True))


async def finish_without_the_host(world, host_kind):
    world.settings = structs.replace(world.settings, seats=3 + (host_kind is Person))
    host, ben, cleo, dan = await gather(world, host_kind, Ben=Person, Cléo=Person, Dan=Person)
    world.kill(host)
    await takes_over(world, ben)
    await plays_on(world, cleo, 1)
    await ends(world, ben)
    await go_home(world, dan, cleo, ben)
    return host, ben, cleo, dan


@pytest.mark.parametrize("command", ["join 10.0.0.1", "join"])
def test_a_restarted_server_gives_a_new_table_to_players_who_finished_elsewhere(command):
    async def story(world):
        server, *players = await finish_without_the_host(world, Server)
        finished = players[0].screen.session.table.evening.match.id
        server.start()
        await asyncio.sleep(2)
        for player in players:
            player.start(command)
            await world.until(lambda player=player: player.session, within=3)
        await world.until(lambda: all(rounds_of(player) == 1 for player in players))
        for player in players:
            table = player.session.table
            assert (table.name, table.state.table) == (player.name, "salon")
            assert table.seat is not None and table.evening.match.id != finished

    assert_sound(simulate(story, 1, is_scripted=True))


def test_a_player_with_no_seats_file_is_told_how_to_get_past_a_match_that_nobody_comes_back_to():
    async def story(world):
        world.settings = structs.replace(world.settings, capped=False)
        server, ben, *_ = await finish_without_the_host(world, Server)
        ben.lose("seats", "checkpoints")
        server.start()
        await asyncio.sleep(2)
        ben.start(f"join {server.ip}")
        await world.until(lambda: has_read(ben, "If nobody comes back, take a seat and resume"))
        ben.confirm("sit")
        ben.type("resume", 1)
        await world.until(lambda: ben.session.table.is_owner)
        await ends(world, ben)

    assert_sound(simulate(story, 1, is_scripted=True))


def test_whoever_finished_a_match_that_its_host_resumes_is_told_and_keeps_their_name():
    async def story(world):
        ana, ben, *_ = await finish_without_the_host(world, Person)
        ana.start("host")
        await world.until(lambda: has_read(ana, "Resume it"))
        ana.type("1")
        await world.until(lambda: ana.session)
        ben.start(f"join {ana.ip}")
        await world.until(lambda: ben.session)
        assert ben.session.table.name == "Ben" and has_read(ben, "Your match has ended")

    assert_sound(simulate(story, 1, is_scripted=True))


def test_a_copy_of_the_hosts_folder_neither_hosts_nor_takes_their_seat():
    async def story(world):
        ana, ben = await gather(world, Ben=Person)
        twin = world.add(Person, "Ana")
        shutil.copytree(ana.folder, twin.folder, dirs_exist_ok=True)
        twin.start("host")
        await world.until(lambda: not twin.is_running)
        assert has_read(twin, "is a copy of that of the host who is playing at 10.0.0.1")
        twin.start(f"join {ana.ip}")
        await world.until(lambda: twin.session)
        await plays_on(world, ben, 1)
        assert twin.session.table.name == "Ana 2" and ana.session.host

    assert_sound(simulate(story, 1, is_scripted=True))
