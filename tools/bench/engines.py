"""The suites that time the engines: on plain lines, on awkward work, and from build to build."""

import hashlib
import json
import os
import random
import shlex
import statistics
from collections.abc import Iterator, Sequence

from chart import draw_chart
from harness import (FULL_SIZE, THREADS, Contestant, Settings, duration, openssl_root, print_races,
                     print_table, race, root_from, shell, size_text)
from inputs import lines_file, make_folder, rndm, small_files

# With a named scheme, a file whose last records repeat still gets its line.
BITCOIN = "--scheme bitcoin"


def on_devices(devices: list[str], arguments: str, root: str) -> list[Contestant]:
    return [Contestant(name, f"vkmr --device {name} {arguments}", root) for name in devices]


def openssl(file: str, threads: int, root: str) -> Contestant:
    name = "OpenSSL, 1 thread" if threads == 1 else f"OpenSSL, {threads} threads"
    return Contestant(name, f"openssl_baseline {file} {threads}", root)


def sizes(settings: Settings) -> None:
    """Every device beside OpenSSL, from one line up"""
    results = {}
    for power in [*(p for p in (0, 10, 14, 18, 20, 22, 24, 25, 26, 27) if p < settings.largest),
                  settings.largest]:
        file = lines_file(power)
        root = openssl_root(file)
        # OpenSSL would take minutes on more lines than these.
        peers = [openssl(file, n, root) for n in sorted({1, THREADS}) if 2**power <= n * 2**22]
        group = race(*on_devices([*settings.devices, "auto"], file, root), *peers)
        results[f"W(2^{power})", os.path.getsize(file)] = {one.name: one.median for one in group}
        os.remove(file)

    names = list(next(iter(results.values())))
    print_table(["Input", "Size", *names], (
        [work, size_text(size), *(duration(times[n]) if n in times else "" for n in names)]
        for (work, size), times in results.items()
    ))
    print(f"W(2^{settings.largest}):\n")
    print_races([group])
    if settings.chart:
        series = {n: [(size, t[n]) for (_, size), t in results.items() if n in t] for n in names}
        settings.chart.write_text(draw_chart(series, size_text, duration))


