#!/usr/bin/env python3
"""Measures how soon a campaign finds each planted fault, and prints Markdown.

Build `iselfuzz` and `iselfuzz-planted` first. docs/reference/benchmarks.md has the method.
"""

import argparse
import concurrent.futures
import contextlib
import json
import pathlib
import re
import shutil
import tempfile

from budget import run_campaign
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


def fault_targets(planted: pathlib.Path, held_out: bool) -> dict[str, str]:
    listed = run(planted, "held-out-faults" if held_out else "faults")
    return dict(line.split() for line in listed.splitlines())


def hunt(planted: pathlib.Path, fault: str, target: str, seconds: int,
         seed: int) -> tuple[float, str] | None:
    """The CPU seconds until a default campaign has stored the fault, and the pass it blames."""
    with tempfile.TemporaryDirectory() as scratch:
        out = pathlib.Path(scratch)
        seen: set[pathlib.Path] = set()
        blamed: list[str] = []

        def found() -> bool:
            for each in set(out.glob("findings/miscompile-*/summary.txt")) - seen:
                seen.add(each)
                with contextlib.suppress(FileNotFoundError):  # Another finding took it over.
                    if replays_as("fixed", planted.with_name("iselfuzz"), each.parent):
                        blamed.append(blamed_pass(each.parent))
            return bool(blamed)

        command = [str(planted), "run", "--target", target, "--seed", str(seed), "--out", scratch]
        run_campaign(command, seconds, lambda _: found(), 0.5, {"ISELFUZZ_FAULT": fault})
        [record] = [json.loads(path.read_bytes()) for path in out.glob("runs/*.json")]
        return (record["cpu_seconds"], blamed[0]) if blamed or found() else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", help="all by default")
    parser.add_argument("--planted", type=pathlib.Path, default="build/bin/iselfuzz-planted")
    parser.add_argument("--held-out", action="store_true", help="the second set, as a count alone")
    parser.add_argument("--reveal", action="store_true", help="name the held-out faults too")
    parser.add_argument("--seconds", type=int, default=60, help="of CPU time for each fault")
    parser.add_argument("--jobs", type=int, default=2, help="faults at a time")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    targets = fault_targets(options.planted, options.held_out)
    if unknown := set(options.faults) - targets.keys():
        parser.error(f"no such fault: {', '.join(sorted(unknown))}")

    table = ["| fault | target | CPU seconds | blamed on |", "|---|---|---|---|"]
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        hunts = {fault: pool.submit(hunt, options.planted, fault, targets[fault], options.seconds,
                                    options.seed) for fault in options.faults or targets}
        found = placed = 0
        for fault, each in hunts.items():
            result = each.result()
            spent, blamed = (str(round(result[0])), result[1]) if result else ("missed", "")
            found += result is not None
            placed += blamed == planted_pass(fault)
            table.append(f"| {fault} | {targets[fault]} | {spent} | {blamed} |")
    if options.reveal or not options.held_out:
        print(*table, "", sep="\n")
    print(f"Found {found} of {len(hunts)}" + (
        "." if options.held_out else f", and blamed {placed} on the stage where they lie."))


if __name__ == "__main__":
    main()
