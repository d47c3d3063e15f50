"""The one way in which files are written. It spares inputs, and a failed run changes nothing.

Output goes to a hidden draft, which is renamed when it is complete. A draft's writer holds a lock
beside it. The system releases a killed process's locks, so later runs can tell stale drafts.
"""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from classical.errors import InputError

PathName = str | os.PathLike[str]

_INPUTS: set[Path] = set()
_DRAFT_NAME = re.compile(r"\.[0-9a-f]{12}\.(part|lock)")
_DIRECTORY_LOCK_NAME = ".qam.lock"


def expanded(path: PathName) -> Path:
    """The path, with `~` as the home folder."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on "~name.csv")


def remember_input(path: Path) -> None:
    """Note the resolved path of a file that was read. No output of this process may replace it."""
    _INPUTS.add(path)


def output_path(path: PathName) -> Path:
    """Where an output goes. An input is refused, under any of its names."""
    target = expanded(path)
    for source in tuple(_INPUTS):
        with suppress(OSError):  # One of the two does not exist.
            if target.samefile(source):
                raise InputError(f"writing {path} would overwrite an input: name another place")
    return target


def require_writable(path: PathName, endings: Sequence[str]) -> None:
    """Refuse, before any long work, an input, or a file of an unknown kind or in no folder."""
    target = output_path(path)
    if target.suffix.lower() not in endings:
        raise InputError(f"{path} must end in {' or '.join(endings)}")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}")


@contextmanager
def writing(path: PathName) -> Iterator[None]:
    """Turn the system's refusal to write into a message that names the path."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None


@contextmanager
def write_atomically(path: PathName, *, remove_stale: bool = True) -> Iterator[Path]:
    """Yield a draft's path. The draft takes the place of `path` if the block ends without error.

    `remove_stale` lists the directory, so a writer of many files calls `remove_stale_drafts` once.
    """
    target = output_path(path).resolve()
    with writing(path):
        if target.exists():
            target.open("ab").close()  # A folder, or a file that is locked, fails before the work.
        if remove_stale:
            remove_stale_drafts(target.parent)
        with reserve_draft(target.parent) as draft:
            draft.touch()
            yield draft
            draft.replace(target)


@contextmanager
def reserve_draft(directory: Path) -> Iterator[Path]:
    """Yield an unused path in `directory` for a temporary file or directory, and then remove it."""
    directory.stat()  # Locking would create a missing directory.
    draft = directory / f".{os.urandom(6).hex()}.part"
    with _hold_lock(draft.with_suffix(".lock"), timeout=-1):
        try:
            yield draft
        finally:
            _remove_draft(draft)


def remove_stale_drafts(directory: Path) -> None:
    """Remove the drafts that killed processes left in `directory`, where permissions allow."""
    with suppress(OSError):
        for path in directory.iterdir():
            if _DRAFT_NAME.fullmatch(path.name):
                with suppress(OSError), _hold_lock(path.with_suffix(".lock"), timeout=0):
                    _remove_draft(path.with_suffix(".part"))


@contextmanager
def lock_directory(directory: Path, *, timeout: float = 0) -> Iterator[None]:
    """Create `directory`, and keep other runs from locking it until the block ends.

    Raises:
        InputError: Another run holds the lock for more than `timeout` seconds.
    """
    with ExitStack() as stack:
        directory.mkdir(parents=True, exist_ok=True)
        try:
            stack.enter_context(_hold_lock(directory / _DIRECTORY_LOCK_NAME, timeout))
        except TimeoutError:
            raise InputError(
                f"another run is writing to {directory}: wait for it, or name another directory"
            ) from None
        yield


@contextmanager
def _hold_lock(path: Path, timeout: float) -> Iterator[None]:
    """Lock a file that exists only during the block. A negative `timeout` never expires."""
    from filelock import FileLock

    with FileLock(path, timeout=timeout):
        try:
            yield
        finally:
            # A waiter that gets the lock of an unlinked file tries again. On Windows, the unlink
            # fails, and the release removes the file.
            with suppress(OSError):
                path.unlink()


def _remove_draft(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    else:
        draft.unlink(missing_ok=True)
