#!/usr/bin/env python3
"""Times audits of local logs beside the least that they could take, and checks their roots.

Prints the table "Audits" of docs/performance.md.
"""

import argparse
import os
import tempfile
from pathlib import Path

from compare import PROJECT, duration, measure, print_table
from ratios import check, shell

MAKE_LOG = PROJECT / "tests/support/make_log.py"


def rows(work, log, options, others):
    root = shell(f"{MAKE_LOG} {log} {options} --sign 01,example.com/log,key").strip()
    audit = f"vkmr verify --key key.01.vkey --log {log}"
    check(shell(audit).split()[-1], root)
    os.sync()
    for name, timing in measure({work: audit, **others(root)}, same_root=False).items():
        yield [name, duration(timing.median), duration(timing.cpu), f"{timing.memory_mib:.0f} MiB"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=PROJECT / "build", help="the build folder")
    options = parser.parse_args()

    def beside_plain(root):
        shell("seq -f %0100.0f 0 999999 > lines")
        return {
            "`cat` of its files": "find plain -type f | xargs cat > /dev/null",
            "`vkmr` on its entries as one file": f"vkmr --scheme rfc6962 --expect {root} lines",
        }

    def beside_ct(_):
        return {"`gzip -d` of its entries": "find ct/tile/data -type f | xargs cat | gzip -d > /dev/null"}

    os.environ["PATH"] = f"{options.build.resolve()}/bin{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shell("openssl genpkey -algorithm ed25519 -out key")
        print_table(["Work", "Time", "CPU time", "Memory"], [
            *rows("A million entries of 100 bytes", "plain", "1000000 --entry-size 100", beside_plain),
            *rows("196,608 gzipped CT entries", "ct", "196608 --kind ct --gzip", beside_ct),
        ])


if __name__ == "__main__":
    main()
