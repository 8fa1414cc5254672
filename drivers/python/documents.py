"""Checks of JSON text and of schema bundles."""

import json
import re
from urllib.parse import unquote

DRAFT = "https://json-schema.org/draft/2020-12/schema"
# Numbers stay text, so that any size passes. int() refuses NaN and Infinity, which are not JSON.
GRAMMAR = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=int)
STRING_BRACKET_OR_REST = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[][{}]|[^][{}"]+', re.DOTALL)


def is_object(text: str) -> bool:
    """Whether `text` is one JSON object, of any depth (REQ-3, FRM-1)."""
    # Python's parser recurses, so it is given one level at a time, with {} for each inner one.
    levels: list[list[str]] = [[]]
    try:
        for piece in STRING_BRACKET_OR_REST.findall(text):
            if piece in "{[":
                levels.append([])
            levels[-1].append(piece)
            if piece in "}]":
                inner = GRAMMAR.decode("".join(levels.pop()))
                levels[-1].append("{}" if isinstance(inner, dict) else "[]")
        return len(levels) == 1 and GRAMMAR.decode("".join(levels[0])) == {}
    except (ValueError, IndexError):
        return False


def is_bundle(bundle: dict, file_name: str) -> bool:
    """Whether `bundle` is the schema called `file_name`, and needs no other (PRB-2)."""
    named = bundle["$schema"] == DRAFT and bundle["$id"].endswith(f"/{file_name}")
    return named and all(resolves(reference, bundle) for reference in references(bundle))


def references(value):
    if isinstance(value, dict):
        yield from (value[keyword] for keyword in ("$ref", "$dynamicRef") if keyword in value)
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from references(inner)


def resolves(reference: str, target) -> bool:
    start, *steps = unquote(reference).split("/")
    try:
        for step in steps:
            if isinstance(target, list):
                target = {str(index): item for index, item in enumerate(target)}
            target = target[step.replace("~1", "/").replace("~0", "~")]
    except (KeyError, TypeError):
        return False
    return start == "#"
