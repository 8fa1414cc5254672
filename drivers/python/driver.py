"""The driver of the adapter beside it. Its argument is the file of the release to accept.

career-conformance run --adapter 'python3 driver.py releases/VERSION.json'
"""

import json
import os
import sys
from typing import Literal, TypedDict

from adapter import MANAGED, RAW, Career
from errors import CareerError
from release import Release


class Start(TypedDict):
    type: Literal["start"]
    cwd: str
    env: dict[str, str]


class Env(TypedDict):
    type: Literal["env"]
    env: dict[str, str]


class InvokeOptions(TypedDict, total=False):
    input: str | None
    schema_id: str | None
    timeout_ms: int | None


class Invoke(InvokeOptions):
    type: Literal["invoke"]
    id: int
    operation: str
    mode: Literal["raw", "managed"]


def say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def invoke(career: Career, message: Invoke) -> None:
    try:
        result = career.call(
            message["operation"],
            document=message.get("input"),
            schema_id=message.get("schema_id"),
            limits=MANAGED if message["mode"] == "managed" else RAW,
            timeout=(message.get("timeout_ms") or 30_000) / 1000,
        )
        say(type="result", id=message["id"], json=result)
    except CareerError as error:
        say(type="error", id=message["id"], error=error.to_json())


def serve(release: Release) -> None:
    career = Career(release)
    for line in sys.stdin.buffer:
        message: Start | Env | Invoke = json.loads(line)
        if message["type"] == "invoke":
            invoke(career, message)
            continue
        os.environ.clear()
        os.environ.update(message["env"])
        if message["type"] == "start":
            os.chdir(message["cwd"])
            career = Career(release)
            version = release["version"]
            say(type="hello", protocol=1, name="python-example", version="1", release=version, features=["restart"])


if len(sys.argv) != 2:
    sys.exit("usage: driver.py RELEASE_FILE (`career-conformance export DIR` writes them)")
with open(sys.argv[1], "rb") as release_file:
    release = json.load(release_file)
serve(release)
