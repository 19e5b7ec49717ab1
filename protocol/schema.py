"""The JSON Schema of every message. `python -m president.protocol.schema` prints it."""

import inspect
import json
from typing import Any

import msgspec

from president.protocol.limits import VERSIONS
from president.protocol.messages import ClientMessage, ServerMessage


def json_schema() -> dict[str, Any]:
    (client, server), definitions = msgspec.json.schema_components((ClientMessage, ServerMessage))
    sides = {"ClientMessage": client, "ServerMessage": server}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Président wire protocol {VERSIONS[-1]}",
        "description": "One frame's map. Later servers may add fields and types.",
        "anyOf": [{"$ref": f"#/$defs/{side}"} for side in sides],
        "$defs": json.loads(json.dumps(sides | definitions), object_hook=_portable),
    }


def _portable(node: dict[str, Any]) -> dict[str, Any]:
    """Strict validators refuse `discriminator`, which is no keyword of JSON Schema."""
    # Versions of msgspec differ on where null goes, and on a docstring's margin.
    node.get("anyOf", []).sort(key=lambda choice: choice == {"type": "null"})
    if isinstance(node.get("description"), str):
        node["description"] = inspect.cleandoc(node["description"])
    return {key: value for key, value in node.items() if key != "discriminator"}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=1))
