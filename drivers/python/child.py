"""Running one child within bounds (PRC-1 to PRC-4)."""

import os
import selectors
import signal
import time
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired

from errors import CareerError

STDERR_BYTES = 16_384
GRACE_SECONDS = 0.25


def run_bounded(command: list[str], stdin: bytes, stdout_bytes: int, timeout: float) -> tuple[int, bytes, bytes]:
    """Returns the exit status, stdout and stderr. The child is gone by then, whatever happened."""
    deadline = time.monotonic() + timeout
    try:
        child = Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)
    except FileNotFoundError:
        raise CareerError("missing_executable") from None
    except OSError:
        raise CareerError("executable_unavailable") from None
    with child:
        try:
            stdout, stderr = exchange(child, stdin, stdout_bytes, deadline)
            return child.wait(deadline - time.monotonic()), stdout, stderr
        except TimeoutExpired:
            raise CareerError("timeout") from None
        finally:
            for stop in signal.SIGTERM, signal.SIGKILL:
                with suppress(ProcessLookupError, PermissionError, TimeoutExpired):
                    os.killpg(child.pid, stop)
                    child.wait(GRACE_SECONDS)


def exchange(child: Popen[bytes], stdin: bytes, stdout_bytes: int, deadline: float) -> tuple[bytes, bytes]:
    """Moves all three streams at once, so that no size of any can deadlock."""
    assert child.stdin and child.stdout and child.stderr
    unsent, stdout, stderr = memoryview(stdin), bytearray(), bytearray()
    os.set_blocking(child.stdin.fileno(), False)
    with selectors.PollSelector() as streams:
        streams.register(child.stdin, selectors.EVENT_WRITE)
        streams.register(child.stdout, selectors.EVENT_READ, (stdout, stdout_bytes, "stdout_overflow"))
        streams.register(child.stderr, selectors.EVENT_READ, (stderr, STDERR_BYTES, "stderr_overflow"))
        while streams.get_map():
            if time.monotonic() >= deadline:
                raise CareerError("timeout")
            for stream, _ in streams.select(deadline - time.monotonic()):
                if stream.fileobj is child.stdin:
                    try:
                        unsent = unsent[os.write(stream.fd, unsent) :]
                    except BrokenPipeError:
                        unsent = unsent[:0]
                    if not unsent:
                        streams.unregister(child.stdin)
                        child.stdin.close()
                elif chunk := os.read(stream.fd, 65_536):
                    received, ceiling, overflow = stream.data
                    received += chunk
                    if len(received) > ceiling:
                        raise CareerError(overflow)
                else:
                    streams.unregister(stream.fd)
    return bytes(stdout), bytes(stderr)
