"""Inputs that several suites use. Each is written into the current folder."""

import os

from harness import Settings, shell


def rndm(power: int) -> str:
    """The command that writes W(2^power)."""
    return f"rndm 42 {2**power} 127"


def lines_file(power: int) -> str:
    name = f"w{power}"
    if not os.path.exists(name):
        shell(f"{rndm(power)} > {name}")
    return name


def small_files(settings: Settings, whole: str) -> int:
    """Splits a file into parts/*, and returns their number."""
    count = settings.scaled(4000, least=4)
    shell(f"mkdir parts && split -n l/{count} -a 3 {whole} parts/")
    return count


def make_folder(name: str, count: int, size: int) -> None:
    # A child's peak memory is at least that of this process, so this process holds little.
    piece = os.urandom(min(size, 1 << 20))
    for number in range(count):
        if number % 1000 == 0:
            os.makedirs(f"{name}/{number // 1000}")
        with open(f"{name}/{number // 1000}/file-{number}.bin", "wb") as file:
            for _ in range(0, size, 1 << 20):
                file.write(number.to_bytes(4, "big") + piece[4:])
