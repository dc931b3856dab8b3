#!/usr/bin/env python3
"""Checks that `iselfuzz check` finds known bugs without being told the input.

The index is a table with the columns file, verdict, triple, cpu, attrs, opt,
selector, fails and fine. The last two list LLVM versions, and "-" is empty.
The function under test is @f. A file's other functions are its callees.
"""

import argparse
import csv
import json
import pathlib
import subprocess
import sys


def verdicts(iselfuzz: str, case: pathlib.Path, row: dict[str, str], llc: list[str]) -> set[str]:
    command = [iselfuzz, "check", str(case), "--function=f", "--json", "-" + row["opt"], *llc]
    for flag, column in [("-mtriple", "triple"), ("-mcpu", "cpu"), ("-mattr", "attrs"),
                         ("--selector", "selector")]:
        if row[column] != "-":
            command.append(f"{flag}={row[column]}")
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    return {json.loads(line)["verdict"] for line in output.splitlines()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=pathlib.Path)
    parser.add_argument("--iselfuzz", default="build/bin/iselfuzz")
    parser.add_argument("--linked", default="22", help="the version that iselfuzz is linked with")
    options = parser.parse_args()

    right = total = 0
    with options.index.open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in rows:
        # Only code that ran shows that a miscompile is gone.
        fine = ["pass"] if row["verdict"] == "miscompile" else ["pass", "compiled"]
        for column, wanted in [("fails", [row["verdict"]]), ("fine", fine)]:
            for version in filter(str.isdigit, row[column].split(",")):
                llc = [] if version == options.linked else ["--llc", "llc-" + version]
                seen = verdicts(options.iselfuzz, options.index.parent / row["file"], row, llc)
                total += 1
                if seen and seen <= set(wanted):
                    right += 1
                else:
                    print(f"{row['file']} on LLVM {version}: {sorted(seen)}, not {wanted}")
    print(f"{right} of {total} verdicts are right")
    return int(right != total)


if __name__ == "__main__":
    sys.exit(main())
