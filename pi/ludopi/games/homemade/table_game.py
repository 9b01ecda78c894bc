"""The public face of a homemade game. Every name here without an underscore is kept for ever."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from ludopi.games.homemade.play import Controls


class TableGame:
    """Subclass it, and name the subclass in the entry point `ludopi.games`.

    The hooks run in the daemon's loop, so they must not sleep or wait for anything.
    """

    switches: ClassVar[Sequence[str]] = ()
    lights: ClassVar[Sequence[str]] = ()
    die: ClassVar[Sequence[str]] = ()
    # Each event's fields, and for each field, `int` or the words that it may hold.
    events: ClassVar[Mapping[str, Mapping[str, type[int] | Sequence[str]]]] = {}

    # It is saved with each event. The class gives the values of a first game.
    memory: dict[str, Any] = {}  # noqa: RUF012  # Each game in play gets a copy.

    _ludopi: "Controls"

    def on_start(self) -> None:
        """The table is on, and `memory` is as it was before the plug was pulled."""

    def on_close(self, switch: str) -> None:
        """A button is pressed, or a magnet is put on a reed."""

    def on_open(self, switch: str) -> None:
        """It is let go, or lifted."""

    def on_timer(self) -> None:
        """The time given to `set_timer` is up."""

    def is_closed(self, switch: str) -> bool:
        return self._ludopi.is_closed(switch)

    def light(self, name: str, level: float) -> None:
        """From 0 to 1. It stays so."""
        self._ludopi.light(name, level)

    def play(self, *notes: tuple[float, float]) -> None:
        """Each note is a pitch in Hz, or 0 for a rest, and its length in seconds."""
        self._ludopi.play(notes)

    def set_timer(self, seconds: float | None) -> None:
        """There is one timer: this starts it anew, or with None, stops it."""
        self._ludopi.set_timer(seconds)

    def roll(self) -> str:
        """A face of `die`. A seed repeats the rolls, and a scenario can dictate them."""
        return self._ludopi.roll()

    def tell(self, event: str, /, **fields: int | str) -> None:
        """Announce one of `events`, with all of its fields."""
        self._ludopi.tell(event, fields)
