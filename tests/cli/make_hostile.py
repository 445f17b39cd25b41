"""Writes small files with good checksums, which claim or unpack to far more than they hold."""

import math
from pathlib import Path

import zstandard
from reader.container import BLOCK, File, Header, canonical, hash_fields, parse, sha256

FROZEN = Path(__file__).parent.parent / "frozen"
MIB = 1 << 20
# With these, an element takes 215,040 bytes, and 9,000 of them nearly 2 GiB.
PRIMES = [1073692673, 1073643521, 1073479681, 1073430529, 1073299457, 1073233921, 1073184769]
ELEMENT = 8192 * 30 * len(PRIMES) // 8
MANY = 9000

Section = tuple[Header, bytes]


def raw(name: str, content: bytes) -> Section:
    frame = bytes.fromhex("28b52ffdc038") + len(content).to_bytes(8, "little")
    for start in range(0, max(len(content), 1), BLOCK):
        block = content[start : start + BLOCK]
        frame += (8 * len(block) + (start + BLOCK >= len(content))).to_bytes(3, "little") + block
    return {"name": name, "sha256": sha256(content).hex(), "size": len(content)}, frame


def compressed(name: str, piece: bytes, repeats: int = 1) -> Section:
    packer = zstandard.ZstdCompressor(level=1).compressobj(size=len(piece) * repeats)
    frame = b"".join(packer.compress(piece) for _ in range(repeats)) + packer.flush()
    return {
        "compressed": len(frame),
        "name": name,
        "sha256": sha256(frame).hex(),
        "size": len(piece) * repeats,
    }, frame


def claiming(section: Section, **fields: int) -> Section:
    return section[0] | fields, section[1]


def write(name: str, header: Header, sections: list[Section], payload: bytes = b"") -> None:
    write_line(name, canonical(header | {"sections": [entry for entry, _ in sections]})[1:])
    with open(name, "ab") as out:
        out.write(b"".join(frame for _, frame in sections) + payload)


def write_line(name: str, rest: bytes) -> None:
    checksum = hash_fields("latcrypt header", 1, rest).hex().encode()
    Path(name).write_bytes(b'{"format":1,"checksum":"%s",%s\n' % (checksum, rest))


def frozen(path: str) -> File:
    return parse((FROZEN / path).read_bytes(), b"frozen")


def write_changed(name: str, original: File, *changed: Section, **fields: object) -> None:
    sections = {}
    for entry in original.header["sections"]:
        part, content = entry["name"], original.sections[entry["name"]]
        sections[part] = compressed(part, content) if "compressed" in entry else raw(part, content)
    sections |= {section[0]["name"]: section for section in changed}
    write(name, original.header | fields, list(sections.values()), original.payload)


def write_ipfe(
    name: str, kind: str, length: int, sections: list[Section], payload: bytes = b"", **fields: int
) -> None:
    params = {"length": length, "log_q": math.prod(PRIMES).bit_length(), "n": 8192, "primes": PRIMES}
    params |= {"max_x": "1", "max_y": "1"}
    public = bytes(64)
    authority = hash_fields("latcrypt authority", "ipfe", canonical(params), public, "")
    ids = {"authority": authority.hex(), "fingerprint": hash_fields("latcrypt fingerprint", authority).hex()}
    start = [raw("public", public)] if sections else []
    write(name, {"kind": kind, "scheme": "ipfe", "params": params} | ids | fields, start + sections, payload)


def write_bluffs() -> None:
    write_ipfe("bluff.pub", "public-key", MANY, [claiming(raw("key", b""), size=MANY * ELEMENT)])
    vector = bytes(8 * MANY)
    secret = claiming(raw("secret", b""), size=MANY * ELEMENT)
    frame = claiming(compressed("vectors", b""), size=len(vector) * MANY, compressed=len(vector) * MANY)
    write_ipfe("bluff-frame.key", "user-key", MANY, [frame, secret], vectors=MANY, rank=0)
    write_ipfe(
        "bluff-secret.key", "user-key", 1, [compressed("vectors", vector), secret], vectors=MANY, rank=0
    )
    bomb = compressed("vectors", vector, MANY)
    write_ipfe("bomb-vectors.key", "user-key", MANY, [bomb, secret], vectors=MANY, rank=0)
    sound = [compressed("vectors", vector), raw("secret", bytes(ELEMENT))]
    write_ipfe("long.key", "user-key", MANY, sound, vectors=1, rank=0)
    write_ipfe("bluff.lc", "ciphertext", MANY, [], (8192).to_bytes(4, "little"))


def write_bombs() -> None:
    user = frozen("kpabe/user.key")
    for name in ("schema", "policy", "diagram"):
        bomb = compressed(name, bytes(MIB), 256)
        write_changed(f"bomb-{name}.key", user, bomb)
        write_changed(f"bomb-understated-{name}.key", user, claiming(bomb, size=100_000))
    model = frozen("ipfe/linear.key")
    write_changed("bomb-model.key", model, compressed("model", bytes(MIB), 257))
    write_changed("bluff-model.key", model, claiming(compressed("model", b""), size=256 * MIB))
    write_changed("bomb-lines.key", model, compressed("model", model.sections["model"] + b"\n" * MIB))


def main() -> None:
    write_bluffs()
    write_bombs()
    write_line("deep.lc", b'"a":' + b"[" * 30_000 + b"]" * 30_000 + b"}")
    write_line("wide.lc", canonical({str(field): 0 for field in range(257)})[1:])
    master = frozen("kpabe/master.key")
    sealed = raw("secret", bytes(48))
    for factor in (9, 20, 21, 64):
        protection = master.header["protection"] | {"log_n": factor}
        write_changed(f"factor-{factor}.key", master, sealed, protection=protection)
    user = frozen("kpabe/user.key")
    write_changed("other-text.key", user, compressed("policy", b"team = legal"))
    write_changed("no-text.key", user, compressed("policy", b"for the legal team"))


if __name__ == "__main__":
    main()
