"""The open pages, and whether anyone is looking at them."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from typing import Protocol

from ludopi.core.table import AWAKE_FOR
from ludopi.units import Micros
from ludopi.web.messages import Message


class Client(Protocol):
    """An open page."""

    def send(self, text: Callable[[], str]) -> None:
        """It must not wait. The text is made later, off the daemon's loop."""


def send(write: Callable[[], Message] | None, clients: Iterable[Client]) -> None:
    if write:
        text = cache(lambda: json.dumps(write(), separators=(",", ":")))
        for client in clients:
            client.send(text)


class Audience:
    def __init__(self) -> None:
        self.clients: dict[Client, bool] = {}  # Whether each is on a screen that is lit.
        self._near_until: Micros = 0

    @property
    def is_watching(self) -> bool:
        return any(self.clients.values())

    def is_near(self, now: Micros) -> bool:
        """A phone that locks drops its socket, but the family hasn't gone."""
        return self.is_watching or now < self._near_until

    def notice(self, now: Micros) -> None:
        self._near_until = now + AWAKE_FOR

    def set_watching(self, now: Micros, client: Client, *, watching: bool) -> None:
        if watching or self.clients.get(client):
            self.notice(now)
        self.clients[client] = watching

    def remove(self, now: Micros, client: Client) -> None:
        self.set_watching(now, client, watching=False)
        del self.clients[client]