def shapes(settings: Settings) -> None:
    """Other lengths and kinds of record"""
    generator = random.Random(1)

    def lines(count: int, size: int) -> str:
        return "".join(generator.randbytes(size // 2).hex() + "\n" for _ in range(count))

    def row(name: str, options: str, block: str) -> list[str]:
        with open("input", "w") as file:
            file.writelines([block] * max(1, round(settings.scaled(2**26) * 64.5 / len(block))))
        arguments = f"{options} input"
        root = root_from(f"vkmr --device {settings.devices[-1]} --cross-check {arguments}")
        peers = [openssl("input", THREADS, root)] if options == BITCOIN else []
        group = race(*on_devices(settings.devices, arguments, root), *peers)
        cells = [name, size_text(os.path.getsize("input")), *(duration(c.median) for c in group)]
        os.remove("input")  # Some file systems start writing a truncated file to disk at once.
        return cells if peers else [*cells, ""]

    usual = shell(rndm(min(settings.largest, 16)))
    print_table(["Records", "Size", *settings.devices, "OpenSSL"], (row(*shape) for shape in [
        ("1 to 126 bytes", BITCOIN, usual),
        ("The same, `--scheme rfc6962`", "--scheme rfc6962", usual),
        ("The same, with 1 MiB among every 65,536", BITCOIN, usual + lines(1, 2**20)),
        ("8 bytes", BITCOIN, lines(settings.scaled(400_000, least=100), 8)),
        ("4 KiB", BITCOIN, lines(settings.scaled(1000, least=10), 4096)),
        ("`--input hash`", f"{BITCOIN} --input hash", lines(65_000, 64)),
        ("`--input hex`, 256 bytes", f"{BITCOIN} --input hex", lines(8000, 512)),
    ]))


def in_chunks(file: str, size: int) -> Contestant:
    with open(file, "rb") as data, open("leaves", "w") as leaves:
        while chunk := data.read(size):
            print(hashlib.sha256(hashlib.sha256(chunk).digest()).hexdigest(), file=leaves)
    command = f"vkmr --device cpu --chunk-size {size} < {file}"
    root = root_from("vkmr --input hash < leaves")
    return Contestant(f"`cpu`, chunks of {size} bytes", command, root)


def ratio_races(settings: Settings) -> Iterator[Sequence[Contestant]]:
    power = min(settings.largest, FULL_SIZE)
    big, medium, small = (lines_file(power - less) for less in (0, 2, 4))
    root = openssl_root(big)
    if "vulkan" in settings.devices:
        yield race(Contestant(f"W(2^{power}) on `cpu`", f"vkmr --device cpu {big}", root),
                   Contestant("`vulkan`, cross-checked",
                              f"vkmr --device vulkan --cross-check {big}", root))
    yield race(in_chunks(big, 2**12), in_chunks(big, 2**20))

    count = small_files(settings, medium)
    roots = shell('for f in parts/*; do echo "$(openssl_baseline $f 1)  $f"; done')
    many = Contestant(f"W(2^{power - 2}) as {count:,} files", f"vkmr {BITCOIN} parts/*", roots)
    yield race(many, *on_devices(settings.devices[1:], f"{BITCOIN} parts/*", roots),
               Contestant("As one file", f"vkmr {medium}", openssl_root(medium)))

    root, proofs = openssl_root(small), f"vkmr prove --all {small}"
    shell(f"{proofs} | tail -n 1000 | vkmr verify {BITCOIN} --root {root} --size {2**power // 16}")
    yield race(Contestant(f"W(2^{power - 4})", f"vkmr {small}", root),
               Contestant("`--cross-check`", f"vkmr --cross-check {small}", root),
               Contestant("`prove --all > /dev/null`", f"{proofs} > /dev/null"))

    fewer = lines_file(power - 6)
    shell(f"vkmr prove --all {fewer} > proofs")
    verify, passed = f"vkmr verify --root {openssl_root(fewer)} proofs", f"OK: {2**power // 64} "
    yield race(Contestant(f"`prove --all` of W(2^{power - 6})",
                          f"vkmr prove --all {fewer} > /dev/null"),
               Contestant("`verify` of those proofs", verify, passed),
               Contestant("The same on one thread", f"{verify} --threads 1", passed))


def pipes(settings: Settings) -> Iterator[Sequence[Contestant]]:
    """`rndm | vkmr` beside a bare read loop, and behind a slow writer"""
    power = min(settings.largest, FULL_SIZE)
    file, writer = lines_file(power), rndm(power)
    root = openssl_root(file)
    yield race(Contestant("`rndm | dd bs=1M`", f"{writer} | dd bs=1M of=/dev/null"),
               Contestant("`rndm | vkmr`", f"{writer} | vkmr", root))
    yield race(Contestant(f"W(2^{power}) on `cpu`", f"vkmr --device cpu {file}", root),
               Contestant("`rndm | vkmr --device cpu`", f"{writer} | vkmr --device cpu", root))
    slow = "for i in $(seq 100); do echo $i; sleep 0.01; done"
    yield race(Contestant("A slow writer into `cat`", f"{slow} | cat"),
               Contestant("Into `vkmr`", f"{slow} | vkmr", root_from("seq 100 | vkmr")), runs=1)


def ratios(settings: Settings) -> None:
    """Chunks, many files and proofs beside the plain case, and the GPU beside its floor"""
    print_races(ratio_races(settings))
    if "vulkan" not in settings.devices:
        return
    stages = json.loads(shell("vkmr bench --json --device vulkan"))["stages"]
    upload_rate = stages[0]["ceiling"] or stages[-1]["ceiling"]

    def row(power: int) -> list[str]:
        file, line = lines_file(power), lines_file(0)
        whole, start = race(*on_devices(["auto"], file, openssl_root(file)),
                            *on_devices(["vulkan"], line, openssl_root(line)))
        floor = start.median + os.path.getsize(file) / upload_rate
        return [f"W(2^{power})", *map(duration, (whole.median, floor)),
                f"{whole.median / floor:.2f}"]

    powers = sorted({min(settings.largest, FULL_SIZE), settings.largest})
    print_table(["Work", "Time", "The floor", "Ratio"], map(row, powers))


def library(settings: Settings) -> None:
    """The C library on records in memory, timed inside its process"""
    power = min(settings.largest, FULL_SIZE)
    file = lines_file(power)
    root = openssl_root(file)
    for device in [*settings.devices, "auto"]:
        print(shell(f"library_bench {device} {2**power} {root}"))
    print_races([race(openssl(file, THREADS, root))])


def builds(settings: Settings) -> None:
    """These programs beside those in the folder that --against names"""
    path = shlex.quote(f"{settings.against}/")
    power = settings.largest
    big, line = lines_file(power), lines_file(0)
    parts = small_files(settings, lines_file(power - 2))
    files = settings.scaled(100_000, least=10)
    make_folder("small", files, 4096)
    make_folder("large", 64, settings.scaled(16 << 20, least=4096))
    devices = [*settings.devices, "auto"]
    # Each @ stands for the folder of one build.
    works = {
        **{f"W(2^{power}), `{name}`": f"@vkmr --device {name} {big}" for name in devices},
        "The same in chunks of 16K, `cpu`": f"@vkmr --device cpu --chunk-size 16K {big}",
        "`rndm | vkmr`": f"@{rndm(power)} | @vkmr",
        f"W(2^{power - 2}) as {parts:,} files": f"@vkmr {BITCOIN} parts/*",
        f"`-r`, {files:,} files of 4 KiB": "@vkmr -r small",
        "`-r`, 64 large files": "@vkmr -r large",
        **{f"One line, `{name}`": f"@vkmr --device {name} {line}" for name in devices[1:]},
        "One line, no options": f"@vkmr {line}",
    }

    def row(work: str, command: str) -> list[str]:
        old, new = command.replace("@", path), command.replace("@", "")
        # These untimed runs also fill each build's cache of shaders.
        roots = shell(new, prints=shell(old))
        before, after = race(Contestant("", old, roots), Contestant("", new, roots),
                             runs=settings.scaled(1000, least=3), patience=5)
        turns = [a / b for a, b in zip(after.seconds, before.seconds, strict=False)]
        ratio = statistics.median(turns)
        # About two standard errors of that median, from the median of the deviations.
        error = 3.7 * statistics.median(abs(turn - ratio) for turn in turns) / len(turns) ** 0.5
        return [work, duration(before.median), duration(after.median),
                f"{ratio:.3f} ± {error:.3f}", str(len(turns))]

    print_table(["Work", "The other build", "This one", "This over the other", "Turns"],
                (row(*work) for work in works.items()))
