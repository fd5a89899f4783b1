from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from os import PathLike
from typing import Protocol, TypeAlias, TypedDict, Unpack, final

__version__: str

class _ArrowArray(Protocol):
    def __arrow_c_array__(self) -> tuple[object, object]: ...

class _ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...

_Path: TypeAlias = str | bytes | PathLike[str] | PathLike[bytes]
_Value: TypeAlias = str | bytes | int | Decimal
_Record: TypeAlias = bytes | bytearray | memoryview | str | Sequence[_Value | Sequence[_Value]]
_Records: TypeAlias = Iterable[_Record] | _ArrowArray | _ArrowStream | PathLike[str]
_Progress: TypeAlias = Callable[[int, int | None], object]

class _Options(TypedDict, total=False):
    input: str
    header: int
    chunk_size: int | str
    salt: bytes | str
    types: str | Sequence[str]
    columns: str | Sequence[str | int]
    decimals: int
    encoding: str
    delimiter: str
    sort: bool
    no_sort: bool
    exact: bool
    nul: bool
    decompress: bool
    recursive: bool
    links: str
    exclude: str | Sequence[str]
    device: str
    threads: int
    cross_check: bool

class Error(Exception): ...
class MismatchError(Error): ...
class InputError(Error, ValueError): ...
class DeviceError(Error): ...

@final
class State:
    def __init__(self, text: str) -> None: ...
    @property
    def first_index(self) -> int: ...
    @property
    def records(self) -> int: ...

@final
class Tree:
    def __init__(
        self,
        scheme: str | None = None,
        *,
        resume: State | None = None,
        first_index: int | None = None,
        keep_leaves: bool = True,
        **options: Unpack[_Options],
    ) -> None: ...
    @staticmethod
    def load(path: _Path, **options: Unpack[_Options]) -> Tree: ...
    def append(self, record: _Record) -> None: ...
    def extend(self, records: _Records) -> None: ...
    def __len__(self) -> int: ...
    def root(self) -> bytes: ...
    def state(self) -> State: ...
    def prove(self, index: int) -> str: ...
    def prove_consistency(self, old_size: int) -> str: ...
    def save(self, path: _Path) -> None: ...

def root(
    records: _Records,
    scheme: str | None = None,
    *,
    progress: _Progress | None = None,
    **options: Unpack[_Options],
) -> bytes: ...
def sum(
    path: _Path,
    scheme: str | None = None,
    *,
    expect: bytes | str | None = None,
    save_tree: _Path | None = None,
    progress: _Progress | None = None,
    **options: Unpack[_Options],
) -> bytes: ...
def merge(states: Iterable[State], *, size: int) -> bytes: ...
def verify(
    proof: str | bytes | Mapping[str, object] | Sequence[object],
    root: bytes | str,
    record: _Record | None = None,
    *,
    scheme: str | None = None,
    size: int | None = None,
    leaf: bytes | str | None = None,
    old_root: bytes | str | None = None,
    old_size: int | None = None,
    **options: Unpack[_Options],
) -> None: ...
