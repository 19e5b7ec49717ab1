"""Real SSH clients, kept away from this user's own keys and settings."""

import shutil
import subprocess

import pytest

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
