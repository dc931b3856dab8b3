#!/usr/bin/env python3
"""Checks that each planted fault is blamed on the stage where it lies, and prints Markdown.

Build `iselfuzz` and `iselfuzz-planted` first. docs/reference/benchmarks.md has the method.
"""

import argparse
import itertools
import json
import os
import pathlib
import subprocess
import sys

from planted import fault_targets, planted_pass
from reach import run

WITNESSES = [pathlib.Path(__file__).parent / name for name in (
    "planted/witnesses.ll", "held-out/faults/witnesses.ll", "planted/witnesses.mir")]


def check(program: pathlib.Path, fault: str, *options: str) -> dict[str, str]:
    case = next((each for each in WITNESSES if f"@{fault}(" in each.read_text()), WITNESSES[-1])
    command = [str(program), "check", str(case), "--function", fault, "--json",
               "--selector", "gisel" if fault.startswith("gisel-") else "dag", *options]
    ran = subprocess.run(command, env={**os.environ, "ISELFUZZ_FAULT": fault},
                         stdout=subprocess.PIPE, check=False)
    return dict(json.loads(ran.stdout))


def blame(planted: pathlib.Path, fault: str, feature_sets: list[str]) -> dict[str, str]:
    """The first miscompile that the fault's witness has only with the fault."""
    for level, target in itertools.product(("-O2", "-O0"), feature_sets):
        seen = check(planted, fault, "--target", target, level)
        if seen["verdict"] == "miscompile" and check(
                planted.with_name("iselfuzz"), fault, "--target", target, level
        )["verdict"] != "miscompile":
            return seen
    return {}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", help="all by default")
    parser.add_argument("--planted", type=pathlib.Path, default="build/bin/iselfuzz-planted")
    parser.add_argument("--held-out", action="store_true",
                        help="count the faults of the second set that their witnesses show")
    options = parser.parse_args()
    targets = fault_targets(options.planted, options.held_out)
    sets = [line.split()[0] for line in run(options.planted, "targets").splitlines()]
    faults = options.faults or targets

    def witness(fault: str) -> dict[str, str]:
        own_sets = [each for each in sets if each.startswith(targets[fault] + ":")]
        return blame(options.planted, fault, own_sets)

    if options.held_out:
        shown = sum(bool(witness(fault)) for fault in faults)
        print(f"{shown} of {len(faults)} are shown by their witnesses.")
        sys.exit(shown != len(faults))

    print("| fault | blamed on | grounds |\n|---|---|---|")
    placed = 0
    for fault in faults:
        seen = witness(fault)
        placed += seen.get("pass") == planted_pass(fault)
        print(f"| {fault} | {seen.get('pass', 'nothing') if seen else 'not shown'} "
              f"| {seen.get('blamed_by', '')} |", flush=True)
    print(f"\n{placed} of {len(faults)} are blamed on the stage where they lie.")
    sys.exit(placed != len(faults))


if __name__ == "__main__":
    main()
