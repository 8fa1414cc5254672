"""Checks of JSON text: documents, results, catalogs, bundles and envelopes."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote

from release import Release

Object = dict[str, object]

DRAFT = "https://json-schema.org/draft/2020-12/schema"
# Numbers stay text, so that any size passes. int() refuses NaN and Infinity, which are not JSON.
GRAMMAR = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=int)


def parse(text: str, decode: Callable[[str], object] = json.loads) -> Object | None:
    """The one JSON object that `text` holds, if it holds one and is not nested too deeply."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := decode(text), dict):
            return value
    return None


def is_object(text: str) -> bool:
    """Whether `text` is one JSON object, by grammar alone (REQ-3, FRM-1)."""
    return parse(text, GRAMMAR.decode) is not None


def is_catalog(text: str, release: Release) -> bool:
    """Whether `text` has the release's version and descriptors, and nothing else (PRB-1)."""
    expected = release["operations"]
    match parse(text):
        case {"operations": list(found), **others}:
            return (
                others == {"schema_version": "career.operation_catalog.v1", "core_version": release["version"]}
                and len(found) == len(expected)
                and all(descriptor in found for descriptor in expected)
            )
    return False


def is_bundle(text: str, file_name: str) -> bool:
    """Whether `text` is the schema called `file_name`, and needs no other (PRB-2)."""
    references: list[object] = []

    # The parser shows every object to this hook, which is much quicker than a walk in Python.
    def collect(members: Object) -> Object:
        if "$ref" in members:
            references.append(members["$ref"])
        if "$dynamicRef" in members:
            references.append(members["$dynamicRef"])
        return members

    match bundle := parse(text, json.JSONDecoder(object_hook=collect).decode):
        case {"$schema": draft, "$id": str(name)} if draft == DRAFT and name.endswith(f"/{file_name}"):
            return all(isinstance(it, str) and resolves(it, bundle) for it in references)
    return False


def resolves(reference: str, target: object) -> bool:
    start, *steps = unquote(reference).split("/")
    for step in steps:
        if isinstance(target, list):
            target = {str(index): item for index, item in enumerate(target)}
        key = step.replace("~1", "/").replace("~0", "~")
        if not isinstance(target, dict) or key not in target:
            return False
        target = target[key]
    return start == "#"


def envelope(stderr: str, release: Release) -> Object | None:
    """Core's own error, if it keeps every rule (ENV-1)."""
    match found := parse(stderr):
        case {
            "schema_version": "career.error.v1",
            "code": str(code),
            "message": str(message),
            "field_path": str() | None as field_path,
            **others,
        } if (
            not others
            and code in release["error_codes"]
            and re.fullmatch(r"[ -~]{1,500}", message)
            and re.fullmatch(r"[A-Za-z0-9_.\[\]-]{0,100}", field_path or "")
        ):
            return found
    return None
