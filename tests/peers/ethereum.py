#!/usr/bin/env python3
"""Holds vkmr to OpenZeppelin's library and merkletreejs on random lists of every type.

It needs node, and npm to install those packages into a temporary folder.
"""

import argparse
import csv
import json
import os
import random
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PEERS = f"node {shlex.quote(str(PROJECT / 'tests/peers/ethereum_peers.js'))}"
FIXED = ["address", "bool", *(f"{kind}{size * scale}" for size in range(1, 33) for kind, scale in [("uint", 8), ("int", 8), ("bytes", 1)])]
TYPES = [*FIXED, *(f"{kind}[]" for kind in FIXED), *(f"{kind}[2]" for kind in FIXED), *["string", "bytes"] * 20]


def shell(command):
    return subprocess.check_output(command, shell=True, text=True)


def value_of(kind):
    if kind.endswith("]"):
        element, length = kind[:-1].split("[")
        return [value_of(element) for _ in range(int(length or random.randrange(4)))]
    if kind == "bool":
        return random.random() < 0.5
    if kind == "string":
        return "s" + "".join(random.choices('ab ,;\t"\\\né€😀', k=random.randrange(150)))
    if "int" not in kind:
        return "0x" + random.randbytes({"address": 20, "bytes": random.randrange(300)}.get(kind) or int(kind[5:] or 0)).hex()
    bits = int(kind.partition("int")[2])
    number = random.choice([0, 2**bits - 1, random.getrandbits(bits), random.getrandbits(random.randrange(bits))])
    return str(number - (2 ** (bits - 1) if kind.startswith("int") else 0))


def make_list(folder, types):
    """Returns the options that describe its rows."""
    folder.mkdir()
    rows = [[value_of(kind) for kind in types] if types else value_of("bytes32") for _ in range(random.randint(1, 40))]
    sorts = random.random() < 0.5
    (folder / "list.json").write_text(json.dumps({"types": types, "rows": rows, "sorts": sorts}))
    with open(folder / "list.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter=random.choice(",;\t"), quoting=csv.QUOTE_ALL)
        writer.writerows([cell if isinstance(cell, str) else json.dumps(cell) for cell in row] if types else [row] for row in rows)

    described = f"--types '{','.join(types)}'" if types else "--input hash"
    options = f"{described} {'--sort' if sorts else '--no-sort'} list.csv 2>> messages"
    chosen = ",".join(map(str, random.sample(range(len(rows)), random.randint(1, len(rows)))))
    prove = f"vkmr prove --scheme openzeppelin {options}"
    shell(f"cd {folder}; {prove} --format openzeppelin > dump.json && {prove} --all | jq -s . > proofs.json && "
          f"{prove} --format multiproof --index {chosen} > multiproof.json && vkmr --scheme keccak --json {options} > keccak.json "
          "|| { cat messages >&2; false; }")
    return described


def check_against_peers():
    kinds = random.sample(TYPES, len(TYPES))
    lists = [None] * 5
    while kinds:
        lists.append([kinds.pop() for _ in range(min(len(kinds), random.randint(1, 6)))])
    described = {f"list{number}": make_list(Path(f"list{number}"), types) for number, types in enumerate(lists)}
    shell(f"{PEERS} check {' '.join(described)}")
    for folder, options in described.items():
        shell(f"cd {folder}; vkmr prove --tree their-dump.json --format openzeppelin | cmp - dump.json && "
              f"vkmr verify --scheme openzeppelin {options} --root $(jq -r '.tree[0]' dump.json) their-multiproof.json")
    print(f"{len(lists)} lists agree with OpenZeppelin's library and merkletreejs\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=PROJECT / "build", help="the build folder")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    random.seed(options.seed)
    os.environ["PATH"] = f"{options.build.resolve()}/bin{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["NODE_PATH"] = f"{folder}/node_modules"
        shutil.copy(PROJECT / "tests/peers/package.json", ".")
        shell("npm install --ignore-scripts")
        check_against_peers()


if __name__ == "__main__":
    main()
