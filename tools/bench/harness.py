"""What the suites share: running commands, timing them in turns, and printing tables."""

import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
THREADS = len(os.sched_getaffinity(0))
FULL_SIZE = 26


@dataclass
class Settings:
    largest: int
    devices: list[str]
    against: Path | None
    chart: Path | None

    def scaled(self, count: int, least: int = 1) -> int:
        """The count at full size, and in proportion below that."""
        return max(least, count >> max(0, FULL_SIZE - self.largest))


@dataclass
class Contestant:
    name: str
    command: str
    # Text that the output of every run must hold, usually the root.
    prints: str = ""
    status: int = 0
    seconds: list[float] = field(default_factory=list)
    cpu_seconds: list[float] = field(default_factory=list)
    memory_kib: int = 0

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def run(self) -> str:
        """Runs the command once, notes what it used, and returns its checked output."""
        # A shell would double the time of the shortest commands, so it runs only if it is needed.
        words = ["bash", "-c", self.command]
        if not re.search(r"[|&;<>()$*]", self.command):
            words = shlex.split(self.command)
        with tempfile.TemporaryFile("w+") as messages:
            start = time.perf_counter()
            with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=messages) as child:
                assert child.stdout
                output = child.stdout.read().decode(errors="replace")
                _, status, usage = os.wait4(child.pid, 0)
                self.seconds.append(time.perf_counter() - start)
                child.returncode = os.waitstatus_to_exitcode(status)
            messages.seek(0)
            if child.returncode != self.status:
                sys.exit(f"{self.command}: exit status {child.returncode}\n{messages.read()}")
        if self.prints not in output:
            sys.exit(f"{self.command}: printed {output[:200]!r}, not {self.prints[:200]!r}")
        self.cpu_seconds.append(usage.ru_utime + usage.ru_stime)
        self.memory_kib = max(self.memory_kib, usage.ru_maxrss)
        return output


def shell(command: str, prints: str = "", status: int = 0) -> str:
    return Contestant("", command, prints, status).run()


def root_from(command: str) -> str:
    return shell(command).split()[0]


def openssl_root(file: str) -> str:
    return root_from(f"openssl_baseline {file} {THREADS}")


def race(*contestants: Contestant, runs: int = 5, patience: float = 3) -> Sequence[Contestant]:
    """They take turns, in alternating order. Each stops after `runs`, or `patience` seconds."""
    os.sync()
    for turn in range(runs):
        for contestant in reversed(contestants) if turn % 2 else contestants:
            if sum(contestant.seconds) < patience:
                contestant.run()
    return contestants


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def size_text(size: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:.3g} {unit}"
    return f"{size} B"


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    print("| " + " | ".join(header) + " |\n" + "| --- " * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |", flush=True)
    print()


def print_races(races: Iterable[Sequence[Contestant]]) -> None:
    header = ["Work", "First run", "Median", "CPU time", "Memory", "Over the first of its group"]
    print_table(header, (
        [f"**{one.name}**" if one is group[0] else one.name,
         *map(duration, (one.seconds[0], one.median, statistics.median(one.cpu_seconds))),
         f"{one.memory_kib / 1024:.0f} MiB", f"{one.median / group[0].median:.2f}"]
        for group in races for one in group
    ))
