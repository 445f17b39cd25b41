"""Usage: limits.py NTL_PROGRAM [PEERS_JSON]. Times each row of limits.tsv on one core, and prints a table."""

import csv
import json
import subprocess
import sys
from pathlib import Path

# The limits are set for AVX-512.
NARROWER_ALLOWANCE = 1.5


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main(ntl: str, peers_file: str | None = None) -> None:
    rows = list(csv.DictReader(Path(__file__).with_suffix(".tsv").read_text().splitlines(), delimiter="\t"))
    before = float(output_of(ntl))
    bench = ("latcrypt", "bench", "--backend", "cpu", "--threads", "1", "--json")
    reports = [
        json.loads(output_of(*bench, row["scheme"], "--op", row["op"], "--case", row["case"])) for row in rows
    ]
    yardstick = min(before, float(output_of(ntl)))
    peers = {"NTL product": yardstick} | (json.loads(Path(peers_file).read_text()) if peers_file else {})

    machine = reports[0]["machine"]
    allowance = 1 if machine["instruction_set"] == "AVX-512" else NARROWER_ALLOWANCE
    print(f"{machine['cpu']}, {machine['instruction_set']}, one thread; a yardstick is {yardstick:.3f} ms\n")
    print(f"{'':<46}{'ms':>9}{'yardsticks':>12}{'limit':>8}{'':6}{'/ floor':>8}  peer")
    for row, report in zip(rows, reports, strict=True):
        result = report["results"][0]
        ms, limit = result["min_ms"], allowance * float(row["limit"])
        name = f"{row['scheme']} {row['op']} {row['case']}"
        line = f"{name:<46}{ms:>9.4g}{ms / yardstick:>12.4g}{limit:>8.4g}"
        line += f"{'miss' if ms > limit * yardstick else '':>6}{ms / result['floor_ms']:>8.2f}"
        if peer_ms := peers.get(row["peer"]):
            line += f"  {row['peer']}: {peer_ms:.3g} ms, {peer_ms / ms:.2g} times ours"
        print(line)


if __name__ == "__main__":
    main(*sys.argv[1:])
