#!/usr/bin/env python3
"""Measures how soon a campaign finds each planted fault, and prints Markdown.

Build `iselfuzz` and `iselfuzz-planted` first. docs/reference/benchmarks.md has the method.
"""

import argparse
import concurrent.futures
import json
import os
import pathlib
import re
import shutil
import signal
import subprocess
import tempfile
import time

from reach import run


def replays_as(outcome: str, iselfuzz: object, finding: pathlib.Path, *options: str) -> bool:
    """Replaying changes a finding, so it gets a copy."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = pathlib.Path(scratch, finding.name)
        copy.mkdir()
        for pattern in ("finding.json", "original.*", "reduced.*"):
            for path in finding.glob(pattern):
                shutil.copy(path, copy)
        lines = run(iselfuzz, "replay", copy, "--jobs", 1, "--json", *options, statuses=(0, 1, 3))
        return any(json.loads(line).get("outcome") == outcome for line in lines.splitlines())


def blamed_pass(finding: pathlib.Path) -> str:
    named = re.search(r"^pass: +(.*)", (finding / "summary.txt").read_text(), re.MULTILINE)
    return named[1] if named else "none"


def planted_pass(fault: str) -> str:
    return "legalize-dag" if fault.startswith("dag-") else "legalizer"


def hunt(planted: pathlib.Path, fault: str, target: str, seconds: int,
         seed: int) -> tuple[float, str] | None:
    """The CPU seconds until a default campaign has stored the fault, and the pass it blames."""
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile() as output:
        command = [str(planted), "run", "--target", target, "--time", str(seconds), "--jobs", "1",
                   "--seed", str(seed), "--out", out, "--json"]
        seen: set[pathlib.Path] = set()
        blamed = ""
        ended = False
        with subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL,
                              env={**os.environ, "ISELFUZZ_FAULT": fault}) as campaign:
            while not blamed and not ended:
                time.sleep(0.2)
                ended = campaign.poll() is not None
                new = set(pathlib.Path(out).glob("findings/miscompile-*/summary.txt")) - seen
                seen |= new
                for each in new:
                    if replays_as("fixed", planted.with_name("iselfuzz"), each.parent):
                        blamed = blamed_pass(each.parent)
            campaign.send_signal(signal.SIGINT)
        output.seek(0)
        spent = float(json.loads(output.readlines()[-1])["cpu_seconds"])
        return (spent, blamed) if blamed else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", help="all by default")
    parser.add_argument("--planted", type=pathlib.Path, default="build/bin/iselfuzz-planted")
    parser.add_argument("--seconds", type=int, default=60, help="for each fault")
    parser.add_argument("--jobs", type=int, default=2, help="faults at a time")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    targets = dict(line.split() for line in run(options.planted, "faults").splitlines())
    if unknown := set(options.faults) - targets.keys():
        parser.error(f"no such fault: {', '.join(sorted(unknown))}")

    print("| fault | target | CPU seconds | blamed on |\n|---|---|---|---|")
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        hunts = {fault: pool.submit(hunt, options.planted, fault, targets[fault], options.seconds,
                                    options.seed) for fault in options.faults or targets}
        found = placed = 0
        for fault, each in hunts.items():
            result = each.result()
            spent, blamed = (str(round(result[0])), result[1]) if result else ("missed", "")
            found += result is not None
            placed += blamed == planted_pass(fault)
            print(f"| {fault} | {targets[fault]} | {spent} | {blamed} |", flush=True)
    print(f"\nFound {found} of {len(hunts)}, and blamed {placed} on the stage where they lie.")


if __name__ == "__main__":
    main()
