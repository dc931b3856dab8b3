#!/usr/bin/env python3
"""Measures how soon the review of a faulty patch reports a regression, and prints Markdown.

Build `iselfuzz` with Ninja first. Each patch in patches/ changes one file of a backend, which is
compiled and linked ahead of LLVM's libraries. patches/README.md has the method.
"""

import argparse
import dataclasses
import hashlib
import json
import os
import pathlib
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence

from reach import LLVM_TOOLS, run

PATCHES = pathlib.Path(__file__).resolve().parent / "patches"
BASELINE = "llc-22"
LLC_COMPONENTS = ("all-targets", "irprinter", "irreader", "mirparser", "passes", "plugins")
LIT_CONFIG = """import lit.formats
config.name = "patch"
config.suffixes = [".ll", ".mir"]
config.test_format = lit.formats.ShTest()
"""


def run_in(folder: pathlib.Path, *command: object) -> None:
    subprocess.run([str(word) for word in command], cwd=folder, check=True, stdout=sys.stderr)


def llvm_config(*options: str) -> list[str]:
    return run(LLVM_TOOLS / "llvm-config", *options).split()


@dataclasses.dataclass(frozen=True)
class Builder:
    source: pathlib.Path  # Holds llvm/.
    work: pathlib.Path
    build: pathlib.Path

    def generate(self, backend: pathlib.Path, name: str) -> None:
        """Runs TableGen as the backend's own build does."""
        rule = re.search(rf"tablegen\(LLVM {re.escape(name)}\s([^)]*)\)",
                         (backend / "CMakeLists.txt").read_text())
        if not rule:
            raise RuntimeError(f"{backend} has no rule for {name}")
        (self.work / "generated").mkdir(exist_ok=True)
        run(LLVM_TOOLS / "llvm-tblgen", *shlex.split(rule[1]), f"-I{backend}",
            f"-I{self.source}/llvm/include", f"-I{backend.parent}", backend / f"{backend.name}.td",
            "-o", self.work / "generated" / name)

    def compile(self, path: str, tree: pathlib.Path) -> pathlib.Path:
        """The object of the file at `path` in `tree`. It is cached by the file's text."""
        file, original = tree / path, self.source / path
        digest = hashlib.sha256(file.read_bytes()).hexdigest()[:16]
        made = self.work / "objects" / f"{file.stem}-{digest}.o"
        if made.exists():
            return made
        backend = self.source.joinpath(*pathlib.Path(path).parts[:4])
        compiler = [LLVM_TOOLS / "clang++", *llvm_config("--cxxflags"), "-O0", "-DNDEBUG", "-w",
                    f"-I{original.parent}", f"-I{backend}", f"-I{self.work}/generated", file]
        for needed in run(*compiler, "-MM", "-MG").split():
            if re.fullmatch(r"\w+\.inc", needed):
                self.generate(backend, needed)
        made.parent.mkdir(exist_ok=True)
        run(*compiler, "-c", "-o", made)
        return made

    def patched_tree(self, patch: pathlib.Path) -> tuple[pathlib.Path, list[str]]:
        """A tree with only the files that the patch touches, and their paths."""
        tree = self.work / patch.stem / "tree"
        shutil.rmtree(tree, ignore_errors=True)
        paths = re.findall(r"^\+\+\+ b/(\S+)", patch.read_text(), re.MULTILINE)
        for path in paths:
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            if (self.source / path).exists():
                shutil.copy(self.source / path, tree / path)
        run_in(tree, "patch", "--silent", "--forward", "--fuzz=0", "-p1", "-i", patch)
        return tree, paths

    def link_iselfuzz(self, objects: Sequence[pathlib.Path], prefix: pathlib.Path) -> pathlib.Path:
        line = run("ninja", "-C", self.build, "-t", "commands", "-s", "bin/iselfuzz")
        linker, *words = (word for word in shlex.split(line) if word not in (":", "&&"))
        program = prefix / "bin" / "iselfuzz"
        words[words.index("-o") + 1] = str(program)
        program.parent.mkdir(exist_ok=True)
        run_in(self.build, linker, *objects, *words)
        for folder in ("libexec", "share"):
            (prefix / folder).unlink(missing_ok=True)
            (prefix / folder).symlink_to(self.build / folder)
        return program

    def link_llc(self, objects: Sequence[pathlib.Path], prefix: pathlib.Path) -> pathlib.Path:
        driver = [self.compile(f"llvm/tools/llc/{name}.cpp", self.source)
                  for name in ("llc", "NewPMDriver")]
        program = prefix / "bin" / "llc"
        run(LLVM_TOOLS / "clang++", "-fuse-ld=lld", "-o", program, *driver, *objects,
            *llvm_config("--link-static", "--ldflags", "--libs", "--system-libs", *LLC_COMPONENTS))
        return program


