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


def row(name: str, work: Callable[[], object], root: bytes, calls: int = 1) -> list[str]:
    if work() != root:
        sys.exit(f"{name}: wrong root")
    seconds = sorted(timeit.repeat(work, number=calls, repeat=5))[2] / calls
    return [name, f"{seconds * 1e3:.4g} ms" if calls == 1 else f"{seconds * 1e6:.3g} µs"]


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

        print_table(["Work", "Median"], [
            row("A hashlib loop over a million `bytes`", lambda: hashlib_root(records), root),
            row("`vkmr.root` of that list", lambda: vkmr.root(records), root),
            row("`vkmr.root` of an Arrow array", lambda: vkmr.root(array), root),
            row("The command on the same lines", command, root),
            row("`vkmr.root` of 16 records", lambda: vkmr.root(few), small_root, 10_000),
            row("A `vkmr.Tree` of 16 records", lambda: grown_root(few), small_root, 10_000),
            ["`import vkmr`", f"{sorted(import_seconds() for _ in range(5))[2] * 1e3:.2g} ms"],
        ])


if __name__ == "__main__":
    main()
