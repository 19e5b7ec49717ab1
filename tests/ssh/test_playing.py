"""Guests with nothing but `ssh`, in real terminals."""

import re

from tests.support.ssh import needs_ssh, new_key
from tests.support.terminal import CTRL_C, ENTER, PRESIDENT, Terminal, play_on

pytestmark = needs_ssh


def test_a_host_a_native_guest_and_two_ssh_guests_play_through_a_cut(
    lan, started, screen, tmp_path
):
    at = {
        name: lan.machine(f"10.9.0.{n}") for n, name in enumerate(["Ana", "Ben", "Inès", "Dan"], 1)
    }

    def native(name, line):
        words = [*line.split(), "--name", name, "--data-dir", tmp_path / name]
        return started(Terminal(*words, command=(*at[name].inside, *PRESIDENT)))

    def by_ssh(name, **options):
        return screen(7531, name, inside=at[name].inside, host="10.9.0.1", **options)

    ana = native("Ana", "host --pace 0 --bots lowest --rounds 2 --grace 0 --start-at 4 --seed 5")
    ana.expect(r"ssh -p 7531 NAME@10.9.0.1(.|\n)*president join 10.9.0.1")
    ben = native("Ben", "join 10.9.0.1")
    ana.expect("Ben sits down")
    ines = by_ssh("Inès", env={"LANG": "fr_FR.UTF-8"})
    code = ines.expect(r"\b(\d{6})\b")[1]
    dan = by_ssh("Dan", key=new_key(tmp_path / "key"))
    dan.expect(r"Dan · 1\d cards")
    ines.expect(r"Inès · 1\d cartes")
    assert code not in ana.text + ben.text + dan.text

    lan.cut(at["Inès"])
    ana.expect("A bot plays for Inès")
    play_on([ana, ben, dan], "round 2 of")
    ines.close()
    lan.mend(at["Inès"])
    ines = by_ssh("Inès", env={"LANG": "fr_FR.UTF-8"})
    ines.expect("tapez votre code")
    ines.send(code + ENTER)
    ines.expect(r"Inès · .* cartes")
    dan.close()
    dan = by_ssh("Dan", key=tmp_path / "key")
    dan.expect(r"Dan · .* cards")
    everyone = [ana, ben, ines, dan]
    play_on(everyone, "─ Match over|─ Fin de la partie")
    sheets = [re.findall(r"\d (\w+) +(\d) +2 +\d +\d", terminal.text) for terminal in everyone]
    assert all(sheet == sheets[0] for sheet in sheets)
    assert {name for name, _ in sheets[0]} == set(at)

    dan.send("r")
    dan.expect("Review of Dan's")
    ana.send(CTRL_C + "y")
    for terminal in (ines, dan):
        assert terminal.wait() == 0 and terminal.restored
    assert b"host has closed" in dan.raw and b"Traceback" not in ana.raw


def test_the_guest_has_their_own_size_mouse_colours_and_words(shared_server, screen):
    guest = screen(shared_server.port, "Ada", "table own lang fr ascii", env={"NO_COLOR": "1"})
    guest.expect("Lancer la partie")
    guest.click_on("Lancer")
    guest.expect(r"Ada - 1\d cartes")
    guest.resize(160, 50)
    guest.until(lambda: any("cartes" in row for row in guest.rows[30:]))
    guest.send(CTRL_C)
    assert guest.wait() == 0 and guest.restored and guest.raw.isascii()
    assert not re.search(rb"\x1b\[[\d;]*(38|48|3\d|4\d)[\d;]*m", guest.raw)
    assert re.search(rb"Pour revenir : ssh -t -p \S+ Ada@\S+ ascii lang fr code \d{6}", guest.raw)
