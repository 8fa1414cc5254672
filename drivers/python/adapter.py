"""A short, blocking adapter for Career Core, on Linux and macOS.

It finds Core through CAREER_CLI_PATH or PATH. It has no package-local launcher, no acquisition and
no cancellation. The ids in its comments are those of the requirements that each part meets.
"""

import os
import re
from typing import NamedTuple

from child import run_bounded
from documents import envelope, is_bundle, is_catalog, is_object
from errors import CareerError
from release import Release


class Limits(NamedTuple):
    captured_bytes: int
    result_bytes: int
    result_lines: int


RAW = Limits(1_048_576, 50_000, 2_000)
MANAGED = Limits(33_554_432, 33_554_432, 2)
SCHEMA_ID = r"(?=.{,100}$)career\.[a-z0-9_.-]+\.v[0-9]+"
NOT_STARTED = ("missing_executable", "executable_unavailable")


class Career:
    """Calls the one release of Core that `release`, a parsed release file, describes."""

    def __init__(self, release: Release) -> None:
        self.release = release
        self.operations = {it["operation_id"]: it for it in release["operations"]}
        self.routes: dict[tuple[str | None, str], str] = {}

    def call(
        self,
        operation: str,
        document: str | None = None,
        schema_id: str | None = None,
        limits: Limits = RAW,
        timeout: float = 30,
    ) -> str:
        """Returns Core's JSON, or raises CareerError."""
        arguments = self.arguments(operation, document, schema_id)
        override, path = settings = os.environ.get("CAREER_CLI_PATH"), os.environ.get("PATH", "")
        if settings not in self.routes:  # RES-7
            self.routes.clear()
            self.routes[settings] = self.resolve(override, path, timeout)
        try:
            return self.run([self.routes[settings], *arguments], (document or "").encode(), limits, timeout)
        except CareerError as error:
            if error.code in NOT_STARTED and override is None:  # RES-8, with no route left to try
                self.routes.clear()
                raise CareerError("runtime_unavailable") from None
            raise

    def arguments(self, operation: str, document: str | None, schema_id: str | None) -> list[str]:
        """Core's arguments for a request, if that is valid (REQ-1 to REQ-3)."""
        if not (descriptor := self.operations.get(operation)):
            raise CareerError("invalid_request")
        limit = descriptor["maximum_input_bytes"] or 0
        match descriptor["input_transport"], document, schema_id:
            case "none", None, None:
                options = []
            case "cli_arguments", None, str(name) if re.fullmatch(SCHEMA_ID, name):
                options = ["--id", name]
            case "json_file_or_stdin", str(text), None if len(text.encode()) <= limit and is_object(text):
                options = ["--input", "-"]
            case _:
                raise CareerError("invalid_request")
        return [*descriptor["cli_path"], *options, "--format", "json-compact"]

    def resolve(self, override: str | None, path: str, timeout: float) -> str:
        """The executable to use, once it has passed the probe (RES-1 to RES-4)."""
        if override is None:
            folders = path.split(os.pathsep) if len(os.fsencode(path)) <= 65_536 else []
            files = (os.path.join(folder, "career") for folder in folders if os.path.isabs(folder))
            found = next((it for it in files if os.path.isfile(it) and os.access(it, os.X_OK)), None)
            failure, kept = "runtime_unavailable", ["timeout"]
        elif os.path.isabs(override) and len(os.fsencode(override)) <= 4_096:
            found, failure, kept = override, "managed_contract_invalid", ["timeout", *NOT_STARTED]
        else:
            raise CareerError("invalid_executable_override")
        try:
            if found and self.is_compatible(found, timeout):
                return found
        except CareerError as error:
            if error.code in kept:
                raise
        raise CareerError(failure)

    def is_compatible(self, executable: str, timeout: float) -> bool:
        """Whether its catalog and bundles are the release's (PRB-1, PRB-2)."""

        def ask(operation: str, schema_id: str | None = None) -> str:
            return self.run([executable, *self.arguments(operation, None, schema_id)], b"", MANAGED, timeout)

        file_names = {it["id"]: it["file_name"] for it in self.release["schemas"]}
        return is_catalog(ask("core.operations"), self.release) and all(
            is_bundle(ask("schema.bundle", it), file_names[it]) for it in self.release["probed_bundles"]
        )

    def run(self, command: list[str], stdin: bytes, limits: Limits, timeout: float) -> str:
        """What one run of Core means. The first fault that applies is the error."""
        status, stdout_bytes, stderr_bytes = run_bounded(command, stdin, limits.captured_bytes, timeout)
        if status < 0:
            raise CareerError("process_signalled")
        try:
            stdout, stderr = stdout_bytes.decode(), stderr_bytes.decode()
        except UnicodeDecodeError:  # UTF-1
            raise CareerError("malformed_result") from None
        if 2 <= status <= 6 and not stdout_bytes.strip() and (nested := envelope(stderr, self.release)):
            raise CareerError("career_cli_error", nested)
        if status != 0:
            raise CareerError("cli_failure")
        if stderr:
            raise CareerError("unexpected_stderr")
        if len(stdout_bytes) > limits.result_bytes:
            raise CareerError("result_too_large")
        if stdout.count("\n") > limits.result_lines:
            raise CareerError("result_too_many_lines")
        if not (stdout.startswith("{") and stdout.endswith("}\n") and is_object(stdout)):
            raise CareerError("malformed_result")
        return stdout[:-1]
