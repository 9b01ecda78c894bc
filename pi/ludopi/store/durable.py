"""Change files so that a power cut at any point leaves either the old bytes or the new."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Literal


def make_directory(directory: Path) -> None:
    new = [folder for folder in (directory, *directory.parents) if not folder.exists()]
    directory.mkdir(parents=True, exist_ok=True)
    for folder in new:
        _sync_directory(folder.parent)


def open_private(path: Path, mode: Literal["wb", "xb", "a+b"]) -> BinaryIO:
    """The layout is a secret, even from other accounts."""
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def replace(path: Path, data: bytes, keep_as: Path | None = None, *, private: bool = True) -> None:
    """The old bytes stay on as `keep_as`. A file that isn't `private` keeps its mode and owner."""
    draft = path.with_name(f"{path.name}.new" if private else f".{path.name}.new")
    _write(draft, data)
    if not private:
        shutil.copymode(path, draft)
        with suppress(OSError, AttributeError):  # After `sudo`, its maker still needs it.
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
    if keep_as:
        keep_as.unlink(missing_ok=True)
        if path.exists():
            _copy(path, keep_as)
    draft.replace(path)
    _sync_directory(path.parent)


def _copy(path: Path, copy: Path) -> None:
    try:
        copy.hardlink_to(path)
    except (OSError, NotImplementedError):  # FAT has no links.
        _write(copy, path.read_bytes())


def _write(path: Path, data: bytes) -> None:
    with open_private(path, "wb") as file:
        file.write(data)
        sync(file)


def _sync_directory(directory: Path) -> None:
    if sys.platform != "win32":
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
