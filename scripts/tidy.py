#!/usr/bin/env python3
"""usage: scripts/tidy.py FILE.cpp...    (from the top of a built checkout)

Runs clang-tidy. Most of its time goes to LLVM's headers, so files that are
compiled alike are joined into units, and each unit reads the headers once.
A unit can only pass its files: a file fails when it fails alone.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

FILES_PER_UNIT = 30
DATABASE = Path("build/lint/compile_commands.json")
TIDY = ["clang-tidy-22", "--quiet", f"-p={DATABASE.parent}",
        "--extra-arg=-w", "--extra-arg=-fdelayed-template-parsing", "--extra-arg=-ferror-limit=0"]
# clang-format starts what is declared in a namespace in the first column.
LOCAL_NAME = re.compile(r"^(?:#define (\w+)|(?:static|struct|class|enum|const\w*|using)\b"
                        r"(?! namespace)[^(={;]*?(\w+)(?:[(\[;{]| [={:]))", re.M)


@cache
def local_names(file):
    return {macro or name for macro, name in LOCAL_NAME.findall(file.read_text())}


@cache
def words(file):
    return set(re.findall(r"\w+", re.sub(r"//.*", "", file.read_text())))


def write_database():
    """Leaves out the precompiled header. Returns each file's flags."""
    entries = json.loads(Path("build/compile_commands.json").read_text())
    flags = defaultdict(tuple)
    for entry in entries:
        entry["command"] = re.sub(r" -Xclang -include(-pch)? -Xclang \S*cmake_pch\S*", "",
                                  entry["command"])
        flags[Path(entry["file"]).resolve()] += (entry["command"].split(" -o ")[0],)
    DATABASE.parent.mkdir(exist_ok=True)
    DATABASE.write_text(json.dumps(entries))
    return flags


def make_units(files, flags):
    """No file follows one whose local names it mentions, so each means what it does alone."""
    alike = defaultdict(list)
    for file in files:
        settings = next(folder for folder in file.parents if (folder / ".clang-tidy").exists())
        units = alike[settings, flags.get(file, file)]
        for unit in units:
            if len(unit) < FILES_PER_UNIT and not any(local_names(f) & words(file) for f in unit):
                unit.append(file)
                break
        else:
            units.append([file])
    return sorted((unit for units in alike.values() for unit in units), key=len, reverse=True)


def run_tidy(unit):
    """The unit stands in for its first file, and so has that file's flags and settings."""
    with tempfile.TemporaryDirectory() as folder:
        joined, overlay = Path(folder, "joined"), Path(folder, "overlay")
        joined.write_bytes(b"\n".join(file.read_bytes() for file in unit))
        overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": [
            {"type": "file", "name": str(unit[0]), "external-contents": str(joined)}]}))
        return subprocess.run([*TIDY, f"--vfsoverlay={overlay}", unit[0]], text=True,
                              errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def complaints(unit):
    """What clang-tidy says of the files that fail alone."""
    if not unit:
        return ""
    result = run_tidy(unit)
    if result.returncode == 0:
        return ""
    if len(unit) == 1:
        return f"{result.stdout}{unit[0]}: clang-tidy ended with status {result.returncode}\n"
    file_of_line = [file for file in unit for _ in file.read_bytes().split(b"\n")]
    lines = re.findall(rf"^{re.escape(str(unit[0]))}:(\d+):\d+: error", result.stdout, re.M)
    named = {file_of_line[int(line) - 1] for line in lines}
    if not named:
        # A header is at fault, and one file that shows it is enough.
        return complaints(unit[:len(unit) // 2]) or complaints(unit[len(unit) // 2:])
    alone = "".join(complaints([file]) for file in unit if file in named)
    return alone + complaints([file for file in unit if file not in named])


def main():
    units = make_units([Path(name).resolve() for name in sys.argv[1:]], write_database())
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for text in filter(None, pool.map(complaints, units)):
            print(text, end="", flush=True)
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main())
