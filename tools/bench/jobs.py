"""The suites that time whole jobs beside the programs that people would otherwise use."""

import hashlib
import json
import os
import random
import re
import shlex
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from engines import on_devices
from harness import (PROJECT, THREADS, Contestant, Settings, duration, openssl_root, print_races,
                     print_table, race, root_from, shell)
from inputs import make_folder, rndm

Races = Iterator[Sequence[Contestant]]
TESTS = shlex.quote(str(PROJECT / "tests"))


def check_proofs(prove: str, trusted: str) -> None:
    shell(f"{prove} | tail -n 1000 | vkmr verify {trusted}", prints="OK: ")


def archives(settings: Settings) -> Races:
    """Archives and parts; needs igzip, bgzip and zstd"""
    each = f"xargs -P {THREADS} -n 1"
    shell(f"rndm 42 {settings.scaled(2**24, least=2048)} 127 > lines; split -n l/100 lines p-; "
          f"split -n l/32 lines g-; ls g-* | {each} igzip --rm; "
          f"igzip -k lines & zstd -q -T0 lines; bgzip -@ {THREADS} -l 1 < lines > lines.bgz; wait")
    root = openssl_root("lines")
    yield race(Contestant("One file", "vkmr lines", root),
               Contestant("`--concat`, 100 parts", "vkmr --concat p-*", root))
    for file, peer in [("lines.gz", "igzip -dc"), ("lines.zst", "zstdcat"),
                       ("lines.bgz", f"bgzip -@ {THREADS} -dc")]:
        yield race(Contestant(f"`{peer} | vkmr`", f"{peer} < {file} | vkmr", root),
                   Contestant(f"`-d {file}`", f"vkmr -d {file}", root))
    yield race(Contestant(f"{THREADS} `igzip`", f"ls g-* | {each} igzip -dc > /dev/null"),
               Contestant("`-d --concat`, 32 gzip parts", "vkmr -d --concat g-*", root))


