#!/usr/bin/env python3
"""Writes a transparency log of made-up entries, for tests and benchmarks, and prints its root.

It shares no code with vkmr. Keys are files from `openssl genpkey`, and openssl does the signing.
"""

import argparse
import base64
import gzip
import hashlib
import random
import subprocess
import tempfile
from pathlib import Path

ORIGIN = "example.com/log"
SECONDS = 1700000000


def sha256(data):
    return hashlib.sha256(data).digest()


def sized(data, width):
    return len(data).to_bytes(width, "big") + data


def entry(kind, index, options):
    """Returns the record, and its bytes in a bundle."""
    text = b"%0*d" % (options.entry_size, index + (1 << 40) * (index == options.fork))
    if kind == "tiles":
        return text, sized(text, 2)
    if kind == "go":
        record = b"%s v1\n%s v1/go.mod\n" % (text, text)
        return record, record + b"\n"
    # As large as real entries, and as compressible.
    is_precertificate = index % 2
    certificate = text + random.Random(index).randbytes(330) + random.Random(index % 7).randbytes(350)
    hashed = SECONDS.to_bytes(8, "big") + is_precertificate.to_bytes(2, "big") + bytes(32 * is_precertificate)
    hashed += sized(certificate, 3) + sized(b"\0" + sized(index.to_bytes(5, "big"), 2), 2)
    rest = sized(certificate * 2, 3) * is_precertificate + sized(bytes(32 * (index % 3)), 2)
    return b"\0\0" + hashed, hashed + rest


def write_tiles(folder, items, pack=bytes):
    for number, start in enumerate(range(0, len(items), 256)):
        tile = items[start:start + 256]
        *upper, last = f"{number:,}".zfill(3).split(",")
        path = folder.joinpath(*(f"x{group:0>3}" for group in upper), last)
        if len(tile) < 256:
            path = path.with_suffix(".p") / str(len(tile))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pack(b"".join(tile)))


def write_log(options):
    """Returns the root."""
    entries = [entry(options.kind, index, options) for index in range(options.size)]
    tiles = options.folder / ("tile/8" if options.kind == "go" else "tile")
    bundles = tiles / ("entries" if options.kind == "tiles" else "data")
    write_tiles(bundles, [stored for _, stored in entries], gzip.compress if options.gzip else bytes)
    nodes = [sha256(b"\0" + record) for record, _ in entries]
    for level in range(64):
        if level % 8 == 0:
            write_tiles(tiles / str(level // 8), nodes[:options.size >> level])
        pairs = [nodes[at:at + 2] for at in range(0, len(nodes), 2)]
        nodes = [sha256(b"\1" + b"".join(pair)) if len(pair) == 2 else pair[0] for pair in pairs]
    return nodes[0] if nodes else sha256(b"")


def openssl(*arguments):
    return subprocess.check_output(["openssl", *arguments])


def sign(key, message, *options):
    with tempfile.NamedTemporaryFile() as file:
        file.write(message)
        file.flush()
        return openssl("pkeyutl", "-sign", "-rawin", "-inkey", key, "-in", file.name, *options)


def signature_line(signer, text, size, root):
    """Also writes the verifier key into KEY.TYPE.vkey."""
    kind, name, key = signer.split(",")
    der = openssl("pkey", "-in", key, "-pubout", "-outform", "DER")
    public = {"01": der[-32:], "04": der[-32:], "06": der[-1312:]}.get(kind, der)
    prefix = name.encode() + b"\n" + bytes.fromhex(kind)
    key_id = sha256({"02": der, "05": prefix + sha256(der)}.get(kind, prefix + public))[:4]
    Path(f"{key}.{kind}.vkey").write_text(f"{name}+{key_id.hex()}+{base64.b64encode(prefix[-1:] + public).decode()}\n")

    time, head = SECONDS.to_bytes(8, "big"), size.to_bytes(8, "big") + root
    body = {
        "01": lambda: sign(key, text),
        "02": lambda: sign(key, text, "-digest", "sha256"),
        "04": lambda: time + sign(key, b"cosignature/v1\ntime %d\n" % SECONDS + text),
        "05": lambda: time + b"\4\3" + sized(sign(key, b"\0\1" + time + head, "-digest", "sha256"), 2),
        "06": lambda: time + sign(
            key, b"subtree/v1\n\0" + sized(name.encode(), 1) + time + sized(ORIGIN.encode(), 1) + bytes(8) + head),
    }[kind]()
    return f"\u2014 {name} {base64.b64encode(key_id + body).decode()}\n".encode()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="an older log there keeps its partial tiles")
    parser.add_argument("size", type=int)
    parser.add_argument("--kind", choices=["tiles", "ct", "go"], default="tiles")
    parser.add_argument("--gzip", action="store_true")
    parser.add_argument("--entry-size", type=int, default=1, help="entry N of `tiles` is N, padded to this")
    parser.add_argument("--fork", type=int, help="make this entry another")
    parser.add_argument("--sign", action="append", default=[], metavar="TYPE,NAME,KEY")
    options = parser.parse_args()

    options.folder.mkdir(exist_ok=True)
    root = write_log(options)
    text = f"{ORIGIN}\n{options.size}\n{base64.b64encode(root).decode()}\n".encode()
    lines = [signature_line(signer, text, options.size, root) for signer in options.sign]
    (options.folder / ("latest" if options.kind == "go" else "checkpoint")).write_bytes(b"".join([text, b"\n", *lines]))
    print(root.hex())


if __name__ == "__main__":
    main()
