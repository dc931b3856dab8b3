#!/usr/bin/env python3
"""Checks that stock llc reads generated MIR and that its verifier accepts it.

Starting llc costs far more than a case does, so most cases are renamed and
joined into one file. The first few also go through llc exactly as they are.
"""

import argparse
import json
import math
import re
import subprocess
import sys

CASES_PER_FILE = 500

Record = dict[str, str]


def json_lines(*command: str) -> list[Record]:
    output = subprocess.run(command, check=True, capture_output=True, text=True)
    return [json.loads(line) for line in output.stdout.splitlines()]


def join_cases(cases: list[str]) -> str:
    header: list[str] = []
    module: list[str] = []
    functions: list[str] = []
    for index, case in enumerate(cases):
        case = re.sub(r"(@|^name: +)(f|g\d+)\b", rf"\1\2_{index}", case, flags=re.M)
        ir, function = case.split("--- |\n", 1)[1].split("...\n", 1)
        lines = ir.splitlines(keepends=True)
        header = [line for line in lines if line.startswith("  target ")]
        module += [line for line in lines if line not in header]
        functions.append(function)
    return "".join(["--- |\n", *header, *module, "...\n", *functions])


def accepts(llc: str, target: Record, text: str) -> bool:
    command = [llc, "-x", "mir", "-run-pass=none", "-verify-machineinstrs"]
    command += ["-mcpu=" + target["cpu"], "-mattr=" + target["features"]]
    command += ["-target-abi=" + target["abi"], "-o", "/dev/null"]
    run = subprocess.run(command, input=text, capture_output=True, text=True)
    if run.returncode != 0:
        start = max(run.stderr.find("*** Bad"), 0)
        print(run.stderr[start:][:800], file=sys.stderr)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iselfuzz", default="build/bin/iselfuzz")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--count", type=int, default=10000, help="per profile")
    parser.add_argument("--alone", type=int, default=50, help="per profile")
    options = parser.parse_args()

    profiles: dict[str, list[Record]] = {}
    for target in json_lines(options.iselfuzz, "targets", "--json"):
        if "gisel" in target.get("selectors", "gisel"):
            profiles.setdefault(target["name"], []).append(target)

    failed = False
    for name, targets in profiles.items():
        checked = refused = 0
        for seed, target in enumerate(targets):
            count = math.ceil(options.count / len(targets))
            command = [options.iselfuzz, "gen", "--gen=mir", "--json"]
            command += [f"--target={name}:{target['feature_set']}"]
            command += [f"--seed={seed}", f"--count={count}"]
            cases = [line["text"] for line in json_lines(*command)]
            files = cases[:math.ceil(options.alone / len(targets))]
            for first in range(0, len(cases), CASES_PER_FILE):
                files.append(join_cases(cases[first:][:CASES_PER_FILE]))
            checked += len(cases)
            refused += sum(not accepts(options.llc, target, text) for text in files)
        print(f"{name}: {checked} cases, {refused} files refused")
        failed |= refused > 0 or checked < options.count
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
