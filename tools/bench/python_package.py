#!/usr/bin/env python3
"""Times the installed Python package on one processor. Run it with the Python that has the wheel.

It needs pyarrow, and checks every root against a hashlib loop.
"""

import importlib
import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from statistics import median

from harness import print_table

vkmr = importlib.import_module("vkmr")
pyarrow = importlib.import_module("pyarrow")
PROGRAMS = Path(sys.executable).parent


def hashlib_root(records: list[bytes]) -> bytes:
    level = [sha256(sha256(record).digest()).digest() for record in records]
    while len(level) > 1:
        level += level[-1:] * (len(level) % 2)
        pairs = iter(level)
        level = [sha256(sha256(left + next(pairs)).digest()).digest() for left in pairs]
    return level[0]


def grown_root(records: list[bytes]) -> object:
    tree = vkmr.Tree()
    tree.extend(records)
    return tree.root()


def in_turns(works: dict[str, Callable[[], object]], root: bytes, calls: int) -> list[list[str]]:
    seconds: dict[str, list[float]] = {name: [] for name in works}
    for name, work in works.items():
        if work() != root:
            sys.exit(f"{name}: wrong root")
    for _ in range(9):
        for name, work in works.items():
            seconds[name].append(timeit.timeit(work, number=calls) / calls)
    scale, unit = (1e3, "ms") if calls == 1 else (1e6, "µs")
    return [[name, f"{median(times) * scale:.4g} {unit}"] for name, times in seconds.items()]


def import_seconds() -> float:
    script = "import time; t = time.perf_counter(); import vkmr; print(time.perf_counter() - t)"
    return float(subprocess.check_output([sys.executable, "-c", script]))


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    lines = subprocess.check_output([PROGRAMS / "rndm", "42", "1000000", "127"])
    records = lines.splitlines()
    array, few = pyarrow.array(records), records[:16]
    root, small_root = hashlib_root(records), hashlib_root(few)
    with tempfile.NamedTemporaryFile() as file:
        file.write(lines)
        file.flush()

        def command() -> bytes:
            line = subprocess.check_output([PROGRAMS / "vkmr", file.name], text=True)
            return bytes.fromhex(line[:64])

        large = in_turns({
            "A hashlib loop over a million `bytes`": lambda: hashlib_root(records),
            "`vkmr.root` of that list": lambda: vkmr.root(records),
            "`vkmr.root` of an Arrow array": lambda: vkmr.root(array),
            "The command on the same lines": command,
        }, root, calls=1)
    small = in_turns({
        "`vkmr.root` of 16 records": lambda: vkmr.root(few),
        "A `vkmr.Tree` of 16 records": lambda: grown_root(few),
    }, small_root, calls=10_000)
    imported = ["`import vkmr`", f"{median(import_seconds() for _ in range(9)) * 1e3:.2g} ms"]
    print_table(["Work", "Median"], [*large, *small, imported])


if __name__ == "__main__":
    main()
