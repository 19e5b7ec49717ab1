"""Makes saved matches without a table: played by bots, then written as files and as journals."""

import hashlib
from datetime import datetime, timedelta
from random import Random

from president.bots.normal import normal_policy
from president.match import shuffle
from president.protocol.checkpoint import Company, Place, Ranking, TableSettings
from president.protocol.round_marks import RoundMark, round_digest
from president.rules import Rules
from president.scores.identity import MatchIdentity
from president.scores.record import MatchRecord, RecordedRound
from president.scores.sheet import Sheet
from president.server.journal.files import open_journal
from president.server.journal.reading import Setup
from president.storage.kept_format import write_record, write_round

FRIENDS = ("Inès", "Marc", "Léa", "Yanis", "Chloé", "Théo")
ALONE = ("Inès", "Bot Léon", "Bot Zoé", "Bot Hugo")
CLASSIC = Rules()


def ranking_of(round):
    return tuple(round.lineup.names[seat] for seat in round.played().result.order)


def played(names, rounds, seed, *, after=(), rules=CLASSIC, bots=None):
    """That many rounds, following those of `after`. `bots` gives some names a bot of their own."""
    rng, sheet, records = Random(seed), Sheet(), list(after)
    for record in after:
        sheet = sheet.after(ranking_of(record))
    for _ in range(rounds):
        lineup = sheet.lineup(rules, names)
        deal = shuffle(lineup.rules, lineup.roles, lineup.round, rng)
        records.append(record := RecordedRound(deal, [], lineup=lineup))
        round = record.start()
        while not round.over:
            seat = round.turn
            if bot := (bots or {}).get(names[seat]):
                cards = bot(round.view(seat))
            else:
                cards = round.cards_of(seat, normal_policy(round.position))
            round.play(seat, cards)
            record.moves.append((seat, tuple(cards)))
        sheet = sheet.after([names[seat] for seat in round.result.order])
    return records


def keep(folder, rounds, date="2026-03-06 20:15", by="Inès", name=None, **said):
    """Write them as a player's file, and give its path. With no `identity`, it is of version 2."""
    tag = hashlib.sha256(f"{date} {by}".encode()).hexdigest()[:4]
    name = name or f"{date.replace(' ', '-').replace(':', '')}-{tag}"
    path = folder / "matches" / f"{name}.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    if said:
        text = write_record(MatchRecord("salon", date, list(rounds), by, **said))
    else:
        head = f"president-match 2\ntable salon\ndate {date}\n" + (f"kept-by {by}\n" if by else "")
        text = head + "".join(map(write_round, rounds)) + "\nend\n"
    path.write_text(text, "utf-8")
    return path


def add_to_journal(journal, rounds, date="2026-03-06 20:15", bots="normal", first=1, over=True):
    """Store them as a match. A later host's journal may lack those before `first`."""
    started = datetime.fromisoformat(date).timestamp()
    stage, identity = "over" if over else "between_rounds", MatchIdentity(date, 1, started)
    company = Company("salon", TableSettings(bots=bots), stage, identity)
    company.places = [Place(name) for name in rounds[-1].lineup.names]
    match_id, step = journal.new_match()
    for round in rounds:
        seats, number = round.played().result.order, round.lineup.round
        names = tuple(round.lineup.names[seat] for seat in seats)
        ranking = Ranking(seats, names, RoundMark(1, number, round_digest(names, round)))
        company.sheet = company.sheet.after(names)
        company.add_ranking(ranking)
        if number >= first:
            journal.add_round(match_id, ranking, round)
        row = journal.add_deal(match_id, deal_step := step)
        for step, (seat, cards) in enumerate(round.moves, deal_step + 1):
            journal.add_move(match_id, step, seat, cards, False)
        step += 1
    journal.save_match(match_id, Setup(company, 0, deal_step, row, rounds[-1]))
    journal.commit()


def host(folder, rounds, kind="lan", **match):
    """Write them as the match of a new journal."""
    with open_journal(folder, kind, fresh=True) as journal:
        add_to_journal(journal, rounds, **match)


def many_evenings(folder, count, rounds=8, latest=datetime(2026, 6, 26, 21, 40)):
    """Fill Inès's folder. She played a third of the matches alone, and hosted half the others."""
    rng = Random(1)
    with open_journal(folder, "lan") as lan, open_journal(folder, "solo") as solo:
        for number in reversed(range(count)):
            date = f"{latest - number * timedelta(hours=23, minutes=47):%Y-%m-%d %H:%M}"
            is_alone = number % 3 == 2
            names = ALONE if is_alone else ("Inès", *rng.sample(FRIENDS[1:], rng.randint(3, 5)))
            match = played(names, rounds + rng.randint(-2, 2), number)
            keep(folder, match, date)
            if is_alone:
                add_to_journal(solo, match, date, rng.choice(["normal", "expert"]))
            elif number % 2:
                add_to_journal(lan, match, date)
