"""The parts of a release file that the adapter reads."""

from typing import TypedDict


class Descriptor(TypedDict):
    operation_id: str
    cli_path: list[str]
    input_transport: str
    maximum_input_bytes: int | None


class Schema(TypedDict):
    id: str
    file_name: str


class Release(TypedDict):
    version: str
    operations: list[Descriptor]
    schemas: list[Schema]
    probed_bundles: list[str]
    error_codes: list[str]
