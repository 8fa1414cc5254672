"""The driver of the adapter beside it. Its argument is the file of the release to accept.

    career-conformance run --adapter 'python3 driver.py releases/VERSION.json'
"""

import json
import os
import sys

from adapter import MANAGED, RAW, Career, CareerError


def say(**message):
    print(json.dumps(message), flush=True)


def replace_environment(variables):
    os.environ.clear()
    os.environ.update(variables)


if len(sys.argv) != 2:
    sys.exit("usage: driver.py RELEASE_FILE (`career-conformance export DIR` writes them)")
with open(sys.argv[1], "rb") as release_file:
    release = json.load(release_file)

for message in map(json.loads, sys.stdin.buffer):
    match message["type"]:
        case "start":
            os.chdir(message["cwd"])
            replace_environment(message["env"])
            career = Career(release)
            say(type="hello", protocol=1, name="python-example", version="1", release=release["version"],
                features=["restart"])
        case "env":
            replace_environment(message["env"])
        case "invoke":
            try:
                result = career.call(
                    message["operation"],
                    document=message.get("input"),
                    schema_id=message.get("schema_id"),
                    limits=MANAGED if message["mode"] == "managed" else RAW,
                    timeout=message.get("timeout_ms", 30_000) / 1000,
                )
                say(type="result", id=message["id"], json=result)
            except CareerError as error:
                say(type="error", id=message["id"], error=error.to_json())
