import json
import pickle
from pathlib import Path

import pytest
import vkmr

NUMBERS = [str(number) for number in range(1, 1001)]


@pytest.mark.parametrize("scheme", ["bitcoin", "rfc6962", "keccak"])
def test_a_tree_grows_proves_and_is_saved(scheme, shell):
    tree = vkmr.Tree(scheme)
    for count, record in enumerate(NUMBERS[:20], 1):
        tree.append(record)
        assert (len(tree), tree.root()) == (count, vkmr.root(NUMBERS[:count], scheme))
    tree.save("tree")
    tree = vkmr.Tree.load(Path("tree"))
    tree.extend(NUMBERS[20:])
    tree.save("tree")
    shell(f"seq 1000 | vkmr --scheme {scheme} --save-tree theirs; cmp tree theirs")
    for index in (0, 19, 20, 999):
        assert tree.prove(index).strip() == shell(f"vkmr prove --tree tree --index {index}")


def test_saving_loses_no_other_writers_records(shell):
    shell("strm a b | vkmr --save-tree tree")
    tree = vkmr.Tree.load("tree")
    for record in "cd":
        tree.append(record)
        tree.save("tree")
    shell("strm e | vkmr --resume tree --save-tree tree")
    with pytest.raises(vkmr.InputError, match="something else has changed it"):
        tree.save("tree")
    assert vkmr.Tree.load("tree").root() == vkmr.root(list("abcde"))


def test_verify_raises_unless_the_proof_holds(shell):
    line = shell("seq 1000 >n; vkmr --tag --scheme rfc6962 n")
    tree = vkmr.Tree("rfc6962")
    tree.extend(Path("n"))
    proof, root = tree.prove(41), tree.root()
    assert vkmr.verify(proof, line, "42") is None
    vkmr.verify(json.loads(proof), root, b"42", scheme="rfc6962", size=1000)
    for wrong in ({"record": "43"}, {"root": bytes(32)}, {"size": 999}, {"scheme": None}):
        with pytest.raises(vkmr.MismatchError):
            vkmr.verify(proof, **{"root": root, "record": "42", "scheme": "rfc6962", **wrong})
    for text, record in ((proof, None), ("", "42"), ("[]", "42")):
        with pytest.raises(vkmr.InputError):
            vkmr.verify(text, line, record)
    old_root = vkmr.root(NUMBERS[:7], "rfc6962")
    vkmr.verify(tree.prove_consistency(7), line, old_root=old_root, old_size=7)
    with pytest.raises(vkmr.MismatchError):
        vkmr.verify(tree.prove_consistency(8), line, old_root=old_root)


def test_typed_proofs_are_those_of_the_command(shell):
    rows = [("0x" + digit * 40, int(digit)) for digit in "12345"]
    Path("sheet").write_text("".join(f"{address},{amount}\n" for address, amount in rows))
    options = {"scheme": "openzeppelin", "types": ["address", "uint256"]}
    tree = vkmr.Tree(**options)
    tree.extend(rows[:2])
    with pytest.raises(vkmr.InputError, match="negative"):
        tree.append((rows[2][0], -1))
    tree.extend(rows[2:])
    assert tree.root().hex().startswith("d4f21291fe2233ad")
    proof = shell("vkmr prove --scheme openzeppelin --types address,uint256 --index 3 sheet")
    assert tree.prove(3).strip() == proof
    vkmr.verify(proof, tree.root(), rows[3], size=5, **options)
    with pytest.raises(vkmr.MismatchError):
        vkmr.verify(proof, tree.root(), (rows[3][0], 5), size=5, **options)


def test_states_are_pickled_resumed_and_merged(shell):
    states = []
    for first, end in ((700, 1000), (0, 3), (3, 700)):
        shard = vkmr.Tree("rfc6962", first_index=first)
        shard.extend(NUMBERS[first:end])
        states.append(pickle.loads(pickle.dumps(shard.state())))
    root = vkmr.root(NUMBERS, "rfc6962")
    assert vkmr.merge(states, size=1000) == root
    with pytest.raises(vkmr.MismatchError):
        vkmr.merge(states[1:], size=1000)
    with pytest.raises(vkmr.InputError, match="gap"):
        vkmr.merge(states[:2], size=1000)
    shell("seq 3 | vkmr --scheme rfc6962 --save-state state")
    assert Path("state").read_text() == str(states[1])
    tree = vkmr.Tree(resume=vkmr.State(str(states[1])))
    tree.extend(NUMBERS[3:])
    assert tree.root() == root


def test_a_tree_that_has_lost_records_has_no_root():
    def failing():
        yield "a"
        raise OSError("the source is gone")

    tree = vkmr.Tree()
    tree.append("b")
    with pytest.raises(OSError, match="gone"):
        tree.extend(failing())
    with pytest.raises(vkmr.InputError, match="lacks records"):
        tree.root()
