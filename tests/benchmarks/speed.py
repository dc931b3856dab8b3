#!/usr/bin/env python3
"""Measures a campaign's speed, how it scales, and its memory over time.

docs/reference/benchmarks.md has the method.
"""

import argparse
import dataclasses
import json
import pathlib
import subprocess
import tempfile
import time
from typing import Any

from reach import LLVM_TOOLS, cpu_used, run, run_json

TRIPLE = "aarch64-unknown-linux-gnu"
# Caps each process of the rival pipeline, as a worker is capped.
CAPPED = ("prlimit", "--as=4000000000", "--cpu=1")
START = ".globl _start\n_start: mov x0, #0\nmov x8, #93\nsvc #0\n"


@dataclasses.dataclass(frozen=True)
class Speed:
    """Rates are in programs per CPU second."""
    first_rate: float
    steady_rate: float
    codegen_share: float
    process_rate: float
    two_job_speedup: float


@dataclasses.dataclass(frozen=True)
class Memory:
    """In MiB. The totals are the largest in minute 3 and in the last minute."""
    largest_worker: float
    early_total: float
    late_total: float


def process_per_program(iselfuzz: pathlib.Path, programs: list[pathlib.Path],
                        scratch: pathlib.Path) -> float:
    """Two llc runs, one link and one start of the emulator, which calls nothing."""
    sets = {row["feature_set"]: row["features"] for row in run_json(iselfuzz, "targets")
            if row["triple"] == TRIPLE}
    start, code, image = scratch / "start.o", scratch / "code.o", scratch / "image"
    (scratch / "start.s").write_text(START, encoding="utf-8")
    run(LLVM_TOOLS / "llvm-mc", "-triple", TRIPLE, "-filetype=obj", scratch / "start.s",
        "-o", start)
    before = cpu_used()
    for program in programs:
        *feature_set, level = program.stem.split(".")[1:]
        llc = (*CAPPED, LLVM_TOOLS / "llc", "-mtriple", TRIPLE, "-filetype=obj", "-" + level,
               "-mattr=" + sets[".".join(feature_set)], program, "-o", code)
        for command in [(*llc, "-global-isel", "-global-isel-abort=2"),
                        (*llc, "-global-isel=0", "-fast-isel=0"),
                        (LLVM_TOOLS / "ld.lld", "--unresolved-symbols=ignore-all", start, code,
                         "-o", image),
                        ("qemu-aarch64", image)]:
            subprocess.run([str(word) for word in command], capture_output=True, check=False)
    return len(programs) / (cpu_used() - before)


def measure_speed(iselfuzz: pathlib.Path, count: int, sample: int = 100) -> Speed:
    with tempfile.TemporaryDirectory() as folder:
        scratch = pathlib.Path(folder)

        def campaign(jobs: int, *more: object) -> Any:
            return run_json(iselfuzz, "run", "--target", "aarch64", "--gen", "ir", "--seed", 1,
                            "--programs", count, "--jobs", jobs, "--out", scratch / "out",
                            *more)[-1]

        # The later runs judge the same programs, whose findings are reduced by then.
        first = campaign(2, "--save-programs", scratch / "programs")
        one, two = campaign(1), campaign(2)
        programs = sorted((scratch / "programs").rglob("*.ll"))
        return Speed(first["programs"] / first["cpu_seconds"],
                     one["programs"] / one["cpu_seconds"],
                     one["codegen_seconds"] / one["cpu_seconds"],
                     process_per_program(iselfuzz, programs[::max(1, count // sample)], scratch),
                     one["seconds"] / two["seconds"])


def resident_mib(pid: int) -> float:
    try:
        return int(pathlib.Path(f"/proc/{pid}/statm").read_text().split()[1]) / 256
    except OSError:
        return 0


def children(pid: int) -> list[int]:
    try:
        return [int(child) for path in pathlib.Path(f"/proc/{pid}/task").glob("*/children")
                for child in path.read_text().split()]
    except OSError:
        return []


def measure_memory(iselfuzz: pathlib.Path, minutes: int, out: pathlib.Path) -> Memory:
    """Runs a default campaign into `out`, and looks at its processes each second."""
    largest = 0.0
    totals = [0.0] * minutes
    begun = time.monotonic()
    with subprocess.Popen([iselfuzz, "run", "--jobs", "2", "--time", str(60 * minutes),
                           "--out", out], stdout=subprocess.DEVNULL) as campaign:
        while campaign.poll() is None:
            sizes = [resident_mib(child) for child in children(campaign.pid)]
            largest = max([largest, *sizes])
            minute = min(int(time.monotonic() - begun) // 60, minutes - 1)
            totals[minute] = max(totals[minute], resident_mib(campaign.pid) + sum(sizes))
            time.sleep(1)
    if campaign.returncode not in (0, 1):
        raise RuntimeError(f"the campaign exited with {campaign.returncode}")
    return Memory(largest, totals[min(2, minutes - 1)], totals[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iselfuzz", type=pathlib.Path, default="build/bin/iselfuzz")
    parser.add_argument("--programs", type=int, default=5000)
    options = parser.parse_args()
    print(json.dumps(dataclasses.asdict(measure_speed(options.iselfuzz, options.programs))))


if __name__ == "__main__":
    main()
