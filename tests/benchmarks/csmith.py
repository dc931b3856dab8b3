#!/usr/bin/env python3
"""Measures how many Csmith programs are judged, and lists their miscompiles.

A program is judged if its reference gives a checksum with no unspecified bit,
and the code of SelectionDAG is run against it or yields a finding.
"""

import argparse
import collections
import dataclasses
import itertools
import json
import pathlib
import subprocess
import sys
import tempfile
from typing import Any

TARGETS = ("x86_64:baseline", "aarch64:neon", "riscv64:gc",
           "x86_64:avx2", "aarch64:v8.6", "riscv64:zb")
LEVELS = ("-O2", "-O0", "-O3", "-O1")
# What a campaign allows a function without parameters.
MAX_STEPS = 2_000_000
WANTED_SHARE = 0.9


@dataclasses.dataclass
class Figures:
    programs: int = 0
    past_step_limit: int = 0
    judged: int = 0
    # Why the others were not, and how often.
    unjudged: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)
    # Such as "gisel pass", and how often.
    verdicts: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)
    # A command that shows each. Whether one is false takes an audit.
    miscompiles: list[str] = dataclasses.field(default_factory=list)

    def judged_share(self) -> float:
        return self.judged / max(self.programs - self.past_step_limit, 1)


def json_lines(*command: str) -> list[dict[str, Any]]:
    run = subprocess.run([*command, "--json"], capture_output=True, text=True)
    if run.returncode not in (0, 1, 3):
        raise RuntimeError(f"{' '.join(command)}: {run.stderr}")
    return [json.loads(line) for line in run.stdout.splitlines()]


def judge(iselfuzz: str, path: str, target: str, level: str, figures: Figures) -> None:
    figures.programs += 1
    case = [path, "--function=f", f"--target={target}"]
    [reference] = json_lines(iselfuzz, "interp", *case, "--args=", f"--max-steps={MAX_STEPS}")
    if reference["outcome"] == "inconclusive" and reference["steps"] >= MAX_STEPS:
        figures.past_step_limit += 1
        return
    if reference["outcome"] != "returned":
        figures.unjudged[reference["reason"]] += 1
        return

    command = [iselfuzz, "check", *case, level]
    results = {line["selector"]: line for line in json_lines(*command)}
    for selector, result in results.items():
        figures.verdicts[f"{selector} {result['verdict']}"] += 1
        if result["verdict"] == "miscompile":
            figures.miscompiles.append(" ".join([*command, f"--selector={selector}"]))
    dag = results["dag"]
    if not reference["result"].removeprefix("i32 ").lstrip("-").isdigit():
        figures.unjudged["the checksum has unspecified bits"] += 1
    elif dag["verdict"] in ("compiled", "inconclusive") and dag["executed"] == 0:
        figures.unjudged[dag["reason"]] += 1
    else:
        figures.judged += 1


def measure(iselfuzz: str, folder: pathlib.Path, count: int = 300, seed: int = 0) -> Figures:
    """Leaves the programs in `folder`, for the audit."""
    figures = Figures()
    settings = itertools.cycle(itertools.product(LEVELS, TARGETS))
    for index, (level, target) in zip(range(count), settings):
        [made] = json_lines(iselfuzz, "gen", "--gen=csmith", f"--target={target}",
                            f"--seed={seed + index}", f"--out={folder}")
        judge(iselfuzz, made["path"], target, level, figures)
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iselfuzz", default="build/bin/iselfuzz")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", help="where to keep the programs")
    options = parser.parse_args()
    folder = pathlib.Path(options.out or tempfile.mkdtemp(prefix="csmith-"))
    figures = measure(options.iselfuzz, folder, options.count, options.seed)
    print(json.dumps({**vars(figures), "judged_share": figures.judged_share()}, indent=2))
    return int(figures.judged_share() < WANTED_SHARE)


if __name__ == "__main__":
    sys.exit(main())