def check_tests_pass(tree: pathlib.Path, tests: Sequence[str], llc: pathlib.Path) -> None:
    (tree / "llvm/test/lit.cfg").write_text(LIT_CONFIG)
    run("env", f"PATH={llc.parent}:{LLVM_TOOLS}:{os.environ['PATH']}", LLVM_TOOLS / "lit", "-j1",
        *(tree / test for test in tests))


def check_witness(patch: pathlib.Path, patched: pathlib.Path, stock: pathlib.Path) -> None:
    """A witness's first line gives the options with which it fails."""
    witness = PATCHES / "witnesses" / f"{patch.stem}.ll"
    options = shlex.split(witness.read_text().splitlines()[0].removeprefix("; Options:"))
    run(patched, "check", witness, *options, statuses=(1,))
    run(stock, "check", witness, *options, "--llc", BASELINE)


def prepare(builder: Builder, patch: pathlib.Path) -> tuple[pathlib.Path, pathlib.Path]:
    """The patched program and tree, once the patch has proved to be what it is meant to be."""
    tree, paths = builder.patched_tree(patch)
    objects = [builder.compile(path, tree) for path in paths if path.endswith(".cpp")]
    program = builder.link_iselfuzz(objects, tree.parent)
    check_tests_pass(tree, [path for path in paths if path.startswith("llvm/test/")],
                     builder.link_llc(objects, tree.parent))
    check_witness(patch, program, builder.build / "bin/iselfuzz")
    return program, tree


def has_regression(out: pathlib.Path) -> bool:
    for path in out.glob("findings/*/finding.json"):
        try:
            if json.loads(path.read_text()).get("regression") is True:
                return True
        except FileNotFoundError:
            pass  # It was just renamed or merged.
    return False


def review(program: pathlib.Path, patch: pathlib.Path, tree: pathlib.Path, out: pathlib.Path,
           seconds: int, options: Sequence[str]) -> float | None:
    """The seconds until the first regression is stored. The run's output stays beside `out`."""
    shutil.rmtree(out, ignore_errors=True)
    command = [str(program), "run", "--out", str(out), "--diff", str(patch), "--baseline", BASELINE,
               "--time", str(seconds), "--json", *options]
    log = out.with_suffix(".log")
    start = time.monotonic()
    with (out.with_suffix(".json").open("w") as output, log.open("w") as errors,
          subprocess.Popen(command, cwd=tree, stdout=output, stderr=errors) as campaign):
        while True:
            status = campaign.poll()
            if has_regression(out):
                campaign.send_signal(signal.SIGINT)
                return time.monotonic() - start
            if status == 0:
                return None
            if status is not None:
                raise RuntimeError(f"{shlex.join(command)} exited with {status}: see {log}")
            time.sleep(0.25)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=pathlib.Path, help="the linked LLVM's source, with llvm/")
    parser.add_argument("work", type=pathlib.Path, help="keeps objects, programs and findings")
    parser.add_argument("patches", nargs="*", help="all by default")
    parser.add_argument("--build", type=pathlib.Path, default="build")
    parser.add_argument("--seconds", type=int, default=300, help="for each review; 0 for none")
    parser.add_argument("--control-seconds", type=int, default=300,
                        help="for each review with the unpatched program; 0 for none")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_intermixed_args()
    known = {path.stem: path for path in sorted(PATCHES.glob("*.diff"))}
    if unknown := set(options.patches) - known.keys():
        parser.error(f"no such patch: {', '.join(sorted(unknown))}")
    if not (options.source / "llvm/lib/Target").is_dir():
        parser.error(f"{options.source} does not hold llvm/lib/Target")
    builder = Builder(options.source.resolve(), options.work.resolve(), options.build.resolve())
    run_options = ["--jobs", str(options.jobs), "--seed", str(options.seed)]

    print("| patch | seconds to a regression | without the patch |\n|---|---|---|", flush=True)
    names = options.patches or list(known)
    found = false_alarms = 0
    for name in names:
        program, tree = prepare(builder, known[name])
        result = control = "not run"
        if options.seconds:
            spent = review(program, known[name], tree, tree.with_name("patched"), options.seconds,
                           run_options)
            found += spent is not None and spent <= options.seconds
            result = "missed" if spent is None else str(round(spent))
        if options.control_seconds:
            alarm = review(builder.build / "bin/iselfuzz", known[name], tree,
                           tree.with_name("control"), options.control_seconds, run_options)
            false_alarms += alarm is not None
            control = "no regression" if alarm is None else "FALSE REGRESSION"
        print(f"| {name} | {result} | {control} |", flush=True)
    if options.seconds:
        print(f"\nFound {found} of {len(names)} within {options.seconds} seconds.")
    sys.exit(1 if false_alarms else 0)


if __name__ == "__main__":
    main()
