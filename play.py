#!/usr/bin/env python3
"""Sets Président up in .venv, beside this file, and runs it.

python3 play.py [ARGUMENTS]          the same as: president [ARGUMENTS]
python3 play.py --test [ARGUMENTS]   the tests; arguments go to pytest

Python 3.6 must be able to run this file far enough to say that it is too old.
"""

import ast
import errno
import json
import locale
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import IO, NamedTuple

if sys.version_info >= (3, 11):  # noqa: UP036 - the one file that an older Python may run
    import tomllib
if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "constraints.txt"  # the highest versions that were tested
RECORD = VENV / "installed.json"
SET_ASIDE = ROOT / ".venv-set-aside"  # it exists only while its replacement is unfinished
INTERRUPTED = 130

# Of the user's pip settings, only those that say where packages come from, and how, are followed.
# Any other could put them out of the game's reach, as `user` and `target` do.
PIP_SOURCES = ("index-url", "extra-index-url", "no-index", "find-links", "proxy")
PIP_TRANSPORT = (
    "cert",
    "client-cert",
    "trusted-host",
    "keyring-provider",
    "use-feature",
    "timeout",
    "default-timeout",
    "retries",
    "cache-dir",
    "no-cache-dir",
)

# How pip words the causes of a failure.
CANNOT_WRITE = r"No space left|Permission denied|Read-only|WinError (5|112)\]"
NO_CONNECTION = "connection broken|ConnectionPool"
NO_SUCH_VERSION = "No matching distribution|ResolutionImpossible"

TEXTS = {
    "too_old": (
        "Président needs Python 3.11 or later: get it from python.org.",
        "Président demande Python 3.11 ou plus récent : installez-le depuis python.org.",
    ),
    "setting_up": (
        "Setting up in {venv}. This happens once.",
        "Installation dans {venv}. Elle n'a lieu qu'une fois.",
    ),
    "updating": (
        "Bringing {venv} up to date.",
        "Mise à jour de {venv}.",
    ),
    "incomplete": (
        "A file is missing or damaged in {root}. Unzip or download the whole folder again.",
        "Un fichier manque ou est abîmé dans {root}. Décompressez ou téléchargez de nouveau tout"
        " le dossier.",
    ),
    "cannot_write": (
        "Cannot write in {root}. Check that the disk has room, or move that folder among your own.",
        "Impossible d'écrire dans {root}. Vérifiez qu'il reste de la place sur le disque, ou"
        " déplacez ce dossier parmi les vôtres.",
    ),
    "no_venv": (
        "Cannot create {venv}: see above. Check that you may write there, and that venv is"
        " installed.",
        "Impossible de créer {venv} : voir ci-dessus. Vérifiez que vous pouvez y écrire, et que"
        " venv est installé.",
    ),
    "no_pip": (
        "This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv",
        "Ce Python n'a pas pip. Sous Debian ou Ubuntu : sudo apt install python3-venv",
    ),
    "bad_settings": (
        "pip cannot read its own settings. Correct the file that is named above.",
        "pip ne peut pas lire ses propres réglages. Corrigez le fichier nommé ci-dessus.",
    ),
    "offline": (
        "The packages could not be downloaded. Setting up needs the internet; playing does not.",
        "Les paquets n'ont pas pu être téléchargés. Il faut Internet pour installer, pas pour"
        " jouer.",
    ),
    "not_from_there": (
        "pip could not get the packages: see above. Check the network, and these settings of"
        " yours, which it followed: {names}",
        "pip n'a pas pu obtenir les paquets : voir ci-dessus. Vérifiez le réseau, et vos réglages"
        " qu'il a suivis : {names}",
    ),
    "untested": (
        "The tested versions of the packages are not all available for this Python, so others"
        " were installed.",
        "Les versions testées des paquets ne sont pas toutes disponibles pour ce Python : d'autres"
        " ont été installées.",
    ),
    "32_bit": (
        "This Python is 32-bit, and the game's packages are only ready-made for 64-bit. Install a"
        " 64-bit Python from python.org, and start again.",
        "Ce Python est en 32 bits, et les paquets du jeu ne sont fournis qu'en 64 bits. Installez"
        " un Python 64 bits depuis python.org, puis relancez.",
    ),
    "failed": (
        "The installation failed: pip says why above.",
        "L'installation a échoué : pip en donne la raison ci-dessus.",
    ),
    "earlier_python": (
        "The game runs on the Python that it was set up with before.",
        "Le jeu tourne avec le Python de son installation précédente.",
    ),
    "left_behind": (
        "Install these again for this Python if you need them: {names}. They are still in {old}.",
        "Réinstallez ces paquets pour ce Python s'ils vous servent : {names}. Ils restent dans"
        " {old}.",
    ),
    "interrupted": (
        "Interrupted. Start again to finish setting up.",
        "Interrompu. Relancez pour terminer l'installation.",
    ),
}


