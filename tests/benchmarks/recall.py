#!/usr/bin/env python3
"""Measures how soon campaigns rediscover known bugs, and prints Markdown.

docs/reference/benchmarks.md has the method. A campaign that is in --out already is not run again.
"""

import argparse
import collections
import concurrent.futures
import csv
import dataclasses
import functools
import json
import pathlib
import re
import signal
import subprocess
import time

from planted import replays_as

# From the name of a case to a regular expression for the signatures that count as its bug.
SIGNATURES = pathlib.Path(__file__).with_suffix(".tsv")


@dataclasses.dataclass(frozen=True)
class Bug:
    name: str
    signature: str
    # The versions of LLVM that do not have it.
    fine: tuple[str, ...]


def rows(table: pathlib.Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


@functools.cache
def fails_with(iselfuzz: str, finding: pathlib.Path, version: str) -> bool:
    return replays_as("failing", iselfuzz, finding, "--llc", "llc-" + version)


def first_seen(iselfuzz: str, campaign: pathlib.Path, bug: Bug) -> int | None:
    """In seconds since 1970. Only a reduced finding has its final signature."""
    times = []
    for record in campaign.glob("findings/*/finding.json"):
        if record.parent.name.startswith("."):
            continue
        try:
            finding = json.loads(record.read_text(encoding="utf-8"))
        except FileNotFoundError:  # Another finding has just taken it over.
            continue
        # Another bug may have the same signature, but seldom in the same versions.
        if re.fullmatch(bug.signature, finding["signature"]) and not any(
                fails_with(iselfuzz, record.parent, version) for version in bug.fine):
            times += [each["first_time"] for each in finding["sightings"].values()]
    return min(times, default=None)


def hunt(command: list[str], campaign: pathlib.Path, bugs: list[Bug]) -> list[float | None]:
    """The CPU seconds until each was first seen. The campaign ends once all have been."""
    if not campaign.exists():
        with subprocess.Popen([*command, "--out", str(campaign)], stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as running:
            while running.poll() is None:
                time.sleep(10)
                if all(first_seen(command[0], campaign, bug) for bug in bugs):
                    running.send_signal(signal.SIGINT)
                    running.wait()
    [record] = [json.loads(path.read_bytes()) for path in campaign.glob("runs/*.json")]
    load = record["cpu_seconds"] / record["seconds"]
    return [seen and (seen - record["start_time"] + 1) * load
            for seen in (first_seen(command[0], campaign, bug) for bug in bugs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("indexes", type=pathlib.Path, nargs="+")
    parser.add_argument("--linked", action="append", default=[], metavar="VERSION=ISELFUZZ",
                        help="a build for that LLVM; other versions are tested through --llc")
    parser.add_argument("--out", type=pathlib.Path, required=True)
    parser.add_argument("--seconds", type=int, default=600, help="for each version and target")
    parser.add_argument("--jobs", type=int, default=2, help="campaigns at a time")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    builds = {"22": "build/bin/iselfuzz", **dict(each.split("=", 1) for each in options.linked)}
    labels = {row["file"]: row for row in rows(SIGNATURES)}

    bugs = collections.defaultdict(list)
    for index in options.indexes:
        for row in rows(index):
            label = labels[row["file"]]
            bugs[max(row["fails"].split(",")), label["target"]].append(
                Bug(row["file"].removesuffix(".ll"), label["signature"],
                    tuple(re.findall(r"\d+", row["fine"]))))

    def measure(key: tuple[str, str]) -> list[float | None]:
        version, target = key
        command = [builds.get(version, builds["22"]), "run", "--target", target, "--jobs", "1",
                   "--time", str(options.seconds), "--seed", str(options.seed)]
        if version not in builds:
            command += ["--llc", "llc-" + version]
        return hunt(command, options.out / f"{version}-{target}", bugs[key])

    print("| LLVM | target | bug | CPU seconds |\n|---|---|---|--:|")
    found = 0
    keys = sorted(bugs, reverse=True)
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for key, times in zip(keys, pool.map(measure, keys)):
            for bug, spent in zip(bugs[key], times):
                found += spent is not None
                print(f"| {' | '.join(key)} | {bug.name} | "
                      f"{'missed' if spent is None else round(spent)} |", flush=True)
    print(f"\nFound {found} of {sum(map(len, bugs.values()))}.")


if __name__ == "__main__":
    main()
