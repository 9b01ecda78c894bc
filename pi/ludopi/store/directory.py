"""Saved games on disk. Whatever is wrong with the disk, the family gets to play."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import locket
from platformdirs import user_state_path

from ludopi import registry
from ludopi.background import Background
from ludopi.core.daemon import Restore, Store
from ludopi.core.game import Saved
from ludopi.errors import BadInput, Unavailable, UnusableSave
from ludopi.processes import describe_process, processes_holding
from ludopi.store import durable, save_file

PATIENCE = 5.0  # Seconds to wait for a slow disk, where waiting is allowed at all.


PAGE = "page/"  # Before the name of what the page saves. No game's name has a slash.
# Each with a key that it always has.
PAGES_FILES = {"family": "real_dice", "link": "secret", "pieces": "closed"}


def default_state() -> Path:
    return user_state_path("ludopi", appauthor=False)


class DirectoryStore(Store):
    def __init__(self, directory: Path, warn: Callable[[str], None]) -> None:
        self.directory = directory.absolute()
        self.may_write = True
        self._warn = warn
        self._warned = threading.Lock()  # Taken once, by whichever thread fails first.
        self._lock = ExitStack()
        try:
            durable.make_directory(self.directory)
            self._lock.enter_context(lock_directory(self.directory))
            self._move_games_aside()
        except (FileExistsError, NotADirectoryError):
            raise BadInput(f"{directory} is not a directory. Give --state a directory.") from None
        except OSError as error:
            self._stop_writing(error)
        # Only a game's newest save is worth writing. With it, whatever waits for that.
        self._unwritten: dict[str, tuple[Saved, threading.Event | None]] = {}
        self._unwritten_lock = threading.Lock()
        self._writing_since: float | None = None
        self._writer = Background(backlog=1)

    def resume(self, game: str, restore: Restore) -> bool:
        self.flush()
        path = self._path_of(game)
        if not os.path.lexists(path):  # Whoever deleted it doesn't want the one before either.
            return False
        try:
            saved = save_file.read(path)
        except UnusableSave as reason:  # Even a newer format's number may be a flipped bit.
            previous = _restores(_previous(path), restore)
            self._set_aside(path, reason, to_previous=previous)
            return previous
        try:
            restore(saved)
        except UnusableSave as reason:
            self._set_aside(path, reason, to_previous=False)
            return False
        return True

    def save(self, game: str, saved: Saved) -> None:
        self._queue(game, saved, None)

    def safeguard(self, game: str, saved: Saved) -> Callable[[], bool]:
        self._queue(game, saved, done := threading.Event())
        return lambda: done.is_set() or not self.may_write or self._hangs()

    def flush(self) -> None:
        if not self._hangs():
            self._writer.finish(PATIENCE)

    def close(self) -> None:
        self._writer.close(PATIENCE)
        self._lock.close()

    def warn_once(self, why: str | None) -> None:
        if self._warned.acquire(blocking=False):
            self._warn(
                f"can't save in {self.directory} ({why}). Play goes on, but won't "
                "outlive a power cut. Give --state a writable directory with room in it."
            )

    def _path_of(self, game: str) -> Path:
        """The page has three names of its own. A game that is called so gets another file."""
        path = self.directory / f"{game.removeprefix(PAGE)}.json"
        return path.with_suffix(".game.json") if game in PAGES_FILES else path

    def _move_games_aside(self) -> None:
        """Such a game may have saved in the page's file, with an earlier release."""
        for name, key in PAGES_FILES.items():
            pages, games = self._path_of(PAGE + name), self._path_of(name)
            with suppress(UnusableSave):
                if (
                    name in registry.names("game")
                    and key not in save_file.read(pages)
                    and not games.exists()
                ):
                    pages.rename(games)

    def _queue(self, game: str, saved: Saved, done: threading.Event | None) -> None:
        if self.may_write:
            with self._unwritten_lock:
                _, awaited = self._unwritten.get(game, (None, None))
                self._unwritten[game] = saved, done or awaited
            self._writer.submit(self._write_all)

    def _write_all(self) -> None:
        for game in list(self._unwritten):
            with self._unwritten_lock:
                saved, done = self._unwritten.pop(game)
            path, self._writing_since = self._path_of(game), time.monotonic()
            try:
                for _ in range(2 if done else 1):  # Then even the one before is this one.
                    durable.replace(path, save_file.encode(saved), keep_as=_previous(path))
            except OSError as error:
                self.warn_once(error.strerror)
            finally:
                self._writing_since = None
                if done:
                    done.set()

    def _hangs(self) -> bool:
        since = self._writing_since
        if hangs := since is not None and time.monotonic() - since > PATIENCE:
            self.warn_once("the disk doesn't answer")
        return hangs

    def _set_aside(self, path: Path, reason: UnusableSave, *, to_previous: bool) -> None:
        if not self.may_write:
            return
        try:
            aside = set_aside(path)
            if to_previous:
                _previous(path).replace(path)
        except OSError as error:
            self._stop_writing(error)  # A new save would destroy it.
        else:
            then = "the save before it is taken up" if to_previous else "ludopi starts without it"
            self._warn(f"{path} {reason}. It is set aside as {aside.name}, and {then}.")

    def _stop_writing(self, error: OSError) -> None:
        self.may_write = False
        self.warn_once(error.strerror)


def _previous(path: Path) -> Path:
    return path.with_name(f"{path.name}.previous")


def _restores(path: Path, restore: Restore) -> bool:
    try:
        restore(save_file.read(path))
    except UnusableSave:
        return False
    return True


MOST_KEPT = 10  # Of those from a newer ludopi, and again of the others, which never push them out.


def set_aside(path: Path) -> Path:
    numbered = {
        int(number): aside
        for aside in path.parent.glob(f"{path.name}.aside-*")
        if (number := aside.name.rpartition("-")[2]).isdecimal()
    }
    newest = path.rename(path.with_name(f"{path.name}.aside-{max(numbered, default=0) + 1}"))
    kind = _is_newer(newest)
    alike = [aside for _, aside in sorted(numbered.items()) if _is_newer(aside) == kind]
    for oldest in [*alike, newest][:-MOST_KEPT]:
        with suppress(OSError):
            oldest.unlink()
    return newest


def _is_newer(path: Path) -> bool:
    try:
        save_file.read(path)
    except UnusableSave as reason:
        return isinstance(reason, save_file.NewerSave)
    return False


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """The system frees the lock however its holder dies."""
    path = (directory / "lock").resolve()
    try:
        with locket.lock_file(path, timeout=0):
            yield
    except locket.LockError:
        holders = map(describe_process, processes_holding(str(path)))
        raise Unavailable(
            f"{directory} is in use by {' or '.join(holders) or 'another ludopi'}. "
            "Stop that one, or give this one another --state."
        ) from None
