#!/usr/bin/env python3
"""Prints, as Markdown, how many causes of miscompiles each build finds by each CPU minute.

Each gets a default campaign with one job. Releases name findings differently, so the last program
replays every folder, which names the miscompiles by their causes. Variants count as one.
"""

import argparse
import concurrent.futures
import contextlib
import json
import pathlib
from collections.abc import Iterator
from typing import Any

from budget import run_campaign
from reach import run


def miscompiles_in(out: pathlib.Path) -> Iterator[Any]:
    for path in out.glob("findings/miscompile-*/finding.json"):
        with contextlib.suppress(FileNotFoundError):  # It was just renamed or merged.
            yield json.loads(path.read_text(encoding="utf-8"))


def plain(name: str) -> str:
    return name.partition(" {")[0]


def seconds_to_causes(program: pathlib.Path, namer: pathlib.Path, out: pathlib.Path, seconds: int,
                      seed: int) -> list[float]:
    first_seen: dict[str, float] = {}

    def look(spent: float) -> bool:
        for found in miscompiles_in(out):
            first_seen.setdefault(found["signature"], spent)
        return False

    run_campaign([str(program), "run", "--out", str(out), "--seed", str(seed)], seconds, look, 2)
    look(seconds)
    run(namer, "replay", out, statuses=(0, 1, 3))
    causes: dict[str, float] = {}
    for found in miscompiles_in(out):
        if found["status"] == "fixed":
            continue
        cause = found["signature"]
        names = [cause, *map(plain, found["aliases"])]
        causes[cause] = min(causes.get(cause, seconds),
                            *(first_seen.get(name, seconds) for name in names))
    return list(causes.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=pathlib.Path, nargs="+", help="the newest last")
    parser.add_argument("--out", type=pathlib.Path, required=True, help="a new folder")
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.out.mkdir()
    minutes = range(1, options.minutes + 1)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        curves = [pool.submit(seconds_to_causes, program, options.programs[-1],
                              options.out / str(index), 60 * options.minutes, options.seed)
                  for index, program in enumerate(options.programs)]
    print("| program |", " | ".join(map(str, minutes)), "|\n|---|" + "--:|" * len(minutes))
    for program, curve in zip(options.programs, curves):
        counts = (sum(at <= 60 * minute for at in curve.result()) for minute in minutes)
        print(f"| {program} |", " | ".join(map(str, counts)), "|")


if __name__ == "__main__":
    main()
