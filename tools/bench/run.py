#!/usr/bin/env python3
"""Times whole processes in turns with their peers, checks their roots, and prints tables.

The inputs are written under TMPDIR. Run tools/test.sh first, which builds the programs and, in the
folder tools/ beside theirs, the peers openssl_baseline and library_bench. `builds` needs neither.
"""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import engines
import jobs
from harness import FULL_SIZE, PROJECT, Settings, print_races

# A suite prints its own tables, or yields races for the common one.
SUITES: list[Callable[[Settings], jobs.Races | None]] = [
    engines.sizes, engines.shapes, engines.pipes, engines.ratios, engines.library, engines.builds,
    jobs.archives, jobs.datasets, jobs.sums, jobs.repairs, jobs.trees, jobs.logs, jobs.ethereum,
]


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> None:
    suites = {suite.__name__: suite for suite in SUITES}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="suites:\n" + "\n".join(f"  {name:10}{s.__doc__}" for name, s in suites.items()))
    parser.add_argument("suites", nargs="+", choices=suites, metavar="SUITE")
    parser.add_argument("--programs", type=absolute, default=PROJECT / "build/bin", metavar="DIR",
                        help="the folder of vkmr and rndm; build/bin by default")
    parser.add_argument("--against", type=absolute, metavar="DIR", help="another, for `builds`")
    parser.add_argument("--largest", type=int, choices=range(12, 33), default=FULL_SIZE,
                        metavar="N", help="up to 2^N lines; 26 by default, and 12 for a quick try")
    parser.add_argument("--no-gpu", action="store_true", help="leave out --device vulkan")
    parser.add_argument("--chart", type=absolute, metavar="FILE", help="draw `sizes` as SVG")
    options = parser.parse_args()
    if "builds" in options.suites and not options.against:
        parser.error("builds needs --against")
    # Otherwise a program elsewhere on the PATH would be measured in its place.
    if not all((options.programs / name).is_file() for name in ("vkmr", "rndm")):
        parser.error(f"{options.programs} lacks vkmr or rndm")

    folders = [options.programs, options.programs.parent / "tools", os.environ["PATH"]]
    os.environ["PATH"] = os.pathsep.join(map(str, folders))
    devices = ["cpu"] if options.no_gpu else ["cpu", "vulkan"]
    for name in options.suites:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            races = suites[name](Settings(options.largest, devices, options.against, options.chart))
            if races:
                print_races(races)


if __name__ == "__main__":
    main()
