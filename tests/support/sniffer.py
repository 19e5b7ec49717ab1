"""Captures the TCP traffic that enters a namespace's interfaces, until a line of input comes.

It then writes to the file that it was given what each direction of each connection carried.
"""

import select
import socket
import struct
import sys
from collections import defaultdict
from pathlib import Path

_ALL_PROTOCOLS = 3
_SOL_PACKET, _PACKET_STATISTICS = 263, 6
_IPV4, _IPV6 = 0x0800, 0x86DD


def tcp_segment(kind, packet):
    """The addresses and the segment of an IP packet, if it is TCP."""
    if kind == _IPV4 and packet[9] == socket.IPPROTO_TCP:
        return packet[12:20], packet[4 * (packet[0] & 15) :]
    if kind == _IPV6 and packet[6] == socket.IPPROTO_TCP:
        return packet[8:40], packet[40:]
    return None


def capture(sniffer):
    streams = defaultdict(bytearray)
    while sniffer in select.select([sniffer, sys.stdin], [], [])[0]:
        packet, (_, kind, direction, *_) = sniffer.recvfrom(1 << 17)
        if direction != socket.PACKET_OUTGOING and (found := tcp_segment(kind, packet)):
            addresses, segment = found
            streams[addresses + segment[:4]] += segment[4 * (segment[12] >> 4) :]
    return streams


if __name__ == "__main__":
    with socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(_ALL_PROTOCOLS)) as raw:
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 24)
        print("capturing")
        Path(sys.argv[1]).write_bytes(b"".join(capture(raw).values()))
        seen, missed = struct.unpack("II", raw.getsockopt(_SOL_PACKET, _PACKET_STATISTICS, 8))
    print(f"missed {missed} of {seen} packets")
