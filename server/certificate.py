"""Makes a host key and its certificate. It runs as a program, as its library is large.

It reads an OpenSSH private key, or nothing for a new one, and prints a JSON list: that key, its
public half, and the key with its certificate in PEM.
"""

import datetime
import json
import sys

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat


def _read_key(text: bytes) -> Ed25519PrivateKey:
    try:
        key = serialization.load_ssh_private_key(text, password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        sys.exit("it is not an OpenSSH private key without a passphrase")
    if not isinstance(key, Ed25519PrivateKey):
        sys.exit("it is not an Ed25519 key")
    return key


def _certificate(key: Ed25519PrivateKey) -> x509.Certificate:
    """A certificate that only carries the key, so it names nobody and never expires."""
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "president")])
    builder = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime.datetime(2000, 1, 1),
        not_valid_after=datetime.datetime(9999, 12, 31),
    )
    return builder.sign(key, algorithm=None)


def main() -> None:
    given = sys.stdin.buffer.read()
    key = _read_key(given) if given else Ed25519PrivateKey.generate()
    in_clear = serialization.NoEncryption()
    for_tls = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, in_clear)
    parts = (
        key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, in_clear),
        key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH),
        for_tls + _certificate(key).public_bytes(Encoding.PEM),
    )
    print(json.dumps([part.decode() for part in parts]))


if __name__ == "__main__":
    main()
