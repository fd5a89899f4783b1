#!/usr/bin/env python3
"""Times each awkward shape of work against the plain one, in turns, and checks the results.

Prints the table "Beside the headline" of docs/performance.md. It needs 6 GB of disk, or 23 with
--largest 28.
"""

import argparse
import hashlib
import json
import os
import subprocess
import tempfile
from pathlib import Path

from compare import PROJECT, duration, measure, print_table, rndm


def shell(command):
    return subprocess.check_output(command, shell=True, text=True)


def upload_ceiling():
    stages = json.loads(shell("vkmr bench --json --device vulkan"))["stages"]
    return stages[0]["ceiling"] or stages[-1]["ceiling"]


def check(found, expected):
    if found != expected:
        raise SystemExit(f"found {found}, where {expected} is right")


def rows(large, has_gpu):
    """Yields the work, its seconds, and the same for what it is held against."""

    def pair(work, command, other, other_command, same_root=True):
        timings = measure({work: command, other: other_command}, same_root)
        return work, timings[work].median, other, timings[other].median

    def file_of(power):
        name = f"w{power}"
        if not os.path.exists(name):
            shell(f"{' '.join(rndm(power))} > {name} && sync")
        return name

    big, medium, small = (file_of(power) for power in (min(large, 26), min(large, 24), min(large, 22)))
    if has_gpu:
        ceiling = upload_ceiling()
        for power in sorted({min(large, 26), large}):
            name = file_of(power)
            work, seconds, _, start = pair(
                f"W(2^{power})", f"vkmr {name}", "", f"vkmr --device vulkan {file_of(0)}", False
            )
            check(shell(f"vkmr {name}"), shell(f"vkmr --device cpu {name}"))
            yield work, seconds, "The floor", start + os.path.getsize(name) / ceiling
        yield pair(
            f"W(2^{big[1:]}), `--device vulkan --cross-check`",
            f"vkmr --device vulkan --cross-check {big}",
            "`--device cpu`",
            f"vkmr --device cpu {big}",
        )

    source = " ".join(rndm(min(large, 26)))
    drain = f"{source} | dd bs=1M of=/dev/null status=none"
    check(shell(f"{source} | vkmr"), shell(f"vkmr < {big}"))
    yield pair("`rndm \\| vkmr`", f"{source} | vkmr", "`rndm \\| dd bs=1M`", drain, False)
    yield pair("`rndm \\| dd bs=1M`", drain, "`rndm > /dev/null`", f"{source} > /dev/null")

    shell(f"mkdir parts && split -n l/4000 -a 3 {medium} parts/")
    check(shell("vkmr parts/*"), shell("vkmr --threads 1 parts/*"))
    yield pair(f"W(2^{medium[1:]}) as 4,000 files", "vkmr parts/*", "The same as one", f"vkmr {medium}", False)

    plain = f"vkmr {small}"
    yield pair(f"W(2^{small[1:]}), `--cross-check`", f"vkmr --cross-check {small}", "Without it", plain)
    proofs = f"vkmr prove --all {small}"
    shell(f"{proofs} | tail -n 1000 | vkmr verify --root $(vkmr < {small})")
    work = f"W(2^{small[1:]}), `prove --all > /dev/null`"
    yield pair(work, f"{proofs} > /dev/null", "The root alone", plain, False)

    chunks = f"vkmr --device cpu --chunk-size {{}} {big}"
    with open(big, "rb") as file:
        pieces = iter(lambda: file.read(2**20), b"")
        leaves = [hashlib.sha256(hashlib.sha256(piece).digest()).hexdigest() for piece in pieces]
    root = subprocess.check_output(["vkmr", "--input", "hash"], input="\n".join(leaves), text=True)
    check(shell(chunks.format("1M"))[:64], root[:64])
    work = f"W(2^{big[1:]}) on `cpu`, `--chunk-size 1M`"
    yield pair(work, chunks.format("1M"), "`4K`", chunks.format("4K"), False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=PROJECT / "build", help="the build folder")
    parser.add_argument("--largest", type=int, default=26, metavar="N", help="up to 2^N lines")
    parser.add_argument("--no-gpu", action="store_true", help="leave out --device vulkan")
    options = parser.parse_args()

    os.environ["PATH"] = f"{options.build.resolve()}/bin{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_table(
            ["Work", "Time", "Against", "Its time", "Ratio"],
            [
                [work, duration(seconds), other, duration(others), f"{seconds / others:.2f}"]
                for work, seconds, other, others in rows(options.largest, not options.no_gpu)
            ],
        )


if __name__ == "__main__":
    main()
