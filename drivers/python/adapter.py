"""A short, blocking adapter for Career Core, on Linux and macOS.

It finds Core through CAREER_CLI_PATH or PATH. It has no package-local launcher, no acquisition and
no cancellation. The ids in its comments are those of the requirements that each part meets.
"""

import json
import os
import re
from contextlib import suppress
from typing import NamedTuple

from child import ChildError, run_bounded
from documents import is_bundle, is_object


class Limits(NamedTuple):
    captured_bytes: int
    result_bytes: int
    result_lines: int


RAW = Limits(1_048_576, 50_000, 2_000)
MANAGED = Limits(33_554_432, 33_554_432, 2)
SCHEMA_ID = r"(?=.{,100}$)career\.[a-z0-9_.-]+\.v[0-9]+"
NOT_STARTED = ("missing_executable", "executable_unavailable")


class CareerError(Exception):
    """Holds a code and nothing else, so that it cannot repeat anything private (PRV-1)."""

    def __init__(self, code: str, career_error: dict | None = None):
        super().__init__(code)
        self.code, self.career_error = code, career_error

    def to_json(self) -> dict:
        error = {"schema_version": "career.pi_error.v1", "code": self.code}
        error["message"] = f"The call to Career Core failed: {self.code.replace('_', ' ')}."
        return error | ({"career_error": self.career_error} if self.career_error else {})


class Career:
    """Calls the one release of Core that `release`, a parsed release file, describes."""

    def __init__(self, release: dict):
        self.release = release
        self.operations = {it["operation_id"]: it for it in release["operations"]}
        self.routes: dict[tuple, str] = {}

    def call(self, operation: str, document: str | None = None, schema_id: str | None = None,
             limits: Limits = RAW, timeout: float = 30) -> str:
        """Returns Core's JSON, or raises CareerError."""
        arguments, stdin = self.request(operation, document, schema_id)
        override, path = settings = os.environ.get("CAREER_CLI_PATH"), os.environ.get("PATH", "")
        if settings not in self.routes:  # RES-7
            self.routes.clear()
            self.routes[settings] = self.resolve(override, path, timeout)
        try:
            return self.run([self.routes[settings], *arguments], stdin, limits, timeout)
        except CareerError as error:
            if error.code in NOT_STARTED and override is None:  # RES-8, with no route left to try
                self.routes.clear()
                raise CareerError("runtime_unavailable") from None
            raise

    def request(self, operation: str, document: str | None, schema_id: str | None):
        """The arguments and stdin of a valid request (REQ-1 to REQ-3)."""
        descriptor = self.operations.get(operation)
        match descriptor and descriptor["input_transport"], document, schema_id:
            case "none", None, None:
                options = []
            case "cli_arguments", None, str() if re.fullmatch(SCHEMA_ID, schema_id):
                options = ["--id", schema_id]
            case "json_file_or_stdin", str(), None if (
                len(document.encode()) <= descriptor["maximum_input_bytes"] and is_object(document)
            ):
                options = ["--input", "-"]
            case _:
                raise CareerError("invalid_request")
        arguments = [*descriptor["cli_path"], *options, "--format", "json-compact"]
        return arguments, (document or "").encode()

    def resolve(self, override: str | None, path: str, timeout: float) -> str:
        """The executable to use, once it has passed the probe (RES-1 to RES-4)."""
        if override is None:
            folders = path.split(os.pathsep) if len(os.fsencode(path)) <= 65_536 else []
            files = (os.path.join(folder, "career") for folder in folders if os.path.isabs(folder))
            found = next((it for it in files if os.path.isfile(it) and os.access(it, os.X_OK)), None)
            failure, kept = "runtime_unavailable", ("timeout",)
        elif os.path.isabs(override) and len(os.fsencode(override)) <= 4_096:
            found, failure, kept = override, "managed_contract_invalid", ("timeout", *NOT_STARTED)
        else:
            raise CareerError("invalid_executable_override")
        try:
            if found and self.is_compatible(found, timeout):
                return found
        except CareerError as error:
            if error.code in kept:
                raise
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            pass  # What it printed does not even have the right shape.
        raise CareerError(failure)

    def is_compatible(self, executable: str, timeout: float) -> bool:
        """Whether its catalog and bundles are the release's (PRB-1, PRB-2)."""

        def ask(operation: str, schema_id: str | None = None) -> dict:
            arguments, _ = self.request(operation, None, schema_id)
            return json.loads(self.run([executable, *arguments], b"", MANAGED, timeout))

        def by_id(descriptors: list) -> list:
            return sorted(descriptors, key=lambda it: it["operation_id"])

        catalog = ask("core.operations")
        file_names = {it["id"]: it["file_name"] for it in self.release["schemas"]}
        return catalog | {"operations": by_id(catalog["operations"])} == {
            "schema_version": "career.operation_catalog.v1",
            "core_version": self.release["version"],
            "operations": by_id(self.release["operations"]),
        } and all(
            is_bundle(ask("schema.bundle", it), file_names[it]) for it in self.release["probed_bundles"]
        )

    def run(self, command: list[str], stdin: bytes, limits: Limits, timeout: float) -> str:
        """What one run of Core means. The first fault that applies is the error."""
        try:
            status, stdout_bytes, stderr_bytes = run_bounded(command, stdin, limits.captured_bytes, timeout)
        except ChildError as error:
            raise CareerError(str(error)) from None
        if status < 0:
            raise CareerError("process_signalled")
        try:
            stdout, stderr = stdout_bytes.decode(), stderr_bytes.decode()
        except UnicodeDecodeError:  # UTF-1
            raise CareerError("malformed_result") from None
        if status != 0:
            envelope = 2 <= status <= 6 and not stdout.strip() and self.envelope(stderr)
            raise CareerError("career_cli_error", envelope) if envelope else CareerError("cli_failure")
        if stderr:
            raise CareerError("unexpected_stderr")
        if len(stdout_bytes) > limits.result_bytes:
            raise CareerError("result_too_large")
        if stdout.removesuffix("\n").count("\n") + 1 > limits.result_lines:
            raise CareerError("result_too_many_lines")
        if not (stdout.startswith("{") and stdout.endswith("}\n") and is_object(stdout)):
            raise CareerError("malformed_result")
        return stdout[:-1]

    def envelope(self, stderr: str) -> dict | None:
        """Core's own error, if it keeps every rule (ENV-1)."""
        with suppress(ValueError, RecursionError):
            match envelope := json.loads(stderr):
                case {"schema_version": "career.error.v1", "code": str(code), "message": str(message),
                      "field_path": str() | None as field_path, **others} if (
                    not others
                    and code in self.release["error_codes"]
                    and re.fullmatch(r"[ -~]{1,500}", message)
                    and re.fullmatch(r"[A-Za-z0-9_.\[\]-]{0,100}", field_path or "")
                ):
                    return envelope
        return None
