"""Both ends of TLS, written with the standard library alone."""

import base64
import hashlib
import queue
import socket
import ssl
import threading
from contextlib import suppress

from tests.support.raw import PATIENCE, RawClient, frame, split_frames

_ED25519_IN_DER = bytes.fromhex("300506032b6570032100")
_ED25519_IN_SSH = b"\0\0\0\x0bssh-ed25519\0\0\0\x20"


def client_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def client_hello():
    """The bytes with which a real client opens."""
    outgoing = ssl.MemoryBIO()
    with suppress(ssl.SSLWantReadError):
        client_context().wrap_bio(ssl.MemoryBIO(), outgoing).do_handshake()
    return outgoing.read()


class TlsClient(RawClient):
    def __init__(self, port, connected=None):
        super().__init__(port, connected)
        self.socket = client_context().wrap_socket(self.socket)

    @property
    def fingerprint(self):
        """That of the certificate's key, as `ssh` would show it."""
        key = self.socket.getpeercert(binary_form=True).partition(_ED25519_IN_DER)[2][:32]
        digest = hashlib.sha256(_ED25519_IN_SSH + key).digest()
        return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def fingerprint_at(port):
    client = TlsClient(port)
    with client.socket:
        return client.fingerprint


class MockHost:
    """Listens on loopback, and runs `converse` on a thread for each caller."""

    def __init__(self, port=0):
        self._listener = socket.create_server(("127.0.0.1", port))
        self.port = self._listener.getsockname()[1]
        self.heard = b""
        threading.Thread(target=self._accept_all, daemon=True).start()

    def _accept_all(self):
        with suppress(OSError):
            while True:
                caller = self._listener.accept()[0]
                threading.Thread(target=self._answer, args=(caller,), daemon=True).start()

    def _answer(self, caller):
        with suppress(OSError), caller:
            caller.settimeout(PATIENCE)
            self.converse(caller)

    def converse(self, caller):
        raise NotImplementedError

    def kill(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)  # it ends a waiting `accept`
        self._listener.close()


class Impostor(MockHost):
    """It has a key of its own, answers each probe with `tables`, and welcomes anyone."""

    def __init__(self, port, context, tables):
        self._context, self._tables = context, tables
        self.messages = []
        self.hellos = queue.Queue()
        super().__init__(port)

    def converse(self, caller):
        unread = b""
        with self._context.wrap_socket(caller, server_side=True) as encrypted:
            while data := encrypted.recv(65536):
                self.heard += data
                messages, unread = split_frames(unread + data)
                for message in messages:
                    self.messages.append(message)
                    if message["type"] == "probe":
                        encrypted.sendall(frame(self._tables))
                    elif message["type"] == "hello":
                        self.hellos.put(message)
                        welcome = {"version": 1, "name": "Dupe", "token": "t", "table": None}
                        encrypted.sendall(frame({"type": "welcome", **welcome}))


class OldHost(MockHost):
    """Answers a handshake as the releases before TLS do: they take it for a frame's length."""

    def converse(self, caller):
        self.heard += caller.recv(65536)
        caller.sendall(frame({"type": "error", "code": "bad_frame", "message": "Too long."}))
        while data := caller.recv(65536):
            self.heard += data
