"""spec/compact.md and spec/compact-files.md: wires, the holders' tree, and the graph of a key."""

import io
import itertools
from collections.abc import Container, Iterator
from typing import NamedTuple

from .container import Refused, require
from .policy import ACCEPT, Diagram

SCHEMA, TEXT, TAGS, HOLDERS = range(4)
START, ACCEPTING = 0, 1

# The top node and the depth of each subtree that the serials fill.
SUBTREES = [(1, 2), (2, 3), (3, 4), (17, 5), (18, 6), (19, 7), (20, 8)]


class Wire(NamedTuple):
    kind: int
    slot: int
    value: bytes

    def encoding(self) -> bytes:
        return bytes([self.kind]) + self.slot.to_bytes(4, "little") + self.value


class Edge(NamedTuple):
    source: int
    wire: Wire
    target: int


def read_exactly(source: io.BytesIO, size: int) -> bytes:
    data = source.read(size)
    require(len(data) == size, "cut short")
    return data


def read_number(source: io.BytesIO, size: int) -> int:
    return int.from_bytes(read_exactly(source, size), "little")


def read_string(source: io.BytesIO) -> bytes:
    return read_exactly(source, read_number(source, 4))


def read_wire(source: io.BytesIO) -> Wire:
    kind, slot = read_number(source, 1), read_number(source, 4)
    value = read_exactly(source, 32 if kind in (TEXT, TAGS) else 1)
    require(
        kind in (TEXT, TAGS) or (kind == SCHEMA and value[0] < 16) or (kind == HOLDERS and 0 < value[0] < 16),
        "list",
    )
    return Wire(kind, slot, value)


def ancestors(node: int) -> Iterator[tuple[int, int]]:
    """Each node above this one, with the bit of the child that leads here."""
    while node:
        node, child = divmod(node - 1, 4)
        yield node, 1 << child


def is_inner(node: int) -> bool:
    upwards = [node, *(above for above, _ in ancestors(node))]
    return node in (0, 4) or any(top in upwards[:depth] for top, depth in SUBTREES)


def leaf(serial: int) -> int:
    for top, depth in SUBTREES:
        leaves = 1 << 2 * depth
        if serial < leaves:
            return top * leaves + (leaves - 1) // 3 + serial
        serial -= leaves
    raise Refused("serial")


def read_list(data: bytes) -> list[Wire]:
    source, wires = io.BytesIO(data), []
    while source.tell() < len(data):
        wires.append(read_wire(source))
    for first, second in itertools.pairwise(wires):
        require(first < second and (first[:2] != second[:2] or first.kind == TAGS), "list")
    holders = {wire.slot: wire.value[0] for wire in wires if wire.kind == HOLDERS}
    for node, children in holders.items():
        require(is_inner(node) and (children != 15 or node == 0), "list")
        require(not any(holders.get(above, 0) & bit for above, bit in ancestors(node)), "list")
    return wires


def holder_wires(serial: int) -> list[Wire]:
    sets = [
        (node, children) for node, bit in ancestors(leaf(serial)) for children in range(15) if children & bit
    ]
    return [Wire(HOLDERS, node, bytes([children])) for node, children in [(0, 15), *sets]]


def live_part(diagram: Diagram, masks: list[int]) -> dict[int, list[tuple[int, int]]] | None:
    """Each kept node's live edges as (value, child), from the root down, or None if the root is not alive."""
    alive: dict[int, list[tuple[int, int]]] = {}
    for node_id, node in diagram.nodes.items():
        carried = [(v, child) for v, child in enumerate(node.children) if masks[node.wire] >> v & 1]
        if live := [(v, child) for v, child in carried if child == ACCEPT or child in alive]:
            alive[node_id] = live
    if diagram.root != ACCEPT and diagram.root not in alive:
        return None
    reached, kept = {diagram.root}, {}
    for node_id in reversed(alive):
        if node_id in reached:
            kept[node_id] = alive[node_id]
            reached |= {child for _, child in alive[node_id]}
    return kept


def graph(program: bytes, serial: int) -> list[Edge]:
    source = io.BytesIO(program)
    masks = [read_number(source, 2) for _ in range(read_number(source, 2))]
    edges: set[Edge] = set()
    numbers = itertools.count(2)
    for _ in range(read_number(source, 2)):
        tests = [
            [read_wire(source) for _ in range(read_number(source, 2))] for _ in range(read_number(source, 2))
        ]
        diagram = Diagram(read_string(source))
        kept = live_part(diagram, masks)
        if kept is None or not all(tests):
            continue
        chain = [START, *(next(numbers) for _ in tests)]
        number = {node_id: next(numbers) for node_id in kept} | {ACCEPT: ACCEPTING}
        steps = itertools.pairwise([*chain, number[diagram.root]])
        for (before, after), wires in zip(steps, [holder_wires(serial), *tests], strict=True):
            edges |= {Edge(before, wire, after) for wire in wires}
        for node_id, live in kept.items():
            slot = diagram.nodes[node_id].wire
            edges |= {
                Edge(number[node_id], Wire(SCHEMA, slot, bytes([v])), number[child]) for v, child in live
            }
    return sorted(edges)


def find_path(edges: list[Edge], held: Container[Wire]) -> list[int]:
    """The numbers of a path's edges. One pass is enough, since targets follow their sources."""
    paths: dict[int, list[int]] = {START: []}
    for number, edge in enumerate(edges):
        if edge.source in paths and edge.wire in held:
            paths.setdefault(edge.target, [*paths[edge.source], number])
    require(ACCEPTING in paths, "policy")
    return paths[ACCEPTING]
