#!/usr/bin/env python3
"""Times folders, parts, archives and long lists of proofs beside their peers, and checks the results.

Prints the table "Folders and archives" of docs/performance.md. It needs 7 GB of disk, GNU's tools,
openssl, gzip and zstd.
"""

import argparse
import os
import tempfile
from pathlib import Path

from compare import PROJECT, duration, measure, print_table, rndm
from ratios import check, shell

SUMS = "find . -type f -printf '%P\\0' | LC_ALL=C sort -z | xargs -0 sha256sum"


def make_folder(name, count, size):
    # A child's peak memory is at least this process's, so that stays small.
    piece = os.urandom(min(size, 1 << 20))
    for number in range(count):
        folder = f"{name}/{number // 1000}"
        if number % 1000 == 0:
            os.makedirs(folder)
        with open(f"{folder}/file-{number}.bin", "wb") as file:
            for _ in range(0, size, 1 << 20):
                file.write(number.to_bytes(4, "big") + piece[4:])
    check(shell(f"vkmr -r {name}")[:64], shell(f"(cd {name}; {SUMS}) | vkmr")[:64])


def pair(work, command, peer, peer_command, same_root=False):
    ours, theirs = measure({work: command, peer: peer_command}, same_root).values()
    ratio = f"{theirs.median / ours.median:.2f}"
    return [work, duration(ours.median), f"{ours.memory_mib:.0f} MiB", peer, duration(theirs.median), ratio]


def folder_rows():
    threads = len(os.sched_getaffinity(0))
    for work, count, size in [
        ("100,000 files of 4 KiB", 100_000, 4096),
        ("64 files of 64 MiB", 64, 64 << 20),
        ("a million empty files", 1_000_000, 0),
    ]:
        make_folder("folder", count, size)
        # Without -n, xargs would give few files all to one process.
        each = min(1000, max(1, count // threads))
        peer = f"find folder -type f -print0 | xargs -0 -P {threads} -n {each} openssl dgst -sha256 > /dev/null"
        yield pair(f"`-r`, {work}", ["vkmr", "-r", "folder"], "`xargs -P openssl dgst`", peer)
        shell("rm -r folder")


def file_rows():
    shell(f"{' '.join(rndm(24))} > lines && gzip -k -1 lines && zstd -q lines && split -n l/100 lines part-")
    for suffix, peer in [("gz", "zcat"), ("zst", "zstdcat")]:
        archive = f"lines.{suffix}"
        yield pair(f"`-d`, .{suffix}", ["vkmr", "-d", archive], f"`{peer} \\| vkmr`", f"{peer} {archive} | vkmr", True)
    yield pair("`--concat`, 100 parts", "vkmr --concat part-*", "As one file", "vkmr lines", True)

    shell(f"head -n {2**24 - 1000} lines | vkmr --save-state state")
    follow = ["vkmr", "--resume", "state", "--skip-saved", "lines"]
    check(shell(" ".join(follow)), shell("vkmr lines"))
    yield pair("`--skip-saved`, 1,000 new lines", follow, "`vkmr count`", "vkmr count lines")

    shell(f"shuf -i 0-{2**24 - 1} -n 1000000 > indexes")
    # Short lines repeat, and each repeat would be proved.
    shell("awk 'length > 9 && NR % 15 == 0' lines | head -n 1000000 | shuf > records")
    for option, name in [("--indexes-from", "indexes"), ("--records-from", "records")]:
        proofs = f"vkmr prove {option} {name} lines"
        check(shell(f"{proofs} | tail -n 1000 | vkmr verify --root $(vkmr < lines)"), "OK: 1000 proofs\n")
        yield pair(f"`prove {option}`, a million", f"{proofs} > /dev/null", "The root alone", "vkmr lines")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=PROJECT / "build", help="the build folder")
    options = parser.parse_args()

    os.environ["PATH"] = f"{options.build.resolve()}/bin{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        header = ["Work", "Time", "Memory", "Against", "Its time", "That over ours"]
        print_table(header, [*file_rows(), *folder_rows()])


if __name__ == "__main__":
    main()
