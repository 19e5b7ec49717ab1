"""What there is to read over the table: help, scores, the invitation and the kept match."""

from president.client.ui.screen.kit.canvas import Text, pad, width_of
from president.client.ui.screen.kit.page import Page, PageToCopy
from president.client.ui.screen.score_rows import match_rows, row_style, section_rows
from president.client.ui.session.table_session import TableSession
from president.client.ui.words.rulebook import house_rules, rules_in_force
from president.scores.match_standings import match_standings, roles_by_round


def help_page(session: TableSession) -> Page:
    def lines(width: int) -> list[Text]:
        words, table = session.words, session.table
        house = house_rules(table.rules, len(table.names), words)
        rules = [
            (f"· {line}", "strong" if line in house else "")
            for line in rules_in_force(table.rules, len(table.names), words)
        ]
        if table.state.seeded:
            rules.append((f"· {words('rules.seeded')}", "strong"))
        keys = words.under(table.rules, "help.choosing").splitlines()
        if table.rules.square == "anytime":
            keys.append(words("help.carre"))
        keys += words("help.keys").splitlines()
        return [*rules, ("", ""), *((line, "chat") for line in keys)]

    return Page(session.words("screen.help"), lines)


def invitation_page(session: TableSession) -> Page:
    words, host = session.words, session.host
    assert host

    def lines(width: int) -> list[Text]:
        details = [row for line in host.invitation.details(words) for row in (("", ""), (line, ""))]
        return [*((line, "turn") for line in host.invitation.lines(words)), *details]

    return PageToCopy(words("menu.invite"), lines, words)


def kept_page(session: TableSession) -> Page:
    lines = [(line, "") for line in session.where_kept().splitlines()]
    return PageToCopy(session.words("menu.keep"), lambda _: lines, session.words)


def score_page(session: TableSession) -> Page:
    def lines(width: int) -> list[Text]:
        rows = match_sheet(width)
        if section := session.standings_and_luck.standings:
            rows += [("", ""), *section_rows(section, width, session.table.name)]
        return rows

    def match_sheet(width: int) -> list[Text]:
        words, table = session.words, session.table
        if not (standings := match_standings(table.sheet)):
            return [(words("screen.no_scores"), "")]
        rows = [*match_rows(table.sheet, width, table.name, words), ("", "")]
        names = [standing.row.name for standing in standings if standing.row.rounds]
        rounds = roles_by_round(table.sheet, table.rankings)
        name_width = max(7, *(width_of(standing.row.name) for standing in standings))
        per_block = max(1, (width - name_width - 1) // 8)
        # The latest rounds come first, as they are the ones that people look for.
        for end in range(len(rounds), 0, -per_block):
            block = rounds[max(0, end - per_block) : end]
            heads = "".join(pad(str(number), 8) for number, _ in block)
            rows.append((f"{pad(words('screen.round_column'), name_width)} {heads}", "quiet"))
            for name in names:
                roles = (by_name.get(name) for _, by_name in block)
                cells = "".join(pad(words.short_role(r) if r else "·", 8) for r in roles)
                rows.append((f"{pad(name, name_width)} {cells}", row_style(name, table.name)))
            rows.append(("", ""))
        return rows[:-1]

    return Page(session.words("screen.scores"), lines)
