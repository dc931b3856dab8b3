#!/usr/bin/env python3
"""Runs a campaign on each backend of the linked LLVM, from a triple alone, and prints Markdown.

It fails if a campaign neither compiles a program nor is refused with a reason.
"""

import argparse
import collections
import json
import pathlib
import subprocess
import sys
import tempfile

# One for each backend, and for R600, which shares AMDGPU's name alone.
TRIPLES = ("aarch64-apple-darwin", "amdgcn", "r600", "thumbv7m-none-eabi", "avr", "bpfel",
           "hexagon", "lanai", "loongarch64", "m68k", "mipsel", "msp430", "nvptx64", "ppc32",
           "riscv32be", "sparc", "spirv64", "s390x", "ve", "wasm32", "i686-pc-windows-msvc",
           "xcore", "xtensa")
VERDICTS = ("miscompile", "crash", "hang", "verifier", "selection-failure")
BAD_INPUT = 2


def measure(iselfuzz: str, triple: str, seconds: float, folder: pathlib.Path) -> tuple[str, bool]:
    """Returns the triple's row, and whether its campaign ended as it should."""
    run = subprocess.run([iselfuzz, "run", f"-mtriple={triple}", f"--time={seconds}", "--jobs=1",
                          "--seed=1", f"--out={folder / triple}", "--json"],
                         capture_output=True, text=True)
    if not run.stdout:
        reason = run.stderr.strip().rpartition("error: ")[2]
        refused = run.returncode == BAD_INPUT and "error: " in run.stderr
        return f"| `{triple}` | {'refused' if refused else 'FAILED'}: {reason} |", refused
    summary = json.loads(run.stdout.splitlines()[-1])
    counts = collections.Counter(found["verdict"] for found in summary["findings"])
    cells = [f"`{triple}`", f"{summary['cpu_seconds']:.0f}", summary["programs"],
             *(summary["compiled"][selector] for selector in ("dag", "gisel")),
             *(counts[verdict] for verdict in VERDICTS)]
    return f"| {' | '.join(map(str, cells))} |", any(summary["compiled"].values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("triples", nargs="*", default=TRIPLES)
    parser.add_argument("--iselfuzz", default="build/bin/iselfuzz")
    parser.add_argument("--seconds", type=float, default=30, help="of each campaign")
    parser.add_argument("--out", help="where to keep the findings")
    options = parser.parse_args()
    folder = pathlib.Path(options.out or tempfile.mkdtemp(prefix="backends-"))
    heads = ("triple", "CPU seconds", "programs", "`dag` compiled", "`gisel` compiled", *VERDICTS)
    print(f"| {' | '.join(heads)} |\n|---|{'--:|' * (len(heads) - 1)}", flush=True)
    all_good = True
    for triple in options.triples:
        row, good = measure(options.iselfuzz, triple, options.seconds, folder)
        print(row, flush=True)
        all_good &= good
    return int(not all_good)


if __name__ == "__main__":
    sys.exit(main())
