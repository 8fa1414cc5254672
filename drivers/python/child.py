"""Running one child within bounds (PRC-1 to PRC-4)."""

import os
import selectors
import signal
import subprocess
import time
from contextlib import suppress
from subprocess import PIPE

STDERR_BYTES = 16_384
GRACE_SECONDS = 0.25


class ChildError(Exception):
    """The child did not start, or had to be stopped. The text is an error code."""


def run_bounded(command: list[str], stdin: bytes, stdout_bytes: int, timeout: float):
    """Returns the exit status, stdout and stderr. The child is gone by then, whatever happened."""
    deadline = time.monotonic() + timeout
    try:
        child = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)
    except FileNotFoundError:
        raise ChildError("missing_executable") from None
    except OSError:
        raise ChildError("executable_unavailable") from None
    with child:
        try:
            stdout, stderr = exchange(child, stdin, stdout_bytes, deadline)
            return child.wait(deadline - time.monotonic()), stdout, stderr
        except subprocess.TimeoutExpired:
            raise ChildError("timeout") from None
        finally:
            for stop in signal.SIGTERM, signal.SIGKILL:
                with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                    os.killpg(child.pid, stop)
                    child.wait(GRACE_SECONDS)


def exchange(child: subprocess.Popen, stdin: bytes, stdout_bytes: int, deadline: float):
    """Moves all three streams at once, so that no size of any can deadlock."""
    unsent, stdout, stderr = memoryview(stdin), bytearray(), bytearray()
    os.set_blocking(child.stdin.fileno(), False)
    with selectors.DefaultSelector() as streams:
        streams.register(child.stdin, selectors.EVENT_WRITE)
        streams.register(child.stdout, selectors.EVENT_READ, (stdout, stdout_bytes, "stdout_overflow"))
        streams.register(child.stderr, selectors.EVENT_READ, (stderr, STDERR_BYTES, "stderr_overflow"))
        while streams.get_map():
            if time.monotonic() >= deadline:
                raise ChildError("timeout")
            for stream, _ in streams.select(deadline - time.monotonic()):
                if stream.fileobj is child.stdin:
                    try:
                        more = unsent = unsent[os.write(stream.fd, unsent):]
                    except BrokenPipeError:
                        more = None
                else:
                    received, limit, overflow = stream.data
                    received += (more := os.read(stream.fd, 65_536))
                    if len(received) > limit:
                        raise ChildError(overflow)
                if not more:
                    streams.unregister(stream.fileobj)
                    stream.fileobj.close()
    return stdout, stderr
