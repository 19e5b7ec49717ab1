"""Four SSH clients behind one interface: `make_key`, and `call`, which gives a `Process`."""

import subprocess
import threading
from types import SimpleNamespace

import asyncssh
import paramiko

from tests.support.processes import Process
from tests.support.raw import PATIENCE
from tests.support.ssh import answering, new_key, ssh


class OpenSsh:
    def __init__(self, folder):
        self.folder = folder

    def make_key(self):
        return new_key(self.folder / "key")

    def call(self, server, name, words, key, password):
        command = ssh(self.folder, server.port, name, key=key)
        return Process(*answering(self.folder, password), "LANG=C.UTF-8", *command, words)


class Plink:
    def __init__(self, folder):
        self.folder = folder

    def make_key(self):
        key = self.folder / "key.ppk"
        command = ["puttygen", "-q", "-t", "ed25519", "--new-passphrase", "/dev/null", "-o", key]
        subprocess.run(command, check=True, env={"HOME": self.folder})
        return key

    def call(self, server, name, words, key, password):
        options = ["-batch", "-noagent", "-hostkey", server.fingerprint, "-P", server.port]
        if key:
            options += ["-i", key]
        if password:
            options += ["-pw", password]
        return Process("env", f"HOME={self.folder}", "plink", *options, f"{name}@127.0.0.1", words)


class Dbclient:
    def __init__(self, folder):
        self.folder = folder

    def make_key(self):
        key = self.folder / "key"
        subprocess.run(["dropbearkey", "-t", "ed25519", "-f", key], check=True, capture_output=True)
        return key

    def call(self, server, name, words, key, password):
        settings = ["-u", "SSH_AUTH_SOCK", f"HOME={self.folder}", f"DROPBEAR_PASSWORD={password}"]
        options = ["-y", "-y", "-p", server.port]
        if key:
            options += ["-i", key]
        return Process("env", *settings, "dbclient", *options, f"{name}@127.0.0.1", words)


class Paramiko:
    def __init__(self, folder):
        self.folder = folder

    def make_key(self):
        asyncssh.generate_private_key("ssh-ed25519").write_private_key(self.folder / "key")
        return paramiko.Ed25519Key.from_private_key_file(str(self.folder / "key"))

    def call(self, server, name, words, key, password):
        client = paramiko.SSHClient()
        client.set_missing_host_key_policy(paramiko.AutoAddPolicy)
        # With no key it wants a password to send, even if the game has none.
        secrets = {"pkey": key, "password": password or (None if key else "")}
        unset = {"allow_agent": False, "look_for_keys": False}
        client.connect("127.0.0.1", server.port, name, **secrets, **unset)
        return Session(client.get_transport(), words, client)


class Session(Process):
    """A paramiko session, which is read and typed at like a process."""

    def __init__(self, transport, words, client=None):
        self._transport, self._client = transport, client  # a client that is freed hangs up
        self._channel = transport.open_session()
        self._channel.set_combine_stderr(True)
        self._channel.exec_command(words)
        self.popen = SimpleNamespace(stdout=self._channel.makefile("r"))
        self.lines, self._searched, self._ended = [], 0, False
        self._news = threading.Condition()
        self._reader = threading.Thread(target=self._collect, daemon=True)
        self._reader.start()

    def type(self, line):
        self._channel.sendall(f"{line}\n".encode())

    def kill(self):
        self._transport.close()
        self._reader.join(PATIENCE)
