"""A grpcio client for the wire format in the module's README and docs/formats.md. SipHash is libsodium's.

    client.py HOST:PORT ID:SECRET PURPOSE    checks itself against the tests' Echo service
"""

import base64
import ctypes
import ctypes.util
import hmac
import os
import struct
import sys
import time

import grpc

sodium = ctypes.CDLL(ctypes.util.find_library("sodium") or sys.exit("libsodium is not installed"))

SERVICES_ONLY = {0, 3, 5, 6, 9, 10, 11, 15}


class Refused(Exception):
    """What came back must not be believed."""


def mac(key, message):
    out = ctypes.create_string_buffer(16)
    sodium.crypto_shorthash_siphashx24(out, message, ctypes.c_ulonglong(len(message)), key)
    return out.raw


def expand(key, info, length):
    return hmac.digest(key, info + b"\x01", "sha256")[:length]


def field(value):
    data = value.encode() if isinstance(value, str) else value
    return struct.pack(">I", len(data)) + data


def covered(metadata, names):
    """The body that covers these names. The sort is stable, so the values of one name keep their order."""
    pairs = sorted(metadata, key=lambda pair: pair[0])
    return b"".join(field(name) + field(value) for name, value in pairs if name in names)


class Attempt:
    """One attempt of a call. To retry, make another, which may run the method again."""

    def __init__(self, key_id, root, method, streams_requests, metadata):
        self.method, self.streams_requests = method, streams_requests
        self.keys = {label: expand(root, label.encode(), 16) for label in "QRCS"}
        head = struct.pack(">BIQ", 1, key_id, time.time_ns() // 1_000_000) + os.urandom(16)
        target = ("grpc2-stream " if streams_requests else "grpc2 ") + method
        names = sorted({name for name, _ in metadata})
        self.mac = mac(self.keys["Q"], head + field(target) + covered(metadata, names))
        header = base64.urlsafe_b64encode(head + self.mac).decode()
        self.metadata = [*metadata, ("siphash-call", " ".join(["2", header, *names]))]
        self.server = None
        self.had_headers = False
        self.opened = 0

    def frames(self, messages):
        for number, payload in enumerate(self.payloads(messages)):
            start = self.mac + bytes(8) + struct.pack(">Q", number) + payload
            yield b"\x07" + start + mac(self.keys["C"], start)

    def payloads(self, messages):
        for message in messages:
            if self.streams_requests:
                yield b"\x01"
            yield message
        if self.streams_requests:
            yield b"\x00"

    def open(self, frame):
        start = frame[:-16]
        genuine = self.had_headers and hmac.compare_digest(frame[-16:], mac(self.keys["S"], start))
        if not genuine or start[:32] != self.mac + self.server + struct.pack(">Q", self.opened):
            raise Refused("a reply")
        self.opened += 1
        return start[32:]

    def is_proven(self, status, metadata):
        """False if the headers or trailers have no proof. A wrong one is refused."""
        if "siphash-proof" not in dict(metadata):
            return False
        proof, *names = dict(metadata)["siphash-proof"].split(" ")
        server = self.server or base64.urlsafe_b64decode(proof)[:8]
        tag = mac(self.keys["R"], self.mac + server + field(status) + covered(metadata, names))
        if not hmac.compare_digest(proof.encode(), base64.urlsafe_b64encode(server + tag)):
            raise Refused(status)
        self.server = server
        return True

    def send(self, channel, frames):
        """The verified replies, and the status code. On the wire, every kind of call is a pair of streams."""
        call = channel.stream_stream(self.method)(iter(frames), metadata=self.metadata, timeout=60)
        replies = []
        try:
            self.had_headers = self.is_proven("headers", call.initial_metadata() or ())
            for frame in call:
                replies.append(self.open(frame))
        except grpc.RpcError:
            pass  # Its status is checked like any other.
        finally:
            call.cancel()
        code = call.code().value[0]
        ending = f"{code} {int(self.had_headers)} {self.opened} {call.details() or ''}"
        if not self.is_proven(ending, call.trailing_metadata() or ()) and code in SERVICES_ONLY:
            raise Refused("an unsigned status")
        return replies, code


def proto(*texts):
    """Messages whose field 1 is a short string."""
    return [bytes([0x0A, len(text.encode())]) + text.encode() for text in texts]


def expect(actual, expected):
    if actual != expected:
        sys.exit(f"expected {expected}, but got {actual}")


def main(address, ring, purpose):
    digits, secret = ring.split(":")
    key_id = int(digits)
    root = hmac.digest(b"dev.siphash.auth 1" + struct.pack(">I", key_id), base64.b64decode(secret), "sha256")
    root = expand(root, b"P" + purpose.encode(), 32)
    channel = grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)])

    def attempt(name, key=root):
        method = f"/grpc.testing.SimpleService/{name}Rpc"
        metadata = [("role", "reader"), ("id-bin", b"\x00\xff"), ("role", "writer")]
        return Attempt(key_id, key, method, name.startswith(("Client", "Bidi")), metadata)

    def call(name, *texts, key=root):
        this = attempt(name, key)
        return this.send(channel, this.frames(proto(*texts)))

    expect(call("Unary", "one"), (proto("one"), 0))
    expect(call("ServerStreaming", "a b"), (proto("a", "b"), 0))
    expect(call("ClientStreaming", "c", "d"), (proto("c d"), 0))
    expect(call("BidiStreaming", "e", "f"), (proto("e", "f"), 0))
    expect(call("Unary", "missing caf\u00e9"), ([], 5))
    expect(call("Unary", "forged", key=bytes(32)), ([], 16))

    twice = attempt("Unary")
    expect(twice.send(channel, twice.frames(proto("once"))), (proto("once"), 0))
    expect(twice.send(channel, twice.frames(proto("once"))), ([], 16))

    cut = attempt("ClientStreaming")
    expect(cut.send(channel, list(cut.frames(proto("cut")))[:-1]), ([], 16))


if __name__ == "__main__":
    main(*sys.argv[1:])
