"""Usage: limits.py NTL_PROGRAM [PEERS_JSON]. Times each row of limits.tsv on one core, and prints a table."""

import csv
import json
import subprocess
import sys
from pathlib import Path

# The limits are set for AVX-512, so other instruction sets may take longer by this factor.
ALLOWANCE_WITHOUT_AVX512 = 1.5
# On a shared machine, a burst of other load can outlast one measurement.
ROUNDS = 3


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main(ntl: str, peers_file: str | None = None) -> None:
    rows = list(csv.DictReader(Path(__file__).with_suffix(".tsv").read_text().splitlines(), delimiter="\t"))
    bench = ("latcrypt", "bench", "--backend", "cpu", "--threads", "1", "--json")
    yardsticks, rounds = [], []
    for _ in range(ROUNDS):
        yardsticks.append(float(output_of(ntl)))
        selections = [(row["scheme"], "--op", row["op"], "--case", row["case"]) for row in rows]
        rounds.append([json.loads(output_of(*bench, *selection)) for selection in selections])
    yardstick = min(yardsticks)
    peers = {"NTL product": yardstick} | (json.loads(Path(peers_file).read_text()) if peers_file else {})

    machine = rounds[0][0]["machine"]
    allowance = 1 if machine["instruction_set"] == "AVX-512" else ALLOWANCE_WITHOUT_AVX512
    print(f"{machine['cpu']}, {machine['instruction_set']}, one thread; a yardstick is {yardstick:.3f} ms\n")
    print(f"{'':<46}{'ms':>9}{'yardsticks':>12}{'limit':>8}{'':6}{'/ floor':>8}  peer")
    for row, *reports in zip(rows, *rounds, strict=True):
        ms, floor = (min(each["results"][0][field] for each in reports) for field in ("min_ms", "floor_ms"))
        limit = allowance * float(row["limit"])
        name = f"{row['scheme']} {row['op']} {row['case']}"
        line = f"{name:<46}{ms:>9.4g}{ms / yardstick:>12.4g}{limit:>8.4g}"
        line += f"{'miss' if ms > limit * yardstick else '':>6}{ms / floor:>8.2f}"
        if peer_ms := peers.get(row["peer"]):
            line += f"  {row['peer']}: {peer_ms:.3g} ms, {peer_ms / ms:.2g} times ours"
        print(line)


if __name__ == "__main__":
    main(*sys.argv[1:])
