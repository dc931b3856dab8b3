#!/usr/bin/env python3
"""Measures how soon libFuzzer and AFL++ find a miscompile from a corpus that holds none."""

import argparse
import dataclasses
import json
import pathlib
import shutil
import signal
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
ENGINES = ["libfuzzer", "afl"]


@dataclasses.dataclass
class Figures:
    engine: str
    # Each was shown to hold no miscompile.
    corpus_files: int
    # Until the finding was stored with its reproducer. None if there was none in time.
    seconds: float | None
    cpu_seconds: float
    programs: int
    signature: str | None
    # Whether the finding's reproduce.sh, which uses stock tools alone, shows the bug.
    confirmed: bool
    # AFL++'s own figure, in percent.
    stability: float | None


def copy_clean_cases(iselfuzz: str, corpus: pathlib.Path, target: str, clean: pathlib.Path) -> int:
    """Copies and counts the files that no feature set, level or selector miscompiles."""
    listing = subprocess.run([iselfuzz, "targets"], stdout=subprocess.PIPE, text=True, check=True)
    labels = [line.split()[0] for line in listing.stdout.splitlines()]
    feature_sets = ",".join(label for label in labels if target in (label, label.split(":")[0]))
    # Another architecture's MIR is an error, and gets no judgement.
    checked = subprocess.run(
        [iselfuzz, "check", str(corpus), "--json", "--target", feature_sets, "-O0,1,2,3"],
        capture_output=True, text=True, check=False)
    judgements = [json.loads(line) for line in checked.stdout.splitlines()]
    # A feature set that this host cannot run is only compiled.
    files = ({each["file"] for each in judgements if each["verdict"] in ("pass", "compiled")}
             - {each["file"] for each in judgements if each["verdict"] == "miscompile"})
    if not files:
        raise RuntimeError(f"{corpus} holds no clean case for {target}\n{checked.stderr}")
    for number, file in enumerate(sorted(files)):
        shutil.copy(file, clean / f"{number}{pathlib.Path(file).suffix}")
    return len(files)


def await_reproducer(run: "subprocess.Popen[str]", out: pathlib.Path) -> pathlib.Path | None:
    while True:
        ended = run.poll() is not None
        script = next(out.glob("findings/miscompile-*/reproduce.sh"), None)
        if script or ended:
            return script
        time.sleep(0.2)


def afl_stability(out: pathlib.Path) -> float | None:
    for stats in out.glob("engines/afl/*/fuzzer_stats"):
        for line in stats.read_text(encoding="utf-8").splitlines():
            if line.startswith("stability"):
                return float(line.split(":")[1].strip(" %"))
    return None


def race(iselfuzz: str, engine: str, options: list[str], corpus_files: int) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        out = pathlib.Path(folder)
        start = time.monotonic()
        with subprocess.Popen(
                [iselfuzz, "run", "--engine", engine, "--out", folder, "--json", *options],
                stdout=subprocess.PIPE, text=True) as run:
            script = await_reproducer(run, out)
            seconds = time.monotonic() - start
            confirmed = script is not None and subprocess.run(
                [script], stdout=sys.stderr, check=False).returncode == 1
            run.send_signal(signal.SIGINT)
            output = run.communicate()[0]
        if not output:
            raise RuntimeError(f"the run with {engine} failed")
        summary = json.loads(output)
        signatures = {pathlib.Path(each["path"]): each["signature"] for each in summary["findings"]}
        return Figures(engine, corpus_files, round(seconds, 1) if script else None,
                       round(summary["cpu_seconds"], 1), summary["programs"],
                       signatures.get(script.parent) if script else None, confirmed,
                       afl_stability(out))


def measure(iselfuzz: str, corpus: pathlib.Path = ROOT / "corpus" / "seeds",
            target: str = "x86_64", seconds: int = 600, seed: int = 1) -> list[Figures]:
    """Runs each engine on one job until its first miscompile."""
    with tempfile.TemporaryDirectory() as clean:
        corpus_files = copy_clean_cases(iselfuzz, corpus, target, pathlib.Path(clean))
        options = ["--corpus", clean, "--target", target, "--time", str(seconds),
                   "--seed", str(seed), "--jobs", "1"]
        return [race(iselfuzz, engine, options, corpus_files) for engine in ENGINES]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iselfuzz", default=str(ROOT / "build" / "bin" / "iselfuzz"))
    parser.add_argument("--corpus", type=pathlib.Path, default=ROOT / "corpus" / "seeds")
    parser.add_argument("--target", default="x86_64")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    results = measure(**vars(parser.parse_args()))
    for figures in results:
        print(json.dumps(dataclasses.asdict(figures)))
    return int(not all(figures.confirmed for figures in results))


if __name__ == "__main__":
    sys.exit(main())
