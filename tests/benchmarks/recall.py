#!/usr/bin/env python3
"""Measures how soon campaigns rediscover known bugs, and prints Markdown.

docs/reference/benchmarks.md has the method. A campaign that is in --out already is not run again.
An index may give each bug's `target`, `signature` and `holds`; otherwise recall.tsv has them.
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

from budget import run_campaign
from planted import replays_as

# From the name of a case to a regular expression for the signatures that count as its bug.
SIGNATURES = pathlib.Path(__file__).with_suffix(".tsv")


@dataclasses.dataclass(frozen=True)
class Bug:
    name: str
    signature: str
    # A regular expression that the reduced case must hold, where a signature covers several bugs.
    holds: str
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
            if not re.fullmatch(bug.signature, finding["signature"]):
                continue
            reduced = "".join(path.read_text(encoding="utf-8", errors="replace")
                              for path in record.parent.glob("reduced.*"))
        except FileNotFoundError:  # Another finding has just taken it over.
            continue
        # Another bug may have the same signature, but seldom in the same versions.
        if re.search(bug.holds, reduced, re.DOTALL) and not any(
                fails_with(iselfuzz, record.parent, version) for version in bug.fine):
            times += [each["first_time"] for each in finding["sightings"].values()]
    return min(times, default=None)


def hunt(command: list[str], seconds: int, campaign: pathlib.Path,
         bugs: list[Bug]) -> list[float | None]:
    """The CPU seconds until each was first seen. The campaign ends once all have been."""
    if not campaign.exists():
        run_campaign([*command, "--out", str(campaign)], seconds,
                     lambda _: all(first_seen(command[0], campaign, bug) for bug in bugs), 5)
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
    parser.add_argument("--seconds", type=int, default=600,
                        help="of CPU time for each version and target")
    parser.add_argument("--count", action="store_true", help="name no bug, as for a held-out set")
    parser.add_argument("--jobs", type=int, default=2, help="campaigns at a time")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    builds = {"22": "build/bin/iselfuzz", **dict(each.split("=", 1) for each in options.linked)}
    labels = {row["file"]: row for row in rows(SIGNATURES)}

    bugs = collections.defaultdict(list)
    for index in options.indexes:
        for row in rows(index):
            label = row if "signature" in row else labels[row["file"]]
            # The newest version that has the bug, but a linked one if there is any.
            version = max(row["fails"].split(","), key=lambda each: (each in builds, each))
            # A default campaign leaves out FastISel, which so needs one of its own.
            aim = label["target"].partition(":")[0] + (
                " --selector fast" if row["selector"] == "fast" else "")
            bugs[version, aim].append(
                Bug(row["file"].removesuffix(".ll"), label["signature"], label.get("holds", ""),
                    tuple(re.findall(r"\d+", row["fine"]))))

    def measure(key: tuple[str, str]) -> list[float | None]:
        version, aim = key
        command = [builds.get(version, builds["22"]), "run", "--target", *aim.split(),
                   "--seed", str(options.seed)]
        if version not in builds:
            command += ["--llc", "llc-" + version]
        campaign = options.out / f"{version}-{aim.replace(' --selector ', '-')}"
        return hunt(command, options.seconds, campaign, bugs[key])

    table = ["| LLVM | target | bug | CPU seconds |", "|---|---|---|--:|"]
    found = 0
    keys = sorted(bugs, reverse=True)
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for key, times in zip(keys, pool.map(measure, keys)):
            for bug, spent in zip(bugs[key], times):
                in_time = spent is not None and spent <= options.seconds
                found += in_time
                table.append(f"| {' | '.join(key)} | {bug.name} | "
                             f"{round(spent or 0) if in_time else 'missed'} |")
    if not options.count:
        print(*table, "", sep="\n")
    print(f"Found {found} of {sum(map(len, bugs.values()))}.")


if __name__ == "__main__":
    main()
