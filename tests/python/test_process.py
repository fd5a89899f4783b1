"""Signals, threads, forks and the package itself."""

import ast
import importlib.metadata
import multiprocessing
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import vkmr

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize("call", [
    "vkmr.sum('huge')",
    "vkmr.root(itertools.repeat(b'a'))",
    "vkmr.root(itertools.repeat((1,)), 'keccak', types='uint8')",
    "vkmr.root(numpy.memmap('huge', mode='r', shape=(2**20, 2**20)))",
])
def test_ctrl_c_ends_a_long_call_while_other_threads_run(call, shell):
    Path("script.py").write_text(f"""
import itertools, os, signal, threading, numpy, vkmr
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    print(vkmr.root(['a']).hex())
""")
    assert shell("truncate -s 1T huge; python script.py") == vkmr.root(["a"]).hex()


def test_progress_may_cancel(shell):
    def until_under_way(done, total):
        if done:
            raise StopIteration(total)

    shell("truncate -s 1T huge")
    with pytest.raises(StopIteration, match=str(2**40)):
        vkmr.sum("huge", progress=until_under_way)


def test_threads_take_turns_with_a_tree():
    tree, one, other = vkmr.Tree("rfc6962"), [b"a" * 100] * 200_000, [b"b" * 100] * 200_000
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(tree.extend, [one, other]))
    assert tree.root() in (vkmr.root(one + other, "rfc6962"), vkmr.root(other + one, "rfc6962"))


@pytest.mark.parametrize("records", ["[b'a' * 99] * 5000", "(b'a' for _ in range(10**9))", "huge"])
def test_python_can_end_while_a_daemon_thread_hashes(records, shell):
    Path("script.py").write_text(f"""
import pathlib, threading, time, vkmr
huge = pathlib.Path("huge")
def work():
    while True:
        vkmr.root({records}, exact=True)
threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
print("done")
""")
    assert shell("truncate -s 1T huge; python script.py") == "done"


def test_a_forked_child_leaves_its_parents_temporary_file_alone(shell):
    Path("script.py").write_text("""
import os, numpy, vkmr
tree, block = vkmr.Tree(), numpy.arange(2**22 + 5000).view("V8")
tree.extend(block)
tree.root()
if os.fork() == 0:
    try:
        tree.extend(block[::-1])
    except vkmr.InputError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
vkmr.verify(tree.prove(1), tree.root(), block[1].tobytes())
""")
    assert "was forked" in shell("python script.py")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_can_be_forked_during_a_call():
    records = [b"a" * 100] * 100_000
    with ThreadPoolExecutor(1) as threads:
        busy = threads.submit(vkmr.root, records * 10)
        with multiprocessing.get_context("fork").Pool(3) as pool:
            assert pool.map(vkmr.root, [records] * 3) == [vkmr.root(records)] * 3
            with pytest.raises(vkmr.DeviceError, match="forked"):
                pool.apply(vkmr.root, (records,), {"device": "vulkan"})
        assert len(busy.result()) == 32


def test_the_package_needs_no_other_module_and_no_vulkan(shell):
    script = "import copyreg, sys; old = set(sys.modules); import vkmr; vkmr.root(iter('ab')); "
    assert shell(f'python -c "{script} print(*set(sys.modules) - old)"') == "vkmr"
    assert "vulkan" not in shell(f"ldd {vkmr.__file__} $(command -v vkmr rndm strm) || true")
    assert shell("vkmr --version") == f"vkmr {vkmr.__version__}"
    assert vkmr.__version__ == importlib.metadata.version("vkmr")


def test_stubs_and_docstrings_cover_the_module(shell):
    def check(owner, nodes):
        stubs = {node.name: node for node in nodes if getattr(node, "name", "_")[0] != "_"}
        assert set(stubs) == {name for name in vars(owner) if name[0] != "_"}
        for name, node in stubs.items():
            assert len(getattr(owner, name).__doc__.split("\n\n")[-1].split()) > 3
            if name in ("Tree", "State"):
                check(getattr(owner, name), node.body)

    stubs = Path(vkmr.__file__).with_name("__init__.pyi").read_text()
    check(vkmr, ast.parse(stubs).body)
    flags = shell("vkmr --help-all").split("What is hashed:")[1].split("\n\n")[0]
    for flag in set(re.findall(r"^  \S*--(\S+)", flags, re.M)) - {"concat"}:
        assert f"    {flag.replace('-', '_')}: " in stubs


def examples(heading):
    section = (PROJECT / "docs/library.md").read_text().split(f"# {heading}\n")[1].split("\n#")[0]
    return "".join(re.findall(r"```python\n(.*?)```", section, re.S))


def test_the_manuals_examples_work(shell):
    Path("script.py").write_text(examples("Python") + examples("Trees and proofs"))
    assert shell("mkdir photos; echo a >photos/a; python script.py").startswith("74449b8328cb6e97")


# The worker that first reaches the third part for the second time, to hash it, is killed.
KILLER = """
import os, pathlib, signal
def read_bytes(path):
    if path.name == "part-ac":
        with open("visits", "a") as visits:
            visits.write(".")
        if os.path.getsize("visits") == 2:
            os.kill(os.getpid(), signal.SIGKILL)
    with open(path, "rb") as file:
        return file.read()
pathlib.Path.read_bytes = read_bytes
"""


@pytest.mark.parametrize("kills", [False, True])
def test_the_manuals_recipe_for_dask_gives_the_root_of_one_run(kills, shell):
    Path("script.py").write_text(examples("Dask"))
    Path("killer.py").write_text(KILLER * kills)
    root = shell("mkdir data; seq 5000 | split -l 777 - data/part-; touch data/part-ab-empty; "
                 "seq 5000 | vkmr --scheme rfc6962")
    preload = '''DASK_DISTRIBUTED__WORKER__PRELOAD="['$PWD/killer.py']"'''
    assert shell(f"{preload} python script.py") == root
    assert not kills or len(Path("visits").read_text()) > 2
