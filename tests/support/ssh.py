"""Real SSH clients, kept away from this user's own keys and settings."""

import shutil
import subprocess

import pytest

from tests.support.friends import Friend
from tests.support.processes import Process

PASSWORD = "sésame²%41€"  # SASLprep would change it, and so would percent-decoding


def needs(program, package):
    reason = f"{program} is not installed (Debian's package is {package})"
    return pytest.mark.skipif(not shutil.which(program), reason=reason)


needs_ssh = needs("ssh", "openssh-client")


def ssh_options(folder, key=None):
    settings = [
        f"UserKnownHostsFile={folder / 'known_hosts'}",
        "StrictHostKeyChecking=accept-new",
        "IdentityAgent=none",
        "IdentitiesOnly=yes",
        "LogLevel=ERROR",
        "SendEnv=LANG NO_COLOR",
        f"IdentityFile={key}" if key else "PubkeyAuthentication=no",
    ]
    return ["-F", "none", *(f"-o{setting}" for setting in settings)]


def ssh(folder, port, name, *options, host="127.0.0.1", key=None):
    # The first value that ssh reads of a setting is the one that holds.
    return ["ssh", *options, *ssh_options(folder, key), "-p", str(port), f"{name}@{host}"]


def answering(folder, password):
    """The start of a command in which `ssh` gets this password. Its passphrases get Enter."""
    askpass = folder / "askpass"
    if not askpass.exists():
        askpass.write_text('#!/bin/sh\ncase "$1" in *passphrase*) echo;; *) echo "$TYPED";; esac\n')
        askpass.chmod(0o700)
    return ["env", f"SSH_ASKPASS={askpass}", "SSH_ASKPASS_REQUIRE=force", f"TYPED={password}"]


def new_key(path, passphrase=""):
    command = ["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", path]
    subprocess.run(command, check=True)
    return path


class SshFriend(Friend):
    """A `Friend` who comes with `ssh`, and types these `words` after the address."""

    def __init__(
        self, machine, folder, name, *words, host="127.0.0.1", port=7531, password="", key=None
    ):
        self.name, self.rests_at = name, 0
        self.round, self._lowest, self._choice, self._owes_a_move = 0, None, None, False
        asking = (*answering(folder, password), "LANG=C.UTF-8")
        command = ssh(folder, port, name, host=host, key=key)
        Process.__init__(self, *machine.inside, *asking, *command, *words)
