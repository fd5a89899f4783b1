#!/usr/bin/env python3
"""Checks more than 2^32 records, and a record of more than 4 GiB, against roots from hashlib.

Usage: tests/peers/beyond_32_bits.py DEVICE...
It takes the vkmr on PATH, and minutes on a small machine.
"""

import hashlib
import json
import subprocess
import sys

BEYOND = 2**32 + 5


def sha256d(*pieces):
    inner = hashlib.sha256()
    for piece in pieces:
        inner.update(piece)
    return hashlib.sha256(inner.digest()).digest()


def root_of_equal_records_and_a_last(count):
    """Each level is a run of equal nodes and one that differs."""
    usual, last = sha256d(b"a"), sha256d(b"z")
    while count > 1:
        last = sha256d(usual if count % 2 == 0 else last, last)
        usual = sha256d(usual, usual)
        count = (count + 1) // 2
    return last


def root_around_zeros(size):
    mebibyte = bytes(2**20)
    zeros = sha256d(*[mebibyte] * (size // len(mebibyte)), bytes(size % len(mebibyte)))
    return sha256d(sha256d(sha256d(b"a"), zeros), sha256d(sha256d(b"z"), sha256d(b"z")))


def main():
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    cases = [
        (f"yes a | head -c {2 * (BEYOND - 1)}", BEYOND, root_of_equal_records_and_a_last(BEYOND)),
        (f"echo a; head -c {BEYOND} /dev/zero; echo", 3, root_around_zeros(BEYOND)),
    ]
    for device in sys.argv[1:]:
        for source, records, root in cases:
            with subprocess.Popen(f"{source}; echo z", shell=True, stdout=subprocess.PIPE) as feed:
                command = ["vkmr", "--json", "--device", device, "--expect", root.hex()]
                result = json.loads(subprocess.check_output(command, stdin=feed.stdout))
            if result["records"] != records:
                sys.exit(f"{device}: {result['records']} records, not {records}")
            print("{device}: {records} records, {bytes} bytes, right in {wall_seconds} s".format(**result))


if __name__ == "__main__":
    main()
