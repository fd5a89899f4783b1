#!/usr/bin/env python3
"""Times saved trees and --diff beside their peers, and checks the results.

Prints the table "Saved trees and differences" of docs/performance.md. It needs 8 GB in TMPDIR, and
4 GB of memory for GNU diff.
"""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path

from compare import PROJECT, duration, measure, print_table
from ratios import check, shell

EDITS = 100


def rows_beside(base, commands):
    timings = measure(commands, same_root=False)
    for work, timing in timings.items():
        yield [work, duration(timing.median), f"{timing.memory_mib:.0f} MiB", f"{timing.median / timings[base].median:.2f}"]


def differing(command):
    return f"{command} > /dev/null; test $? = 1"


def editor(count):
    """A command that changes, deletes and inserts lines in turn, and where it does."""
    places = sorted(random.Random(1).sample(range(1, count, 1000), EDITS))
    edits = [f"{place}{('s/$/!/', 'd', 'i!')[i % 3]}" for i, place in enumerate(places)]
    Path("edits").write_text("\n".join(edits) + "\n")
    return "LC_ALL=C sed -f edits", [place - 1 for place in places]


def check_differences(command, places):
    lines = shell(f"{command} --json || test $? = 1").splitlines()
    check([json.loads(line)["old"][0] for line in lines], places)


def diff_rows():
    edit, places = editor(2**24)
    shell(f"rndm 42 {2**24} 127 > old; {edit} old > new; cp old copy")
    check(shell("vkmr --save-tree old.tree old"), shell("vkmr old"))
    for old in ["old", "old.tree"]:
        check_differences(f"vkmr --diff {old} new", places)
    os.sync()
    root = "The root of W(2^24)"
    yield from rows_beside(root, {
        root: "vkmr --device cpu old",
        "With `--save-tree`, flushed to disk": "vkmr --device cpu --save-tree old.tree old",
        "`--diff TREE FILE`, 100 edits": differing("vkmr --diff old.tree new"),
        "`--diff FILE FILE`": differing("vkmr --diff old new"),
        "GNU `diff`": differing("diff old new"),
        "`cmp`, to the end of two equal files": "cmp old copy",
    })
    shell("rm old copy new old.tree; yes | head -n 1000000 > old")
    shell(f"{editor(10**6)[0]} old > new")
    root = "The root of a million equal lines"
    yield from rows_beside(root, {
        root: "vkmr old 2> /dev/null",
        "`--diff FILE FILE`, 100 edits": differing("vkmr --diff old new"),
        "GNU `diff`": differing("diff old new"),
    })


def pipe_rows():
    for factor in [1, 10]:
        count = factor * 2**24
        lines = f"rndm 42 {count} 127"
        edit, places = editor(count)
        command = f"bash -c 'exec vkmr --diff <({lines}) <({lines} | {edit}) \"$@\"' -"
        check_differences(command, places)
        work = f"`--diff` of two pipes, W({factor} × 2^24)"
        yield from ([*row[:3], ""] for row in rows_beside(work, {work: differing(command)}))


def proof_rows():
    size = 2**26
    root = shell(f"seq {size} | vkmr --save-tree big.tree").strip()
    shell(f"shuf -i 0-{size - 1} -n 100000 > indexes")
    prove = ["vkmr", "prove", "--tree", "big.tree"]
    for request, count in [("--indexes-from indexes", "100000 proofs"), ("--record 12345678", "1 proof")]:
        check(shell(f"{' '.join(prove)} {request} | vkmr verify --root {root} --size {size}"), f"OK: {count}\n")
    reading = "`cat` of a tree of 2^26 records"
    yield from rows_beside(reading, {
        reading: "cat big.tree > /dev/null",
        "`prove --tree --record`": [*prove, "--record", "12345678"],
        "`prove --tree --index`": [*prove, "--index", "12345678"],
        "`prove --tree --indexes-from`, 100,000": f"{' '.join(prove)} --indexes-from indexes > /dev/null",
    })


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=PROJECT / "build", help="the build folder")
    options = parser.parse_args()

    os.environ["PATH"] = f"{options.build.resolve()}/bin{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_table(["Work", "Time", "Memory", "Over the first of its group"], [*diff_rows(), *pipe_rows(), *proof_rows()])


if __name__ == "__main__":
    main()
