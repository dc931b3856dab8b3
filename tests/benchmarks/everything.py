#!/usr/bin/env python3
"""Measures memory, speed, reach, the engines and Csmith in one run, and prints Markdown.

It takes about 45 minutes on two idle cores. Build `iselfuzz` and `fuzzmutate-benchmark` first.
"""

import argparse
import concurrent.futures
import pathlib

import csmith
import engines
import reach
import speed


def show(*lines: str) -> None:
    print(*lines, "", sep="\n", flush=True)


def show_speed(figures: speed.Speed) -> None:
    show("| programs per CPU second | figure | times a process per program |", "|---|---|---|",
         *(f"| {name} | {rate:.1f} | {rate / figures.process_rate:.1f} |" for name, rate in
           [("A process per program", figures.process_rate),
            ("A first campaign", figures.first_rate),
            ("The same with its findings known", figures.steady_rate),
            ("Its time in LLVM's passes alone", figures.steady_rate / figures.codegen_share)]),
         "", f"In the code generator: {figures.codegen_share:.0%}. "
         f"Two jobs: {figures.two_job_speedup:.2f} times one.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iselfuzz", type=pathlib.Path, default="build/bin/iselfuzz")
    parser.add_argument("--out", type=pathlib.Path, required=True,
                        help="keeps the long campaign and Csmith's programs, for an audit")
    parser.add_argument("--minutes", type=int, default=30, help="of the long campaign")
    parser.add_argument("--programs", type=int, default=6000, help="for speed")
    parser.add_argument("--seconds", type=float, default=60, help="for each fuzzer's reach")
    options = parser.parse_args()
    iselfuzz = options.iselfuzz.resolve()

    memory = speed.measure_memory(iselfuzz, options.minutes, options.out / "campaign")
    show(f"Largest worker: {memory.largest_worker:.0f} MiB. All processes: "
         f"{memory.early_total:.0f} MiB in minute 3, {memory.late_total:.0f} MiB in the last.")
    show_speed(speed.measure_speed(iselfuzz, options.programs))

    # Each of the rest takes one core.
    with concurrent.futures.ProcessPoolExecutor(2) as pool:
        reached = [pool.submit(reach.measure, iselfuzz, options.seconds, [target])
                   for target in reach.TARGETS]
        judged = pool.submit(csmith.measure, str(iselfuzz), options.out / "csmith")
        raced = pool.submit(engines.measure, str(iselfuzz))
        show(reach.table({target: row for each in reached
                          for target, row in each.result().items()}))
        show(*(f"{each.engine}: {each.signature} after {each.seconds} s, "
               f"confirmed: {each.confirmed}" for each in raced.result()))
        show(f"Csmith: {judged.result().judged_share():.1%} judged. {judged.result()}")


if __name__ == "__main__":
    main()
