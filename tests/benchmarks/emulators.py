#!/usr/bin/env python3
"""Measures how quickly each emulated target's programs are judged, beside AArch64's.

Prints Markdown. docs/reference/benchmarks.md has the method.
"""

import argparse
import pathlib
import tempfile

from reach import cpu_used, run_json


def measure(iselfuzz: pathlib.Path, target: str, count: int) -> tuple[float, float]:
    """Returns the CPU milliseconds that a program takes, in all and in LLVM's passes."""
    with tempfile.TemporaryDirectory() as folder:
        command = ("run", "--target", target, "--selector", "dag", "--gen", "ir", "--unguided",
                   "--seed", 1, "--programs", count, "--jobs", 1, "--out", folder)
        # The first run builds the runners, and reduces the findings.
        run_json(iselfuzz, *command)
        before = cpu_used()
        summary = run_json(iselfuzz, *command)[-1]
        return 1000 * (cpu_used() - before) / count, 1000 * summary["codegen_seconds"] / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--iselfuzz", type=pathlib.Path, default="build/bin/iselfuzz")
    parser.add_argument("--programs", type=int, default=300)
    options = parser.parse_args()

    print("| target | ms for a program | in LLVM's passes | of AArch64's rate |\n|---|--:|--:|--:|")
    yardstick = 0.0
    for target in ["aarch64:neon", *options.targets]:
        whole, passes = measure(options.iselfuzz, target, options.programs)
        yardstick = yardstick or whole
        print(f"| `{target}` | {whole:.1f} | {passes:.1f} | {yardstick / whole:.0%} |", flush=True)


if __name__ == "__main__":
    main()
