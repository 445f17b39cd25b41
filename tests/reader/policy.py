"""spec/policy.md: a schema's layout, a record's bits, and diagrams."""

import json
import struct
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from fractions import Fraction
from typing import Any

ACCEPT, REJECT = 0, 1
SECONDS = {"second": 1, "minute": 60, "hour": 3600}
LAYOUT_KINDS = {"set": 1, "text": 2, "tags": 3}


def last_value_code(attribute: dict[str, Any]) -> int:
    if attribute["type"] == "bool":
        return 1
    if attribute["type"] in ("enum", "set"):
        return int(attribute["capacity"] - 1)
    if attribute["type"] == "number":
        return int((attribute["max"] - attribute["min"]) // attribute["step"])
    if attribute["step"] in SECONDS:
        start, end = (datetime.fromisoformat(attribute[key].removesuffix("Z")) for key in ("min", "max"))
        return (end - start) // timedelta(seconds=SECONDS[attribute["step"]])
    first, last = date.fromisoformat(attribute["min"]), date.fromisoformat(attribute["max"])
    years = last.year - first.year
    steps = {"day": (last - first).days, "month": 12 * years + last.month - first.month, "year": years}
    return steps[attribute["step"]]


def top_code(attribute: dict[str, Any]) -> int:
    return last_value_code(attribute) + (1 if attribute.get("optional") else 0)


def width_of(is_set: bool, top: int) -> int:
    return top + 1 if is_set else max(top.bit_length(), 1)


def layout(schema: bytes) -> bytes:
    entries, end = [], 0
    for attribute in json.loads(schema, parse_float=Fraction)["attributes"]:
        kind = LAYOUT_KINDS.get(attribute["type"], 0)
        top = 0 if kind > 1 else top_code(attribute)
        width = 0 if kind > 1 else width_of(kind == 1, top)
        if width > 0 and (attribute.get("new_wire") or (end % 4 + width + 3) // 4 > (width + 3) // 4):
            end += -end % 4
        entries.append(struct.pack("<BHQ", kind, end, top))
        end += width
    return b"".join(entries)


def record_bits(schema: bytes, wires: bytes) -> bytes:
    """The bits of each attribute in turn, one to a byte, without the padding between them."""
    string = bytes(wire >> (3 - i) & 1 for wire in wires for i in range(4))
    entries = struct.iter_unpack("<BHQ", layout(schema))
    return b"".join(string[offset:][: width_of(is_set, top)] for is_set, offset, top in entries)


@dataclass
class Node:
    wire: int
    children: list[int]


class Diagram:
    def __init__(self, data: bytes) -> None:
        self.root = int.from_bytes(data[:2], "little")
        nodes = enumerate(struct.iter_unpack("<17H", data[2:]), start=2)
        self.nodes = {node_id: Node(wire, children) for node_id, (wire, *children) in nodes}

    def path(self, wires: bytes) -> list[int]:
        """The ids that these wire values visit. The last is ACCEPT or REJECT."""
        ids = [self.root]
        while node := self.nodes.get(ids[-1]):
            ids.append(node.children[wires[node.wire]])
        return ids
