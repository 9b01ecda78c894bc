"""What a scenario can make go wrong around the daemon: parts that fail, and a disk that lags."""

from collections.abc import Callable, Collection

from ludopi.events import Fault, Recovered
from ludopi.games.game import Saved
from ludopi.hal import Lag
from ludopi.store.store import Restore, Store
from ludopi_sim.hal import SimHal


class FaultyHal(SimHal):
    def tell(self, news: Fault | Recovered | Lag) -> None:
        self._unread.append(news)

    def parts_behind(self, part: str) -> Collection[str]:
        return self.outputs


class LaggingStore(Store):
    def __init__(self, store: Store) -> None:
        self.is_slow = False
        self._store = store
        self._unwritten: dict[str, Saved] = {}

    def resume(self, game: str, restore: Restore) -> bool:
        return self._store.resume(game, restore)

    def save(self, game: str, saved: Saved) -> None:
        self._unwritten[game] = saved
        if not self.is_slow:
            self.sync()

    def safeguard(self, game: str, saved: Saved) -> Callable[[], bool]:
        self.save(game, saved)
        return lambda: game not in self._unwritten

    def sync(self) -> None:
        while self._unwritten:
            self._store.save(*self._unwritten.popitem())

    def lose_power(self) -> None:
        self._unwritten.clear()
