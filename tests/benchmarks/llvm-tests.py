#!/usr/bin/env python3
"""Measures how much of LLVM's own tests `iselfuzz check` runs and compares.

The index is a table with the columns file and options. A file's first folder names its backend,
as in llvm/test/CodeGen. Prints Markdown.
"""

import argparse
import collections
import concurrent.futures
import csv
import json
import os
import pathlib
import shlex
import statistics
import subprocess
import sys


def share_compared(iselfuzz: str, case: pathlib.Path, options: str) -> float:
    command = [iselfuzz, "check", str(case), *shlex.split(options),
               "--selector=dag", "--jobs=1", "--json"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    results = [json.loads(line) for line in output.splitlines()]
    for result in results:
        if result["verdict"] not in ("pass", "compiled", "inconclusive"):
            print(f"{case}: @{result['function']}: {result['verdict']}", file=sys.stderr)
    compared = [result for result in results
                if result["verdict"] in ("pass", "miscompile") and result["executed"]]
    return len(compared) / max(len(results), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=pathlib.Path)
    parser.add_argument("--iselfuzz", default="build/bin/iselfuzz")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    with options.index.open(encoding="utf-8-sig") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))

    def measure(row: dict[str, str]) -> float:
        return share_compared(options.iselfuzz, options.index.parent / row["file"], row["options"])

    shares: dict[str, list[float]] = collections.defaultdict(list)
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for row, share in zip(rows, pool.map(measure, rows)):
            shares[row["file"].split("/")[0]].append(share)

    print("| backend | files | run and compared |\n|---|--:|--:|")
    for backend, each in sorted(shares.items()):
        print(f"| {backend} | {len(each)} | {statistics.mean(each):.0%} |")


if __name__ == "__main__":
    main()
