#!/usr/bin/env python3
"""Makes triage/evidence/upstream.txt from the rows of docs/reference/bugs.md that have a link.

Each case is reduced as a campaign would reduce it, and its signature is stored with the link.
Run this after a change to the page or to signatures, with a build on the page's LLVM.
"""

import argparse
import json
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/reference/bugs.md"
LIST = ROOT / "triage/evidence/upstream.txt"
CASES = ROOT / "corpus/found"
HEAD = """\
# The signatures of the bugs in docs/reference/bugs.md that have a report upstream.
# scripts/upstream-links.py writes this file.
format: 1
"""


def links_on_page() -> dict[str, str]:
    """By the name of the case."""
    row = r"^\| \[(.*?)\]\(.*\| \[\d+\]\((https://\S+)\) \|$"
    return dict(re.findall(row, PAGE.read_text(encoding="utf-8"), re.M))


def stored_entries() -> list[tuple[str, str, str]]:
    """The signature, the case and the link of each."""
    entry = r"^signature: (.*)\nreason: (.*)\nlink: (.*)$"
    return re.findall(entry, LIST.read_text(encoding="utf-8"), re.M)


def signature_of(case: str, iselfuzz: str) -> str | None:
    """With its variant. None if the case does not fail here."""
    text = (CASES / case).read_text(encoding="utf-8")
    _, *options = shlex.split(re.findall(r"^[;#] iselfuzz check (.*)", text, re.M)[0])
    with tempfile.TemporaryDirectory() as folder:
        ran = subprocess.run([iselfuzz, "reduce", CASES / case, *options, "--no-llvm-reduce",
                              "--out", folder, "--json"], stdout=subprocess.PIPE, check=False)
        if ran.returncode:
            return None
        record = pathlib.Path(json.loads(ran.stdout)["path"], "finding.json")
        found = json.loads(record.read_text(encoding="utf-8"))
    return str(found["signature"]) + (f" {{{found['variant']}}}" if found["variant"] else "")


def check() -> int:
    links, entries = links_on_page(), stored_entries()
    wrong = [f"{case}: the page does not have {link}" for _, case, link in entries
             if links.get(case) != link]
    if len(entries) != LIST.read_text(encoding="utf-8").count("\nlink:"):
        wrong.append("an entry lacks its signature or its case")
    print(*wrong, f"{len(entries)} links for the page's {len(links)}, {len(wrong)} wrong", sep="\n")
    return int(bool(wrong) or not entries)


def renew(cases: list[str], iselfuzz: str) -> int:
    links = links_on_page()
    if unknown := set(cases) - set(links):
        sys.exit(f"the page has no link for {', '.join(sorted(unknown))}")
    signatures = {case: signature for signature, case, _ in stored_entries()}
    for case in cases or links:
        if signature := signature_of(case, iselfuzz):
            signatures[case] = signature
        else:
            print(f"{case}: no failure here, so any entry stays as it is", file=sys.stderr)
    LIST.write_text(HEAD + "".join(
        f"\nsignature: {signatures[case]}\nreason: {case}\nlink: {link}\n"
        for case, link in links.items() if case in signatures), encoding="utf-8")
    return check()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="files of corpus/found to renew; all by default")
    parser.add_argument("--iselfuzz", default=str(ROOT / "build/bin/iselfuzz"))
    parser.add_argument("--check", action="store_true",
                        help="only compare the stored links with the page")
    options = parser.parse_args()
    if options.check:
        return check()
    return renew([pathlib.Path(each).name for each in options.cases], options.iselfuzz)


if __name__ == "__main__":
    sys.exit(main())
