"""Runs a campaign for so many CPU seconds, however busy the machine is."""

import collections
import contextlib
import os
import pathlib
import signal
import subprocess
import time
from collections.abc import Callable, Mapping

# A campaign's own limit is on wall time. This many times the budget ends only one that is stuck.
WALL_FACTOR = 20


def cpu_seconds(root: int) -> float:
    """What a process and all below it have used, living or dead."""
    children = collections.defaultdict(list)
    ticks = {}
    for stat in pathlib.Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):  # It has just ended.
            fields = stat.read_bytes().rpartition(b")")[2].split()
            process = int(stat.parent.name)
            children[int(fields[1])].append(process)
            ticks[process] = sum(map(int, fields[11:15]))
    tree = [root]
    for process in tree:
        tree += children[process]
    return sum(ticks.get(process, 0) for process in tree) / os.sysconf("SC_CLK_TCK")


def run_campaign(command: list[str], seconds: int, done: Callable[[float], bool], pause: float,
                 variables: Mapping[str, str] | None = None) -> None:
    """Tells `done` the CPU seconds after each pause, and stops early when it says so."""
    command = [*command, "--jobs", "1", "--time", str(seconds * WALL_FACTOR)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                          env={**os.environ, **(variables or {})}) as campaign:
        try:
            while (campaign.poll() is None and (spent := cpu_seconds(campaign.pid)) < seconds
                   and not done(spent)):
                time.sleep(pause)
        finally:
            campaign.send_signal(signal.SIGINT)
    if campaign.returncode not in (0, 1, 3, 128 + signal.SIGINT, -signal.SIGINT):
        raise subprocess.CalledProcessError(campaign.returncode, command)