def speaks_french() -> bool:
    """Whether the game, which cannot be imported yet, would speak French."""
    asked = re.search(r"--lang[= ](\w+)", " ".join(sys.argv))
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if name.partition(".")[0] not in ("C", "POSIX"):
        name = os.environ.get("LANGUAGE") or name
    if not name and os.name == "nt":
        name = locale.getlocale()[0] or ""
    return (asked[1] if asked else name).lower().startswith("fr")


def text(key: str, **values: object) -> str:
    english, french = TEXTS[key]
    return (french if speaks_french() else english).format(root=ROOT, venv=VENV, **values)


def say(line: object) -> None:
    print(line, file=sys.stderr, flush=True)


class SetUpFailed(Exception):
    """What the failing program printed, then our sentence on the cause."""

    def __init__(self, output: str, key: str, **values: object) -> None:
        super().__init__(f"{output.rstrip()}\n{text(key, **values)}".lstrip())
        self.output = output


# Running Python and pip


def without_settings(*prefixes: str) -> "dict[str, str]":
    environment = {k: v for k, v in os.environ.items() if not k.startswith(prefixes)}
    return {**environment, "PYTHONIOENCODING": "utf-8"}


def run(
    *command: object, environment: "dict[str, str] | None" = None, folder: "Path | None" = None
) -> "subprocess.CompletedProcess[str]":
    """Run a step, by default with none of the user's settings for Python or pip.

    Its output is held back, since Ctrl-C makes pip print a traceback.
    """
    return subprocess.run(
        [str(part) for part in command],
        env=environment or neutral_environment(),
        cwd=folder,
        stdin=subprocess.DEVNULL,  # what a script pipes in is for the game
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def neutral_environment() -> "dict[str, str]":
    environment = without_settings("PYTHON", "PIP_", "SETUPTOOLS_")
    return {**environment, "PIP_CONFIG_FILE": os.devnull}


class Pip:
    """pip, installing into .venv."""

    def __init__(self) -> None:
        self._command: tuple[object, ...] = (PYTHON, "-P", "-m", "pip")
        if "pip" in installed_packages(VENV) or not run(PYTHON, "-Im", "ensurepip").returncode:
            return
        # Debian's Python comes without ensurepip, but may have a pip of its own.
        self._command = (sys.executable, "-P", "-m", "pip", "--python", PYTHON)
        if run(*self._command, "--version").returncode:
            raise SetUpFailed("", "no_pip")

    def _users_settings(self) -> "dict[str, str]":
        # Either of these in the user's files would shorten the list itself.
        overrides = {"PIP_QUIET": "0", "PIP_USER": "0"}
        environment = {**without_settings("PYTHON", "PIP_PYTHON"), **overrides}
        listed = run(*self._command, "config", "list", environment=environment)
        if listed.returncode:
            raise SetUpFailed(listed.stdout, "bad_settings")
        settings = {}
        for section in ("global", "install", ":env:"):  # a later one overrides an earlier one
            for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(['\"].*)$", listed.stdout):
                if name in PIP_SOURCES + PIP_TRANSPORT and ast.literal_eval(value):
                    settings[name] = ast.literal_eval(value)
        return settings

    def _install(
        self, *arguments: str, settings: "dict[str, str]", folder: "Path | None" = None
    ) -> None:
        environment = neutral_environment()
        for name, value in settings.items():
            environment["PIP_" + name.upper().replace("-", "_")] = value
        flags = ("--quiet", "--no-input", "--disable-pip-version-check")
        command = (*self._command, "install", *flags, *arguments)
        done = run(*command, environment=environment, folder=folder)
        if done.returncode:
            raise pip_failure(done.stdout, settings)

    def install_tested(self, requirements: "list[str]", upgrade: bool = False) -> None:
        """Install the tested versions, or others where those have no wheel for this Python."""
        flags = ["--constraint", str(CONSTRAINTS), "--only-binary", ":all:"]
        if upgrade:  # offline, pip keeps what it has, but only after its retries for each package
            flags += ["--upgrade", "--upgrade-strategy", "eager", "--retries", "1"]
        try:
            self._install(*flags, *requirements, settings=self._users_settings())
        except SetUpFailed as failure:
            said = failure.output
            if re.search(NO_CONNECTION, said) or not re.search(NO_SUCH_VERSION, said):
                raise
            self.install_packages(requirements)
            say(text("untested"))

    def install_packages(self, requirements: "list[str]") -> None:
        """Install what is missing. With nothing missing, pip uses no network."""
        # An older wheel is better than a newer source that needs a compiler, as on an Intel Mac.
        self._install("--prefer-binary", *requirements, settings=self._users_settings())

    def install_game(self) -> None:
        """Point .venv at this folder, with no network: the tools that build it are in .venv."""
        offline = ("--no-index", "--no-deps", "--no-build-isolation")
        # As ".", since pip would read the [copie] of a folder's name as an extra.
        self._install(*offline, "--editable", ".", settings={}, folder=ROOT)


def pip_failure(output: str, settings: "dict[str, str]") -> SetUpFailed:
    if re.search(CANNOT_WRITE, output):
        return SetUpFailed(output, "cannot_write")
    sources = [name for name in PIP_SOURCES if name in settings]
    sources += sorted(name for name in os.environ if re.fullmatch("(?i)(https?|all)_proxy", name))
    no_answer = re.search(NO_CONNECTION + "|from versions: none", output)
    if sources and (no_answer or "No matching distribution" in output):
        return SetUpFailed(output, "not_from_there", names=", ".join(sources))
    if no_answer:
        return SetUpFailed(output, "offline")
    return SetUpFailed(output, "32_bit" if sys.maxsize < 2**32 else "failed")


# What is in .venv


class Record(NamedTuple):
    """What .venv has been set up for. It has no `folder` until that is finished."""

    abi: str = ""  # Pythons with the same one, as after a patch update, take the same packages
    machine: str = ""
    pyproject: str = ""
    constraints: str = ""
    has_tests: bool = False
    folder: str = ""
    version: int = 1

    def write(self) -> None:
        RECORD.write_text(json.dumps(self._asdict()), "utf-8")


def read_record() -> Record:
    try:
        return Record(**json.loads(RECORD.read_text("utf-8")))
    except (OSError, ValueError, TypeError):
        return Record()


def new_record() -> Record:
    """The record of an empty .venv for this Python."""
    return Record(EXTENSION_SUFFIXES[0], "" if sys.platform == "win32" else os.uname().machine)


def venv_starts(abi: str) -> bool:
    """Whether the Python that .venv links to is still there, and still of that kind."""
    program = "import importlib.machinery as m; print(m.EXTENSION_SUFFIXES[0])"
    try:
        return run(PYTHON, "-ISc", program).stdout.strip() == abi
    except OSError:
        return False


def is_for_another_python(record: Record) -> bool:
    if record.abi:
        return (record.abi, record.machine) != (new_record().abi, new_record().machine)
    settings = VENV / "pyvenv.cfg"  # of a .venv that has no record, such as the user's own
    if not settings.exists():
        return False
    major, minor = sys.version_info[:2]
    return not re.search(rf"(?m)^version\w* = {major}\.{minor}\b".encode(), settings.read_bytes())


def site_packages(venv: Path) -> "list[Path]":
    return [*venv.glob("lib/*/site-packages"), *venv.glob("Lib/site-packages")]


def installed_packages(venv: Path) -> "dict[str, Path]":
    """Each package's folder of metadata, by its name."""
    return {
        re.sub(r"[_.]+", "-", metadata.name.partition("-")[0]).lower(): metadata
        for folder in site_packages(venv)
        for metadata in folder.glob("*.dist-info")
    }


# Setting up


def link_venv() -> None:
    """Make .venv, or link it to this Python again. Its packages stay."""
    for dead_link in VENV.glob("bin/python*"):
        if dead_link.is_symlink():
            dead_link.unlink()
    # venv refuses a path with PATH's separator in it, for the sake of `activate`, which we skip.
    program = "import os, venv; os.pathsep = chr(0); venv.main()"
    done = run(sys.executable, "-Ic", program, "--without-pip", VENV)
    if done.returncode:
        raise SetUpFailed(done.stdout.rstrip().rpartition("\n")[2], "no_venv")


class Project(NamedTuple):
    """The texts of pyproject.toml and constraints.txt, and the packages that they ask for."""

    pyproject: str
    constraints: str
    requirements: "list[str]"
    with_tests: bool


def read_project(with_tests: bool) -> Project:
    try:
        pyproject = (ROOT / "pyproject.toml").read_text("utf-8")
        constraints = CONSTRAINTS.read_text("utf-8")
        settings = tomllib.loads(pyproject)
        requirements = settings["build-system"]["requires"] + settings["project"]["dependencies"]
        if with_tests:
            requirements += settings["project"]["optional-dependencies"]["test"]
    except (OSError, ValueError, KeyError) as error:
        raise SetUpFailed(str(error), "incomplete") from None
    return Project(pyproject, constraints, requirements, with_tests)


def update(record: Record, project: Project) -> None:
    """Install in place, unless the record says that it is done. The user's packages stay."""
    is_current = (record.pyproject, record.constraints) == (project.pyproject, project.constraints)
    has_packages = is_current and (record.has_tests or not project.with_tests)
    if has_packages and record.folder == str(ROOT):
        return
    say(text("updating" if record.pyproject else "setting_up"))
    if not is_current:  # so that the next start does not trust an update that was cut short
        Record(record.abi, record.machine).write()
    may_be_behind = record.constraints != project.constraints or project.with_tests
    upgrade = may_be_behind and bool(installed_packages(VENV))
    pip = Pip()
    if not has_packages:
        pip.install_tested(project.requirements, upgrade)
        record = record._replace(
            pyproject=project.pyproject,
            constraints=project.constraints,
            has_tests=project.with_tests,
        )
    record._replace(folder="").write()
    pip.install_game()
    # As pip does for an ordinary install. Without it, a start can take half as long again.
    sources = (ROOT / name for name in ("president", "protocol", "server", "client"))
    run(PYTHON, "-P", "-m", "compileall", *sources)
    record._replace(folder=str(ROOT)).write()


def replace_venv(project: Project) -> None:
    """Make a .venv for this Python. The old one comes back if that fails."""
    VENV.rename(SET_ASIDE)
    try:
        link_venv()
        update(new_record(), project)
        left_behind = carry_packages_over()
    except BaseException:
        restore_venv()
        raise
    old = SET_ASIDE.rename(ROOT / time.strftime(".venv-until-%Y-%m-%d-%H%M%S"))
    if left_behind:
        say(text("left_behind", names=", ".join(left_behind), old=old))
    else:
        shutil.rmtree(old, ignore_errors=True)


def restore_venv() -> None:
    if VENV.exists():
        shutil.rmtree(VENV)
    SET_ASIDE.rename(VENV)


def carry_packages_over() -> "list[str]":
    """Install what the user had added to the old .venv, and name what could not be."""
    old = installed_packages(SET_ASIDE)
    for name in sorted(old.keys() - installed_packages(VENV).keys()):
        # For a package from a folder or a URL, the index may have a stranger's of the same name.
        if name in installed_packages(VENV) or (old[name] / "direct_url.json").exists():
            continue
        try:
            Pip().install_packages([name])
        except SetUpFailed:
            continue
    return sorted(old.keys() - installed_packages(VENV).keys())


def wait_for_other_launchers(file: "IO[bytes]") -> None:
    """Lock the file until it is closed, where the disk allows it."""
    while True:
        try:
            if sys.platform == "win32":
                file.seek(2**30)  # past its end, as nobody else can read what is locked
                msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            else:
                fcntl.flock(file, fcntl.LOCK_EX)
            return
        except OSError as error:
            if error.errno != errno.EDEADLK:  # Windows' way to say that it has waited 10 s
                return


def set_up(project: Project) -> None:
    if SET_ASIDE.exists():
        restore_venv()
    record = read_record()
    if not is_for_another_python(record):
        if not venv_starts(new_record().abi):
            link_venv()
        update(record if record.abi else new_record(), project)
        return
    try:
        replace_venv(project)
    except SetUpFailed as failure:
        if not (record.abi and venv_starts(record.abi)):
            raise
        say(failure)
        say(text("earlier_python"))
        update(record, project)


def prepare_environment() -> None:
    """Keep the user's Python settings from hiding the game's packages."""
    os.environ.pop("PYTHONHOME", None)
    if os.environ.get("PYTHONPATH"):  # their bots may need it
        folders = [*map(str, site_packages(VENV)), os.environ["PYTHONPATH"]]
        os.environ["PYTHONPATH"] = os.pathsep.join(folders)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(text("too_old"))
    arguments = sys.argv[1:]
    with_tests = arguments[:1] == ["--test"]
    try:
        with (ROOT / "play.py").open("rb") as this_file:
            wait_for_other_launchers(this_file)
            set_up(read_project(with_tests))
    except SetUpFailed as failure:
        sys.exit(str(failure))
    except OSError as error:
        sys.exit(str(SetUpFailed(str(error), "cannot_write")))
    if with_tests:
        os.chdir(ROOT)
        # More workers than cores, as many tests mostly wait.
        workers = str(min(8, 2 * (os.cpu_count() or 1)))
        arguments = ["pytest", "-n", workers, "--dist", "worksteal", *arguments[1:]]
    else:
        arguments = ["president", *arguments]
        os.environ["PRESIDENT_LAUNCHER"] = sys.argv[0]  # for the commands that the game suggests
    prepare_environment()
    command = [str(PYTHON), "-P", "-m", *arguments]
    if os.name == "nt":
        # Ctrl-C reaches the game too, which may ask before it quits.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        say(text("interrupted"))
        sys.exit(INTERRUPTED)
