"""Keeps one child process that runs the Go library, and talks to it as internal/bridge describes.

A Go library that is loaded into Python hangs after a fork. A child process does not, and ends when its pipe closes.
"""

import atexit
import itertools
import json
import os
import struct
import subprocess
import threading
import warnings
import weakref
from collections import deque
from collections.abc import Sequence
from typing import IO, cast

from ._command import PATH
from ._errors import PithError, PithWarning, refusal

Header = dict[str, object]

_LENGTHS = struct.Struct("<QQ")
_PIPE_BYTES = 1 << 16

_handles = itertools.count(1)
# The garbage collector may run in any thread and under any lock, so it only leaves a note.
_released: deque[int] = deque()


class Kept:
    """Something that lives in the child. It keeps the calls that made it, so that another child can have it too."""

    def __init__(self, calls: Sequence[tuple[Header, bytes]] = ()) -> None:
        self.handle, self.calls = next(_handles), list(calls)
        weakref.finalize(self, _released.append, self.handle)

    def __reduce__(self) -> tuple[type["Kept"], tuple[list[tuple[Header, bytes]]]]:
        # A copy needs a handle of its own.
        return Kept, (self.calls,)


class _Child:
    def __init__(self) -> None:
        # Without buffers, a fork copies no half-written call and no held lock.
        self.process = subprocess.Popen([PATH, "bridge"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, cwd=os.path.dirname(PATH))
        self.calls, self.answers = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self.held: set[int] = set()

    def restore(self, kept: Kept) -> None:
        if kept.handle not in self.held:
            for header, payload in kept.calls:
                self.exchange({**header, "handle": kept.handle}, payload)
            self.held.add(kept.handle)

    def exchange(self, header: Header, payload: bytes) -> tuple[bytes, bytes]:
        if _released:
            release = [_released.popleft() for _ in range(len(_released))]
            self.held.difference_update(release)
            header = {**header, "release": release}
        head = json.dumps(header).encode()
        unsent = memoryview(b"".join((_LENGTHS.pack(len(head), len(payload)), head, payload)))
        while unsent:
            unsent = unsent[self.calls.write(unsent) :]

        answer = bytearray()
        self.read_into(answer, _LENGTHS.size)
        head_size, payload_size = _LENGTHS.unpack_from(answer)
        start = _LENGTHS.size + head_size
        self.read_into(answer, start + payload_size)
        return bytes(answer[_LENGTHS.size : start]), bytes(memoryview(answer)[start:])

    def read_into(self, answer: bytearray, size: int) -> None:
        while len(answer) < size:
            piece = self.answers.read(_PIPE_BYTES)
            if not piece:
                raise BrokenPipeError("the pith process ended")
            answer += piece

    def disown(self) -> None:
        self.calls.close()
        self.answers.close()
        # After a fork, this finds that the process is not ours to wait for.
        self.process.poll()


class _Engine:
    def __init__(self) -> None:
        self.child: _Child | None = None
        self.turn, self.is_busy = threading.RLock(), False
        # A fork waits for this, or it would copy pipes that it cannot find to close.
        self.starting = threading.RLock()

    def call(self, header: Header, payload: bytes, uses: Sequence[Kept], changes: Kept | None) -> tuple[bytes, list[str]]:
        with self.turn:
            if self.is_busy:
                raise RuntimeError("pith_codec cannot be called from a signal handler or a finalizer during another call")
            named = {**header, "handle": changes.handle} if changes else header
            try:
                head, answer = self.attempt(named, payload, uses)
            except BrokenPipeError:
                # The child may have been killed since the last call.
                head, answer = self.attempt(named, payload, uses)
            notes = json.loads(head) if head else {}
            if "error" in notes:
                raise PithError(**notes["error"])
            if changes:
                changes.calls.append((header, payload))
        return answer, notes.get("warnings", [])

    def attempt(self, header: Header, payload: bytes, uses: Sequence[Kept]) -> tuple[bytes, bytes]:
        try:
            self.is_busy = True
            # A write to a child that has ended would kill a program that does not ignore SIGPIPE.
            if self.child and self.child.process.poll() is not None:
                self.stop()
            if self.child is None:
                with self.starting:
                    self.child = _Child()
            child = self.child
            for kept in uses:
                child.restore(kept)
            return child.exchange(header, payload)
        except BaseException:
            # After Ctrl-C or a time-out, the next call would read this one's answer.
            self.stop()
            raise
        finally:
            self.is_busy = False

    def stop(self) -> None:
        with self.starting:
            child, self.child = self.child, None
            if child:
                child.process.kill()
                child.process.wait()
                child.disown()

    def start_afresh(self) -> None:
        child, self.child, self.turn, self.starting = self.child, None, threading.RLock(), threading.RLock()
        self.is_busy = False
        if child:
            child.disown()


_engine = _Engine()
atexit.register(_engine.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _engine.starting.acquire(),
        after_in_parent=lambda: _engine.starting.release(),
        after_in_child=_engine.start_afresh,
    )


def call(header: Header, payload: bytes, uses: Sequence[Kept] = (), changes: Kept | None = None, depth: int = 1) -> bytes:
    """Return the answer's payload. depth counts the functions of this package that lead here, for a warning's place."""
    try:
        answer, notes = _engine.call(header, payload, [changes] if changes else uses, changes)
    except BrokenPipeError as error:
        raise refusal("io", "the pith process ended, most likely for want of memory") from error
    for note in notes:
        warnings.warn(note, PithWarning, stacklevel=2 + depth)
    return answer
