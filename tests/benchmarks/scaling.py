#!/usr/bin/env python3
"""Measures how the CPU time and memory of run, replay, merge and report grow with the findings.

The folders are made of copies of a short campaign's selection failures, which fail at once. Each
copy has a signature of its own and shares an alias with many, and the known-failures file has an
entry for each. A ratio up to that of the sizes means that nothing grows faster than the findings.
"""

import argparse
import dataclasses
import itertools
import json
import os
import pathlib
import shutil
import subprocess
import tempfile

from reach import run

CAMPAIGN = ("--target", "aarch64:neon", "--gen", "mir", "--selector", "gisel", "-O0", "--jobs", 1)


@dataclasses.dataclass(frozen=True)
class Cost:
    """The time includes child processes, and the memory is that of the largest process."""
    cpu_seconds: float
    peak_mib: float


def cost_of(*command: object) -> Cost:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=log) as child:
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        said = log.read()
    # A finding that is skipped as damaged would cost next to nothing.
    if child.returncode not in (0, 1) or "skipped" in said:
        raise RuntimeError(f"{' '.join(words)} exited with {child.returncode}: {said[:2000]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def multiply(real: pathlib.Path, count: int, folder: pathlib.Path) -> None:
    """Hard links are safe, since iselfuzz replaces a file and never writes into it."""
    models = [path.parent for path in sorted(real.glob("findings/selection-failure-*/reduced.*"))]
    if not models:
        raise RuntimeError(f"{real} holds no reduced selection failure")
    shutil.copytree(real, folder, ignore=shutil.ignore_patterns("findings"))
    for number, model in zip(range(count), itertools.cycle(models)):
        record = json.loads((model / "finding.json").read_text(encoding="utf-8"))
        record["id"] += f"-{number}"
        record["aliases"].append(record["signature"])
        record["signature"] = record["signature"].replace(": ", f": copy {number} ", 1)
        copy = folder / "findings" / record["id"]
        shutil.copytree(model, copy, copy_function=os.link,
                        ignore=shutil.ignore_patterns("finding.json"))
        (copy / "finding.json").write_text(json.dumps(record), encoding="utf-8")


def measure(iselfuzz: pathlib.Path, real: pathlib.Path, count: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory(dir=real.parent) as scratch:
        folder, merged, known = (pathlib.Path(scratch, name) for name in ("in", "out", "known"))
        multiply(real, count, folder)
        run(iselfuzz, "known", folder, "-o", known)
        # The same findings in both, as when a shard has started from the campaign's folder.
        shutil.copytree(folder, merged, copy_function=os.link)
        return {
            "merge": cost_of(iselfuzz, "merge", folder, "--out", merged),
            "report": cost_of(iselfuzz, "report", folder, "--known", known),
            "replay": cost_of(iselfuzz, "replay", folder, "--known", known, "--jobs", 1),
            "run": cost_of(iselfuzz, "run", "--out", folder, "--known", known, *CAMPAIGN,
                           "--seed", 2, "--programs", 100),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iselfuzz", type=pathlib.Path, default="build/bin/iselfuzz")
    parser.add_argument("--sizes", type=int, nargs=2, default=(1500, 15000), metavar="FINDINGS")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        real = pathlib.Path(scratch, "real")
        run(options.iselfuzz, "run", "--out", real, *CAMPAIGN, "--seed", 1, "--programs", 100,
            statuses=(0, 1))
        small, large = (measure(options.iselfuzz, real, count) for count in options.sizes)
    few, many = options.sizes
    print(f"| command | CPU s, {few:,} findings | {many:,} | ratio "
          f"| peak MiB, {few:,} | {many:,} | ratio |")
    print("|---" * 7 + "|")
    for name, before in small.items():
        after = large[name]
        print(f"| `{name}` | {before.cpu_seconds:.1f} | {after.cpu_seconds:.1f} "
              f"| {after.cpu_seconds / before.cpu_seconds:.1f} | {before.peak_mib:.0f} "
              f"| {after.peak_mib:.0f} | {after.peak_mib / before.peak_mib:.1f} |")


if __name__ == "__main__":
    main()
