import hashlib
import io
import random
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import vkmr


def plain_root(records):
    """RFC 6962, section 2.1."""
    if len(records) < 2:
        return hashlib.sha256(b"".join(b"\0" + record for record in records)).digest()
    half = 1 << (len(records) - 1).bit_length() - 1
    return hashlib.sha256(b"\1" + plain_root(records[:half]) + plain_root(records[half:])).digest()


def log_root(records, **options):
    return vkmr.root(records, "rfc6962", **options)


@pytest.mark.parametrize("count", [0, 1, 2, 257, 40_000])
def test_any_iterable_gives_the_root_of_its_bytes(count):
    source = random.Random(count)
    records = [source.randbytes(source.randrange(300)) for _ in range(count)]
    root = plain_root(records)
    for form in (list, iter, lambda r: map(bytearray, r), lambda r: map(memoryview, r)):
        assert log_root(form(records)) == root
    for kind in (pa.binary(), pa.large_binary(), pa.binary_view()):
        array = pa.array([b"before", *records], kind)[1:]
        assert log_root(array) == log_root(pa.chunked_array([array[:1], array[1:]])) == root


def test_text_is_utf8_and_the_default_scheme_is_bitcoin(shell):
    words = ["a", "é", "a rather long word, for a view"]
    root = bytes.fromhex(shell("strm a é 'a rather long word, for a view' | vkmr"))
    assert vkmr.root(words) == vkmr.root(np.array(words)) == root
    assert vkmr.root(np.array(words, dtype=object)) == root
    for kind in (pa.string(), pa.large_string(), pa.string_view()):
        assert vkmr.root(pa.array(words, kind)) == root


def test_fixed_width_arrays():
    records = [b"abc", b"a\0c", b"d\0\0", b"\0\0\0", b"xyz"]
    rows = np.frombuffer(b"".join(records), np.uint8).reshape(5, 3)
    for array in (rows, rows.view("V3")[:, 0], pa.array(records, pa.binary(3))):
        assert log_root(array) == plain_root(records)
        assert log_root(array[1:]) == plain_root(records[1:])
    assert log_root(rows[::-2]) == plain_root(records[::-2])
    assert log_root(np.array(records)) == plain_root(np.array(records).tolist())


def test_lines_are_decoded_as_the_flag_says():
    records = [b"a", b"b", b"c"]
    leaves = [plain_root([record]) for record in records]
    assert log_root(["61", b"62", "0x63"], input="hex") == plain_root(records)
    assert log_root(pa.array(["YQ==", "Yg==", "Yw=="]), input="base64") == plain_root(records)
    for hashes in (leaves, [leaf.hex() for leaf in leaves], np.array(leaves)):
        assert log_root(hashes, input="hash") == plain_root(records)
    assert log_root(np.array([bytes(32)]), input="hash") == bytes(32)
    with pytest.raises(vkmr.InputError, match="record 1"):
        log_root(["a" * 32], input="hash")


@pytest.mark.parametrize("form", [
    list, pa.array, lambda records: pa.chunked_array([records[:1], records[1:]], pa.binary()),
])
def test_a_null_is_an_error(form):
    with pytest.raises(vkmr.InputError, match="record 3: it is null"):
        vkmr.root(form([b"a", b"b", None]))
    assert vkmr.root(form([None, b"a", b"b"])[1:]) == vkmr.root([b"a", b"b"])


@pytest.mark.parametrize("records", [
    "abc", b"abc", {b"a"}, io.StringIO("a\n"), [1], [("a", "b")], np.arange(3), pa.array([1]),
    pa.table({"a": ["x"]}), pa.DictionaryArray.from_arrays([0], ["x"]),
    np.ma.array([b"a", b"b"], mask=[False, True]),
])
def test_what_only_looks_like_records_is_refused(records):
    with pytest.raises(TypeError):
        vkmr.root(records)


def test_keywords_are_checked():
    with pytest.raises(TypeError, match="schema"):
        vkmr.root(["a"], schema="rfc6962")
    for options in ({"scheme": "md5"}, {"header": 1}, {"chunk_size": 2}, {"threads": 0}):
        with pytest.raises(vkmr.InputError):
            vkmr.root(["a", "b"], **options)
    with pytest.raises(vkmr.DeviceError):
        vkmr.root(["a"], device="cpu:abacus")
    with pytest.raises(ValueError, match="no records"):
        vkmr.root([])


def test_paths(shell):
    shell("mkdir -p d/sub; seq 10000 >d/sub/big; echo a >d/a; strm h a b | tee l | gzip >l.gz")
    assert vkmr.sum("d").hex().startswith("0e1debc9a81f9b42")
    assert vkmr.sum(Path("d/sub/big")).hex().startswith("8f01bd682632b806")
    line = shell("vkmr sum --exclude a --exclude b --save-tree theirs d")
    assert vkmr.sum("d", exclude=[b"a", "b"], save_tree="ours") == vkmr.sum("d", expect=line)
    shell("cmp ours theirs; zstd -q l; vkmr -d l.gz l.zst")
    with pytest.raises(vkmr.MismatchError):
        vkmr.sum("d/a", expect=bytes(32))
    with pytest.raises(vkmr.InputError, match="missing"):
        vkmr.sum("missing")
    for name in ("l", "l.gz", "l.zst"):
        assert vkmr.root(Path(name), header=1, decompress=True) == vkmr.root(["a", "b"])


def test_rows_have_the_root_of_their_sheet(shell):
    address = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
    types = "index,address,string,bool,bytes2,int8[],uint256"
    Path("sheet").write_text(f'{address},"a,""b",true,0x0102,[1,-2],17.1\n{address},,0,0x0000,[],3')
    rows = [(address, 'a,"b', True, b"\1\2", [1, -2], Decimal("17.1")),
            [bytes.fromhex(address[2:]), "", False, "0x0000", (), np.int64(3)]]
    for scheme in ("keccak", "openzeppelin"):
        root = shell(f"vkmr --scheme {scheme} --types {types} --decimals 18 <sheet")
        assert vkmr.root(rows, scheme, types=types, decimals=18).hex() == root[2:]
    for amount in (17.1, np.array(17.1)):
        with pytest.raises(TypeError):
            vkmr.root([(address, amount)], "uniswap", decimals=18)
    with pytest.raises(vkmr.InputError, match="row 1.*checksum"):
        vkmr.root([(address.replace("aA", "AA"), 1)], "uniswap")
