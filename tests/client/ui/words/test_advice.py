"""macOS and WSL are named where they are the likely reason for finding nobody."""

from types import SimpleNamespace

import pytest

from president.client.ui.narration.invitation import Invitation
from president.client.ui.words import Words, texts
from president.client.ui.words.languages import LANGUAGES
from president.protocol.address import Address
from tests.support.texts import catalog


@pytest.fixture
def running_on(monkeypatch):
    def pretend(platform, release):
        monkeypatch.setattr(texts, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(
            texts.os, "uname", lambda: SimpleNamespace(release=release), raising=False
        )

    return pretend


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("platform", "release", "named"),
    [
        ("darwin", "24.1.0", ["macOS"]),
        ("linux", "5.15.1-microsoft-standard-WSL2", ["WSL"]),
        ("linux", "6.1", []),
    ],
)
def test_a_guest(running_on, language, platform, release, named):
    running_on(platform, release)
    for key in ("list.none_found", "home.none_found", "ended.unreachable"):
        text = texts.texts_under.__wrapped__(language, key.partition(".")[0])[key]
        assert [system for system in ("macOS", "WSL") if system in text] == named


@pytest.mark.parametrize(("address", "is_warned"), [("172.28.3.4", True), ("192.168.1.20", False)])
def test_a_host_under_wsl_unless_its_network_is_mirrored(running_on, address, is_warned):
    english = Words("en")
    catalog("en")  # the texts are kept, so they are read before we pretend
    running_on("linux", "5.15.1-microsoft-standard-WSL2")
    assert bool(Invitation((Address(address),)).advice(english)) == is_warned
