"""A grpcio client for the wire format in docs/grpc.md and docs/formats.md. SipHash is libsodium's.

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


def field(text):
    return struct.pack(">I", len(text.encode())) + text.encode()


class Attempt:
    """One attempt of a call. To retry, make another."""

    def __init__(self, key_id, root, method, streams_requests):
        self.method, self.streams_requests = method, streams_requests
        self.keys = {label: expand(root, label.encode(), 16) for label in "QRCS"}
        head = struct.pack(">BIQ", 1, key_id, time.time_ns() // 1_000_000) + os.urandom(16)
        target = ("grpc-stream " if streams_requests else "grpc ") + method
        self.mac = mac(self.keys["Q"], head + field(target))
        self.header = base64.urlsafe_b64encode(head + self.mac).decode().rstrip("=")
        self.server = None
        self.opened = 0

    def frames(self, messages):
        for number, payload in enumerate(self.payloads(messages)):
            start = self.mac + bytes(8) + struct.pack(">Q", number) + payload
            yield start + mac(self.keys["C"], start)

    def payloads(self, messages):
        for message in messages:
            if self.streams_requests:
                yield b"\x01"
            yield message
        if self.streams_requests:
            yield b"\x00"

    def open(self, frame):
        start, server = frame[:-16], self.server or frame[16:24]
        genuine = hmac.compare_digest(frame[-16:], mac(self.keys["S"], start))
        if not genuine or start[:32] != self.mac + server + struct.pack(">Q", self.opened):
            raise Refused("a reply")
        self.server = server
        self.opened += 1
        return start[32:]

    def check_status(self, code, description, trailers):
        proof = trailers.get("siphash-status")
        if proof is None:
            if code in SERVICES_ONLY:
                raise Refused("an unsigned status")
            return
        server = self.server or base64.urlsafe_b64decode(proof)[:8]
        status = field(f"{code} {self.opened} {description}") + trailers.get("grpc-status-details-bin", b"")
        expected = base64.urlsafe_b64encode(server + mac(self.keys["R"], self.mac + server + status))
        if not hmac.compare_digest(proof.encode(), expected):
            raise Refused("the status")

    def send(self, channel, frames):
        """The verified replies, and the status code. On the wire, every kind of call is a pair of streams."""
        call = channel.stream_stream(self.method)(iter(frames), metadata=[("siphash-call", self.header)], timeout=60)
        replies = []
        try:
            for frame in call:
                replies.append(self.open(frame))
        except grpc.RpcError:
            pass  # Its status is checked like any other.
        finally:
            call.cancel()
        code = call.code().value[0]
        self.check_status(code, call.details() or "", dict(call.trailing_metadata() or ()))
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
        return Attempt(key_id, key, f"/grpc.testing.SimpleService/{name}Rpc", name.startswith(("Client", "Bidi")))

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
