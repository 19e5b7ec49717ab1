"""The real OpenSSH client, kept away from this user's own keys and settings."""

import shutil
import subprocess

import pytest

needs_ssh = pytest.mark.skipif(not shutil.which("ssh"), reason="OpenSSH's client is not installed")


def ssh_options(folder, key=None):
    settings = [f"UserKnownHostsFile={folder / 'known_hosts'}", "StrictHostKeyChecking=accept-new"]
    settings += [
        "IdentityAgent=none",
        "IdentitiesOnly=yes",
        "LogLevel=ERROR",
        "SendEnv=LANG NO_COLOR",
    ]
    settings.append(f"IdentityFile={key}" if key else "PubkeyAuthentication=no")
    return ["-F", "none", *(f"-o{setting}" for setting in settings)]


def ssh(folder, port, name, *options, host="127.0.0.1", key=None):
    return ["ssh", *ssh_options(folder, key), *options, "-p", str(port), f"{name}@{host}"]


def new_key(path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path
