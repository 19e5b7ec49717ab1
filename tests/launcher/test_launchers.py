"""play.py and the files to double-click, copied to a folder with spaces and accents."""

import ast
import os
import runpy
import shutil
import signal
import sys
from pathlib import Path

import pytest

from president.client.ui.words.languages import system_language
from tests.support.processes import Process

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs sh and POSIX signals")


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "Jeux d'été & co").mkdir()
    for name in ("play.py", "play.command", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    return folder


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    path.chmod(0o700)
    return path


def play_after(prelude, folder, *arguments):
    """play.py in a process group of its own, which is what Ctrl-C is sent to."""
    program = f"""import os, pathlib, runpy, signal, subprocess, sys
os.setpgid(0, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)
{prelude}
runpy.run_path({str(folder / "play.py")!r}, run_name="__main__")"""
    return Process(sys.executable, "-c", program, *arguments)


def test_ctrl_c_during_set_up_gets_one_sentence(folder, tmp_path):
    os.mkfifo(started := tmp_path / "started")
    slow = f"#!{sys.executable}\nimport signal\nopen({str(started)!r}, 'w').close()\nsignal.pause()"
    prelude = f"sys.executable = {str(script(tmp_path / 'python', slow))!r}"
    play = play_after(prelude, folder, "--lang", "fr")
    started.read_text()
    os.killpg(play.pid, signal.SIGINT)
    assert play.wait() == 130
    assert play.lines == ["Interrompu. Relancez pour terminer l'installation."]
    play.kill()


@pytest.mark.parametrize(
    ("pip_said", "blamed"),
    [
        ("Retrying after connection broken by 'NewConnectionError'", "needs the internet"),
        ("OSError: [Errno 28] No space left on device", "Check that the disk has room"),
        ("error: metadata-generation-failed", "pip says why above"),
    ],
)
def test_a_failed_installation_shows_what_pip_said(folder, tmp_path, pip_said, blamed):
    python = f'#!/bin/sh\ncase "$*" in *" install "*) echo "{pip_said}"; exit 1;; esac'
    script(folder / ".venv/bin/python", python)
    prelude = f"os.environ.clear(); sys.executable = {str(script(tmp_path / 'python', python))!r}"
    play = play_after(prelude, folder, "--lang=en")
    assert play.wait() == 1
    assert play.lines[1] == pip_said and blamed in play.lines[2]
    play.kill()


@pytest.mark.parametrize(
    ("pip_said", "goes_on"),
    [
        ("ERROR: ResolutionImpossible", True),
        ("(from versions: none) No matching distribution found for msgspec", True),
        ("Retrying after connection broken. No matching distribution found for click", False),
        ("OSError: [Errno 28] No space left on device", False),
    ],
)
def test_only_a_missing_version_leads_to_untested_ones(folder, tmp_path, pip_said, goes_on):
    python = f'#!/bin/sh\ncase "$*" in *--constraint*) echo "{pip_said}"; exit 1;; esac'
    script(folder / ".venv/bin/python", python)
    prelude = f"sys.executable = {str(script(tmp_path / 'python', python))!r}"
    play = play_after(prelude, folder, "--lang=en")
    assert play.wait() == (0 if goes_on else 1)
    assert ("others were installed" if goes_on else pip_said) in play.output
    play.kill()


def test_a_32_bit_python_is_named_as_the_cause(folder, tmp_path):
    python = '#!/bin/sh\ncase "$*" in *" install "*) echo "Visual C++ is required"; exit 1;; esac'
    script(folder / ".venv/bin/python", python)
    prelude = f"sys.executable = {str(script(tmp_path / 'python', python))!r}"
    play = play_after(f"{prelude}; sys.maxsize = 2**31 - 1", folder, "--lang=en")
    assert play.wait() == 1 and "Install a 64-bit Python" in play.output
    play.kill()


@pytest.mark.parametrize("name", ["pyproject.toml", "constraints.txt"])
def test_an_incomplete_download_is_told_so(folder, name):
    (folder / name).unlink()
    play = play_after("", folder, "--lang=en")
    assert play.wait() == 1 and "download the whole folder again" in play.output
    play.kill()


@pytest.mark.parametrize(("language", "words"), [("en", "needs"), ("fr", "demande")])
def test_an_old_python_is_told_so(folder, language, words):
    ast.parse((folder / "play.py").read_text("utf-8"), feature_version=(3, 6))
    play = play_after("sys.version_info = (3, 9)", folder, "--lang", language)
    assert play.wait() == 1 and f"{words} Python 3.11" in play.output
    play.kill()


@pytest.mark.parametrize(
    "settings",
    ["", "LANG=fr_CA", "LANG=fr LC_ALL=C", "LANG=en LANGUAGE=fr", "LANG=C.UTF-8 LANGUAGE=fr"],
)
def test_play_py_speaks_the_games_language(monkeypatch, settings):
    speaks_french = runpy.run_path(str(ROOT / "play.py"))["speaks_french"]
    environment = dict(setting.split("=") for setting in settings.split())
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", environment)
        patch.setattr(sys, "argv", ["play.py"])
        assert speaks_french() == (system_language(environment) == "fr")


def double_click(folder, pythons):
    tools = folder.parent / "bin"
    for name, text in pythons.items():
        script(tools / name, f"#!/bin/sh\n{text}")
    script(tools / "dirname", f'#!/bin/sh\nexec {shutil.which("dirname")} "$@"')
    return Process("env", f"PATH={tools}", folder / "play.command")


def test_a_double_click_passes_over_an_old_python(folder):
    (folder / "play.py").write_text("print('playing')")
    window = double_click(folder, {"python3": "exit 1", "python3.12": f'"{sys.executable}" "$@"'})
    assert (window.wait(), window.lines) == (0, ["playing"])
    window.kill()


@pytest.mark.parametrize(
    ("pythons", "message", "status"),
    [({}, "Installez-le depuis python.org", 1), ({"python3": f'"{sys.executable}" "$@"'}, "oh", 3)],
)
def test_the_window_stays_open_on_an_error(folder, pythons, message, status):
    (folder / "play.py").write_text("print('oh'); raise SystemExit(3)")
    window = double_click(folder, pythons)
    window.expect(message)
    window.expect("Press Enter")
    window.type("")
    assert window.wait() == status
    window.kill()