def datasets(settings: Settings) -> Races:
    """States, lists of proofs and folders; needs openssl"""
    count, asked = settings.scaled(2**24, least=2048), settings.scaled(10**6, least=10)
    shell(f"rndm 42 {count} 127 > lines")
    root = openssl_root("lines")
    shell("head -n -1000 lines | vkmr --save-state state; tail -n 1000 lines > new")
    shell(f"shuf -i 0-{count - 1} -n {asked} > indexes")
    # Short lines repeat, and each repeat would be proved.
    shell(f"awk 'length > 9 && NR % 15 == 0' lines | head -n {asked} | shuf > records")
    proofs = {kind: f"vkmr prove --{kind}-from {kind} lines" for kind in ("indexes", "records")}
    for prove in proofs.values():
        check_proofs(prove, f"--scheme bitcoin --root {root} --size {count}")
    yield race(
        Contestant(f"The root of {count:,} lines", "vkmr lines", root),
        Contestant("`--resume`, given 1,000 new lines", "vkmr --resume state < new", root),
        Contestant("The same with `--skip-saved`", "vkmr --resume state --skip-saved lines", root),
        Contestant("`count`", "vkmr count lines", str(count)),
        *(Contestant(f"`prove`, {asked:,} {kind}", f"{prove} > /dev/null")
          for kind, prove in proofs.items()))

    for files, size in [(settings.scaled(100_000), 4096), (64, settings.scaled(64 << 20)),
                        (settings.scaled(10**6), 0)]:
        make_folder("folder", files, size)
        shell("(cd folder; find * -type f | LC_ALL=C sort | xargs sha256sum) > sums")
        # Without -n, xargs would give a few files all to one process.
        each = min(1000, max(1, files // THREADS))
        peer = f"find folder -type f | xargs -P {THREADS} -n {each} openssl dgst > /dev/null"
        yield race(Contestant(f"`-r`, {files:,} files of {size:,} bytes", "vkmr -r folder",
                              openssl_root("sums")),
                   Contestant("`xargs -P openssl dgst`", peer))
        shell("rm -r folder")


def chunk_root(file: str) -> str:
    """The root of `vkmr sum`, from leaves that Python has hashed."""
    with open(file, "rb") as data, open("leaves", "w") as leaves:
        while chunk := data.read(16384):
            print(hashlib.sha256(b"\0" + chunk).hexdigest(), file=leaves)
    return root_from("vkmr --scheme rfc6962 --input hash < leaves")


def sums(settings: Settings) -> Races:
    """Files and folders; needs b3sum, fsverity and veritysetup"""
    shell(f"mkdir one; {rndm(settings.largest)} > one/data; truncate -s /4096 one/data")
    root = chunk_root("one/data")
    folder_root = root_from(f"echo '{root}  data' | vkmr --scheme rfc6962")
    yield race(Contestant("`b3sum`", "b3sum one/data"),
               Contestant("`vkmr sum`", "vkmr sum one/data", root),
               *on_devices(settings.devices, "--scheme rfc6962 --chunk-size 16K one/data", root),
               Contestant("`vkmr sum` of its folder", "vkmr sum one", folder_root))
    for scheme, peer in [("fsverity", "fsverity digest --compact one/data"),
                         ("dmverity", "veritysetup format --salt=- one/data hashes")]:
        theirs = Contestant(f"`{peer}`", peer)
        root = re.findall("[0-9a-f]{64}", theirs.run())[-1]
        ours = f"vkmr sum --scheme {scheme} one/data" + " --save-tree ours" * (scheme == "dmverity")
        yield race(Contestant(f"`{ours}`", ours, root), theirs)
    shell("rm -r one")

    for files, size in [(settings.scaled(18_000), 90_000), (settings.scaled(10**6), 0)]:
        make_folder("folder", files, size)
        root = shell("vkmr sum --cross-check folder")
        peer = "find folder -type f | xargs b3sum > /dev/null"
        yield race(Contestant("`find | xargs b3sum`", peer),
                   Contestant(f"`vkmr sum`, {files:,} files of {size:,} bytes", "vkmr sum folder",
                              root))
        shell("rm -r folder")


def repairs(settings: Settings) -> None:
    """100 bad chunks, mended from a local server; needs nginx, rsync and zsync"""
    shell(f"mkdir site; {rndm(settings.largest)} > site/data; cp site/data copy; "
          "vkmr sum --save-tree tree site/data; cd site; zsyncmake -b 16384 -u data data")
    chunks = os.path.getsize("copy") // 16384
    bad = random.Random(1).sample(range(chunks), min(100, chunks // 2))
    root = chunk_root("site/data")

    def row(name: str, command: str) -> list[str]:
        times = []
        for _ in range(3):
            with open("copy", "r+b") as copy:
                for chunk in bad:
                    os.pwrite(copy.fileno(), b"\0", chunk * 16384)
            os.sync()
            script = (f"TIMEFORMAT=%R; {{ time {command} > /dev/null 2>&1; }} 2>&1; sleep 0.1; "
                      "awk '{ sent += $10 } END { print sent + 0 }' $ACCESS_LOG")
            seconds, sent = shell(f"{TESTS}/support/nginx.sh site {shlex.quote(script)}").split()
            shell("cmp copy site/data; status=$?; rm -f copy.zs-old; exit $status")
            times.append(float(seconds))
        ratio = f"{int(sent) / (len(bad) * 16384):.2f}" if int(sent) else ""
        return [name, duration(statistics.median(times)), ratio]

    print_races([race(Contestant("`vkmr sum`", "vkmr sum copy", root))])
    print_table(["Repair", "Time", "Fetched, over the damaged bytes"], (row(*work) for work in [
        ("`vkmr repair`", "vkmr repair --tree tree --from $URL/data copy"),
        ("`rsync --inplace -c`, from disk", "rsync --inplace --no-whole-file -c site/data copy"),
        ("`zsync`", "zsync -o copy $URL/data.zsync")]))


def write_edits(count: int) -> list[int]:
    """Writes a sed script that changes, deletes and inserts lines. Returns their indexes."""
    places = sorted(random.Random(1).sample(range(1, count, 1000), min(100, count // 1000)))
    edits = [f"{place}{('s/$/!/', 'd', 'i!')[i % 3]}\n" for i, place in enumerate(places)]
    Path("edits").write_text("".join(edits))
    return [place - 1 for place in places]


def checked_diff(name: str, operands: str, places: list[int]) -> Contestant:
    found = shell(f"vkmr --json --diff {operands}", status=1).splitlines()
    if [json.loads(line)["old"][0] for line in found] != places:
        sys.exit(f"vkmr --diff {operands}: did not find the edits that were made")
    return Contestant(name, f"vkmr --diff {operands}", status=1)


def trees(settings: Settings) -> Races:
    """Saved trees and --diff; needs 8 GB of disk, and 4 GB of memory for GNU diff"""
    count, edit = settings.scaled(2**24, least=4096), "LC_ALL=C sed -f edits"
    places = write_edits(count)
    shell(f"rndm 42 {count} 127 > old; {edit} old > new; cp old copy; vkmr --save-tree tree old")
    root = openssl_root("old")
    yield race(Contestant(f"The root of {count:,} lines", "vkmr --device cpu old", root),
               Contestant("With `--save-tree`", "vkmr --device cpu --save-tree tree old", root),
               checked_diff(f"`--diff TREE FILE`, {len(places)} edits", "tree new", places),
               checked_diff("`--diff FILE FILE`", "old new", places),
               Contestant("GNU `diff`", "diff old new", status=1),
               Contestant("`cmp`, to the end of two equal files", "cmp old copy"))

    equal = settings.scaled(10**6, least=4096)
    write_edits(equal)
    shell(f"rm copy tree; yes | head -n {equal} > old; {edit} old > new")
    yield race(Contestant(f"The root of {equal:,} equal lines", "vkmr < old", openssl_root("old")),
               Contestant("`--diff FILE FILE`", "vkmr --diff old new", status=1),
               Contestant("GNU `diff`", "diff old new", status=1))

    for size in [count, 10 * count]:
        pipes = f"<(rndm 42 {size} 127) <(rndm 42 {size} 127 | {edit})"
        yield race(checked_diff(f"`--diff`, two pipes of {size:,} lines", pipes, write_edits(size)))

    size = 4 * count
    root = root_from(f"seq {size} | vkmr --save-tree tree")
    shell(f"shuf -i 0-{size - 1} -n {settings.scaled(100_000)} > indexes")
    requests = [f"--record {size // 5}", f"--index {size // 5}", "--indexes-from indexes"]
    proofs = [f"vkmr prove --tree tree {request}" for request in requests]
    for prove in proofs:
        check_proofs(prove, f"--scheme bitcoin --root {root} --size {size}")
    yield race(Contestant(f"`cat` of a tree of {size:,} records", "cat tree > /dev/null"),
               *(Contestant(f"`{prove}`", f"{prove} > /dev/null") for prove in proofs))


def audit(name: str, folder: str, options: str) -> Contestant:
    signer = "--sign 01,example.com/log,key"
    root = root_from(f"{TESTS}/support/make_log.py {folder} {options} {signer}")
    return Contestant(name, f"vkmr verify --key key.01.vkey --log {folder}", root)


def logs(settings: Settings) -> Races:
    """Audits of local logs beside the least that they could take; needs openssl"""
    count = settings.scaled(10**6)
    shell(f"openssl genpkey -algorithm ed25519 -out key; seq -f %0100.0f 0 {count - 1} > lines")
    plain = audit(f"{count:,} entries of 100 bytes", "plain", f"{count} --entry-size 100")
    yield race(plain, Contestant("`cat` of its files", "find plain -type f | xargs cat >/dev/null"),
               Contestant("Its entries as one file", "vkmr --scheme rfc6962 lines", plain.prints))
    count = settings.scaled(196_608)
    unpack = "find ct/tile/data -type f | xargs cat | gzip -d > /dev/null"
    yield race(audit(f"{count:,} gzipped CT entries", "ct", f"{count} --kind ct --gzip"),
               Contestant("`gzip -d` of its entries", unpack))


def ethereum(settings: Settings) -> Races:
    """Typed rows beside OpenZeppelin's library and merkletreejs, on one core; needs node and npm"""
    count = settings.scaled(100_000, least=8)
    one_core = f"taskset -c {min(os.sched_getaffinity(0))}"
    peers, vkmr = f"{one_core} node ethereum_peers.js", f"{one_core} vkmr"
    shell(f"cp {TESTS}/peers/{{package.json,ethereum_peers.js}} . && npm install --ignore-scripts")
    shell(f"{peers} rows {count} > rows.csv")
    typed = "--types address,uint256 rows.csv --scheme"
    for scheme, peer in [("keccak", "merkletreejs"), ("openzeppelin", "openzeppelin")]:
        root = root_from(f"{vkmr} {typed} {scheme}")
        yield race(Contestant(f"`{scheme}`, {count:,} rows", f"{vkmr} {typed} {scheme}", root),
                   Contestant("Its peer", f"{peers} {peer} rows.csv", root))

    prove, trusted = f"{vkmr} prove {typed} {scheme}", f"--scheme {scheme} --types address,uint256"
    check_proofs(f"{prove} --all", f"{trusted} --root {root}")
    yield race(Contestant("All their proofs", f"{prove} --all > /dev/null"),
               Contestant("Its peer", f"{peers} {peer} rows.csv proofs", root))
    for size in [10 * count, 100 * count]:
        shell(f"seq -f '0x%040.0f,1000000000000000000000' {size} > rows.csv")
        root = root_from(f"{vkmr} {typed} {scheme}")
        check_proofs(f"{prove} --index 7", f"{trusted} --root {root}")
        yield race(Contestant(f"`{scheme}`, {size:,} rows", f"{vkmr} {typed} {scheme}", root))
