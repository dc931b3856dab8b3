#!/usr/bin/env python3
"""Compares how much of the selectors each fuzzer reaches in equal CPU time.

Build `iselfuzz` and `fuzzmutate-benchmark` first. docs/reference/benchmarks.md has the method.
"""

import argparse
import dataclasses
import json
import math
import pathlib
import random
import resource
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from typing import Any

TARGETS = ("x86_64", "aarch64", "riscv64")
OURS = ("guided", "unguided")
RIVALS = ("llvm-stress", "csmith", "fuzzmutate")
# As often as a campaign draws them.
LEVELS = (0, 0, 1, 2, 2, 2, 2, 3, 3)
LLVM_TOOLS = pathlib.Path("/usr/lib/llvm-22/bin")


@dataclasses.dataclass(frozen=True)
class Reach:
    blocks: int
    opcodes: int
    programs: int
    cpu_seconds: float


# Writes programs for some seeds into a folder.
Writer = Callable[[pathlib.Path, range], None]


def cpu_used() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: object, statuses: Sequence[int] = (0,)) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode not in statuses:
        raise RuntimeError(f"{' '.join(words)} exited with {done.returncode}: {done.stderr}")
    return done.stdout


def run_json(*command: object) -> list[Any]:
    return [json.loads(line) for line in run(*command, "--json", statuses=(0, 1)).splitlines()]


def campaign(iselfuzz: pathlib.Path, target: str, seconds: float, seed: int,
             guided: bool) -> Reach:
    """The whole campaign is charged: running, comparing and reducing too."""
    with tempfile.TemporaryDirectory() as folder:
        summary = run_json(iselfuzz, "run", "--target", target, "--time", seconds, "--jobs", 1,
                           "--seed", seed, "--out", folder, *([] if guided else ["--unguided"]))[-1]
    reached = summary["coverage"]
    return Reach(reached["blocks"], reached["opcodes"], summary["programs"], summary["cpu_seconds"])


def rival_writer(name: str, iselfuzz: pathlib.Path, target: str) -> Writer:
    def stress(folder: pathlib.Path, seeds: range) -> None:
        for seed in seeds:
            run(LLVM_TOOLS / "llvm-stress", f"-seed={seed}", f"-size={(50, 100, 200)[seed % 3]}",
                "-o", folder / f"{seed}.ll")

    def csmith(folder: pathlib.Path, seeds: range) -> None:
        run(iselfuzz, "gen", "--gen", "csmith", "--target", target, "--seed", seeds.start,
            "--count", len(seeds), "--out", folder)

    def fuzzmutate(folder: pathlib.Path, seeds: range) -> None:
        run(iselfuzz.with_name("fuzzmutate-benchmark"), folder, seeds.start, len(seeds))

    return {"llvm-stress": stress, "csmith": csmith, "fuzzmutate": fuzzmutate}[name]


def feature_sets(iselfuzz: pathlib.Path, target: str) -> list[str]:
    return [line["feature_set"] for line in run_json(iselfuzz, "targets")
            if line["name"] == target]


def rival(write: Writer, iselfuzz: pathlib.Path, target: str, seconds: float, seed: int) -> Reach:
    """Adds programs until making them and compiling them once takes `seconds`."""
    sets = feature_sets(iselfuzz, target)
    draw = random.Random(seed)
    count, more, making, first_spent = 0, 4, 0.0, 0.0
    with tempfile.TemporaryDirectory() as cases, tempfile.TemporaryDirectory() as fresh:
        while True:
            before = cpu_used()
            first = seed * 1_000_000 + count
            write(pathlib.Path(fresh), range(first, first + more))
            making += cpu_used() - before
            count += more
            for path in sorted(pathlib.Path(fresh).iterdir()):
                name = f"{path.stem}.{draw.choice(sets)}.O{draw.choice(LEVELS)}.ll"
                path.rename(pathlib.Path(cases, name))
            found = run_json(iselfuzz, "cover", cases, "--target", target, "--jobs", 1)[-1]
            spent = making + found["cpu_seconds"]
            if spent >= seconds:
                return Reach(found["blocks"], found["opcodes"], found["files"], spent)
            # Starting up is paid once, so only a long survey tells a program's cost.
            first_spent = first_spent or spent
            if spent < min(4 * first_spent, seconds / 2):
                more = 3 * count
            else:
                more = math.ceil(count * (1.1 * seconds / spent - 1))


def measure(iselfuzz: pathlib.Path, seconds: float, targets: Sequence[str] = TARGETS,
            contenders: Sequence[str] = OURS + RIVALS,
            seed: int = 1) -> dict[str, dict[str, Reach]]:
    """By target, then by contender."""
    def contest(target: str) -> dict[str, Reach]:
        rivals = {name: rival(rival_writer(name, iselfuzz, target), iselfuzz, target, seconds, seed)
                  for name in contenders if name in RIVALS}
        # A rival cannot be stopped on the second, so the best one sets our time.
        best = max(rivals.values(), key=lambda each: each.opcodes, default=None)
        allowed = best.cpu_seconds if best else seconds
        return {name: campaign(iselfuzz, target, allowed, seed, guided=name == "guided")
                for name in contenders if name in OURS} | rivals

    return {target: contest(target) for target in targets}


def table(figures: dict[str, dict[str, Reach]]) -> str:
    """In Markdown, with each row as a multiple of the best rival on its target."""
    lines = ["| target | fuzzer | CPU seconds | programs | blocks | opcodes |", "|---" * 6 + "|"]
    for target, row in figures.items():
        for name, reach in row.items():
            cells = [target, name, f"{reach.cpu_seconds:.0f}", f"{reach.programs:,}"]
            for field in ("blocks", "opcodes"):
                own = getattr(reach, field)
                best = max((getattr(row[each], field) for each in RIVALS if each in row), default=0)
                cells.append(f"{own:,}" + (f" ({own / best:.2f}x)" if best else ""))
            lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iselfuzz", type=pathlib.Path, default="build/bin/iselfuzz")
    parser.add_argument("--seconds", type=float, default=60, help="for each contender and target")
    parser.add_argument("--targets", nargs="+", default=TARGETS)
    parser.add_argument("--contenders", nargs="+", choices=OURS + RIVALS, default=OURS + RIVALS)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(table(measure(options.iselfuzz, options.seconds, options.targets, options.contenders,
                        options.seed)))


if __name__ == "__main__":
    main()
