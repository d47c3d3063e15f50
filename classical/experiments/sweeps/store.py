"""The folder in which a sweep saves its finished units, so that it can resume.

`sweep.json` holds the format, the experiment, its settings, the seed and a hash of the data.
`units/A-B-C.npz` holds the arrays of the unit (A, B, C). A change to what a unit computes or holds,
or to the hash, needs a new format and a reader for the old one.

Formats 1 to 3 have the same files. They differ in what the same command asks for, which
`classical.experiments.task` sets out, and in the estimators of a convergence sweep.
"""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.data.dataset import Dataset
from classical.display.files import (
    PathName,
    expanded,
    lock_directory,
    remove_stale_drafts,
    write_atomically,
)
from classical.errors import InputError

FORMAT = 3

Unit = tuple[int, ...]
Arrays = Mapping[str, NDArray[Any]]

_MANIFEST = "sweep.json"
_LOCK_TIMEOUT_SECONDS = 10
_READ_OTHERWISE = (
    ', or of a file that release 0.1 read otherwise. For its reading, add `spellings="keep"` '
    '(numbers in ARFF, an outcome such as 1.0), or `null="="` and `null=""` (a bare NA from R)'
)
_ADVICE = "Repeat that command to resume it, or give `out=` another folder"


def hash_of(*parts: Any) -> str:
    """A hash of data sets, arrays and lists. It rests on what they hold, not on their source."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Dataset):
            for values, codes in zip(part.values, part.codes, strict=True):
                digest.update(_coded(values, codes))
            digest.update(_coded((*part.outcomes, None), part.outcome_codes))
            part = [part.variables, part.weights.tolist(), part.weight_scale]
        digest.update(json.dumps(part, default=_plain).encode())
    return digest.hexdigest()


def _plain(value: Any) -> Any:
    return value.tolist()


def _coded(texts: tuple[str | None, ...], codes: NDArray[Any]) -> bytes:
    return json.dumps(texts).encode() + codes.astype("<i4").tobytes()


def saved_manifest(folder: PathName | None) -> dict[str, Any]:
    """The description of the sweep that a folder holds. It is empty if the folder is free."""
    if folder is None:
        return {}
    path = expanded(folder) / _MANIFEST
    with _plain_errors(path.parent):
        names = [entry.name for entry in path.parent.iterdir()] if path.parent.exists() else []
        visible_names = [name for name in names if not name.startswith(".")]
        # Before release 0.3, a full disk could leave an empty manifest and nothing else.
        if not visible_names or (visible_names == [_MANIFEST] and not path.stat().st_size):
            return {}
        if not path.exists():
            raise InputError(
                f"{path.parent} holds files that are no sweep's: give `out=` a new or empty folder"
            )
        text = path.read_bytes()
    try:
        manifest = dict(json.loads(text))
        known = manifest["format"] <= FORMAT
        manifest["settings"] = dict(manifest.get("settings", {}))
    except ValueError, TypeError, KeyError:
        raise InputError(f"{path} is damaged, or does not describe a sweep") from None
    if not known:
        raise InputError(
            f"{path} has format {manifest['format']}, from a later release: "
            f"this one reads up to format {FORMAT}"
        )
    return manifest


class Store:
    """A sweep's folder. No file in it is ever replaced."""

    def __init__(self, folder: PathName) -> None:
        self.folder = expanded(folder)

    def claim(self, description: Mapping[str, Any]) -> None:
        """Start this sweep in the folder, or check that it is the one already there."""
        text = json.dumps({"format": FORMAT, **description}, indent=2, default=_plain)
        with _plain_errors(self.folder):
            if not saved_manifest(self.folder):
                with lock_directory(self.folder, timeout=_LOCK_TIMEOUT_SECONDS):
                    if not saved_manifest(self.folder):  # Another run may have been first.
                        with write_atomically(self.folder / _MANIFEST) as draft:
                            draft.write_bytes(text.encode() + b"\n")
            if difference := _difference(saved_manifest(self.folder), json.loads(text)):
                raise InputError(f"{self.folder} holds a sweep {difference}. {_ADVICE}")
            (self.folder / "units").mkdir(exist_ok=True)
        for directory in (self.folder, self.folder / "units"):
            remove_stale_drafts(directory)

    def __contains__(self, unit: Unit) -> bool:
        return self._path(unit).exists()

    def save(self, unit: Unit, arrays: Arrays) -> None:
        with (
            write_atomically(self._path(unit), remove_stale=False) as draft,
            draft.open("wb") as file,
        ):
            np.savez_compressed(file, allow_pickle=False, **arrays)

    def load(self, unit: Unit) -> Arrays:
        path = self._path(unit)
        try:
            with path.open("rb") as file:
                return dict(np.load(file, allow_pickle=False))
        except OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error:
            raise InputError(f"{path} is damaged: delete it, and it is computed again") from None

    def _path(self, unit: Unit) -> Path:
        return self.folder / "units" / f"{'-'.join(map(str, unit))}.npz"


@contextmanager
def _plain_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot keep a sweep in {folder}: {error.strerror}") from None


def _difference(saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> str | None:
    if saved.get("experiment") != wanted["experiment"]:
        return f"of another experiment, {saved.get('experiment')}"
    before, now = ({**each["settings"], "seed": each.get("seed")} for each in (saved, wanted))
    changes = [
        f"{name} was {before.get(name)!r} and is now {now.get(name)!r}"
        for name in now | before
        if before.get(name) != now.get(name)
    ]
    if changes:
        return f"with other settings: {'; '.join(changes)}"
    if saved.get("data") == wanted["data"]:
        return None
    return "of other data or items" + (_READ_OTHERWISE if saved["format"] == 1 else "")
