#!/usr/bin/env python3
"""Times whole vkmr processes against an OpenSSL baseline, and checks that all roots agree.

Prints the tables of docs/performance.md and draws its chart. Run tools/test.sh first: it builds
the programs and the baseline.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from chart import draw_chart

PROJECT = Path(__file__).resolve().parent.parent
RUNS = 5
# A command is not repeated once it has had this long.
PATIENCE_SECONDS = 3
# The baseline would take minutes on more.
BASELINE_LINES_PER_THREAD = 2**22
POWERS = [0, 10, 14, 18, 20, 22, 24, 25, 26, 27, 28]


@dataclass
class Timing:
    first: float
    median: float
    cpu: float
    memory_mib: float
    root: str


def run_once(command):
    """Returns wall seconds, resource usage and the root. A string is a shell pipeline."""
    start = time.perf_counter()
    with subprocess.Popen(command, shell=isinstance(command, str), stdout=subprocess.PIPE) as child:
        root = child.stdout.read().decode()[:64]
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = status
    if status != 0:
        sys.exit(f"failed: {command}")
    return seconds, usage, root


def measure(commands, same_root=True):
    """Times commands, which take turns, so that drift favours none."""
    runs = {name: [] for name in commands}
    for _ in range(RUNS):
        for name, command in commands.items():
            if sum(seconds for seconds, _, _ in runs[name]) < PATIENCE_SECONDS:
                runs[name].append(run_once(command))
    if same_root and len({root for done in runs.values() for _, _, root in done}) != 1:
        sys.exit(f"the roots differ: {commands}")
    return {
        name: Timing(
            first=done[0][0],
            median=statistics.median(seconds for seconds, _, _ in done),
            cpu=statistics.median(usage.ru_utime + usage.ru_stime for _, usage, _ in done),
            memory_mib=max(usage.ru_maxrss for _, usage, _ in done) / 1024,
            root=done[0][2],
        )
        for name, done in runs.items()
    }


def duration(seconds):
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def size_text(size):
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:.3g} {unit}"
    return f"{size} B"


def print_table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def rndm(power):
    return ["rndm", "42", str(2**power), "127"]


def on_devices(devices, *arguments):
    return {device: ["vkmr", "--device", device, *arguments] for device in devices}


def compare_sizes(file, devices, largest, chart):
    cores = os.cpu_count()
    baselines = {"OpenSSL, 1 thread": 1, f"OpenSSL, {cores} threads": cores}
    powers = sorted({power for power in POWERS if power < largest} | {largest})
    with file.open("wb") as out:
        subprocess.run(rndm(largest), stdout=out, check=True)
        os.fsync(out.fileno())

    # Each size is the start of the next larger one.
    results = {}
    for power in reversed(powers):
        if power < largest:
            size = subprocess.check_output(" ".join(rndm(power)) + " | wc -c", shell=True)
            os.truncate(file, int(size))
        commands = on_devices([*devices, "auto"], file)
        for name, threads in baselines.items():
            if 2**power <= threads * BASELINE_LINES_PER_THREAD:
                commands[name] = ["openssl_baseline", file, str(threads)]
        results[power] = file.stat().st_size, measure(commands)

    names = [*devices, "auto", *baselines]
    print_table(
        ["Input", "Size", *names],
        [
            [f"W(2^{power})", size_text(size)]
            + [duration(timings[name].median) if name in timings else "" for name in names]
            for power, (size, timings) in sorted(results.items())
        ],
    )
    print_table(
        ["Input", "Device", "First run", "Median", "CPU time", "Peak memory"],
        [
            [f"W(2^{power})", name, *map(duration, (timing.first, timing.median, timing.cpu))]
            + [f"{timing.memory_mib:.0f} MiB"]
            for power in powers[-3::2]
            for name, timing in results[power][1].items()
        ],
    )
    series = {
        name: sorted((size, got[name].median) for size, got in results.values() if name in got)
        for name in names
    }
    chart.write_text(draw_chart(series, size_text, duration))


def shapes():
    """Yields a name, vkmr's options, and some megabytes of input that are repeated."""
    generator = random.Random(1)

    def lines(count, size):
        return b"".join(generator.randbytes(size // 2).hex().encode() + b"\n" for _ in range(count))

    usual = subprocess.check_output(rndm(16))
    yield "1 to 126 bytes", [], usual
    yield "The same, `--scheme rfc6962`", ["--scheme", "rfc6962"], usual
    yield "The same, with 1 MiB among every 65,536", [], usual + lines(1, 2**20)
    yield "8 bytes", [], lines(400_000, 8)
    yield "4 KiB", [], lines(1000, 4096)
    yield "`--input hash`", ["--input", "hash"], lines(65_000, 64)
    yield "`--input hex`, 256 bytes", ["--input", "hex"], lines(8000, 512)


def compare_shapes(file, devices, power):
    rows = []
    written = None
    for name, options, block in shapes():
        if block is not written:
            file.unlink()  # Some file systems start writing a truncated file to disk at once.
            with file.open("wb") as out:
                for _ in range(max(1, round(2**power * 64.5 / len(block)))):
                    out.write(block)
            written = block
        timings = measure(on_devices(devices, *options, file)).values()
        rows.append([name, size_text(file.stat().st_size), *(duration(t.median) for t in timings)])
    print_table(["Records", "Size", *devices], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=PROJECT / "build", help="the build folder")
    parser.add_argument("--largest", type=int, default=24, metavar="N", help="up to 2^N lines")
    parser.add_argument("--no-gpu", action="store_true", help="leave out --device vulkan")
    parser.add_argument("--chart", type=Path, default=PROJECT / "docs" / "performance.svg")
    options = parser.parse_args()

    build = options.build.resolve()
    os.environ["PATH"] = os.pathsep.join([f"{build}/bin", f"{build}/tools", os.environ["PATH"]])
    devices = ["cpu"] if options.no_gpu else ["cpu", "vulkan"]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "input"
        compare_sizes(file, devices, options.largest, options.chart)
        compare_shapes(file, devices, min(options.largest, 26))


if __name__ == "__main__":
    main()
