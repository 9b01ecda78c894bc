"""The page's host by the virtual clock: lists stand in for its sockets, and a queue for threads."""

import json
from collections import defaultdict, deque
from random import Random

from ludopi.core.daemon import Companion, Daemon, MemoryStore
from ludopi.core.table import Table
from ludopi.kit.load import load_kit
from ludopi.units import SECOND
from ludopi.web.messages import load_family, parse
from ludopi.web.session import Host
from ludopi_sim.hal import SimHal
from ludopi_sim.live.hal import LiveHal
from ludopi_sim.simulation import ScriptedChance

KIT = load_kit("table")


class Lounge(Companion):
    def __init__(self, *, real=False, store=None, hot=None):
        """A `real` table has no simulated hand: the test works its switches."""
        self.sent = defaultdict(list)  # By page, as it would go over the wire.
        self.store = store or MemoryStore()
        self.now = 0
        self.hal = LiveHal(list(KIT.specs.values()), Random(0))
        if real:
            self.hal = SimHal(KIT.switches, KIT.outputs)
        self.chance = ScriptedChance(Random(0))
        self.chance.dictated_layout = hot and frozenset(hot)
        self._errands = deque()
        self.host = Host(KIT.specs, self.hal, self.store, load_family(self.store), self, Random(0))
        tables = [
            Table(spec, KIT.settings(), self.chance, KIT.servos) for spec in KIT.specs.values()
        ]
        self.daemon = Daemon(tables, self.hal, self.store, lambda *news: None, [self])
        self.daemon.start(0)

    def hear(self, now, game, signals, reaction):
        self.host.hear(game, signals, reaction)

    def send(self, write, *to):
        for page in to:
            self.sent[page].append(json.dumps(write()))

    def aside(self, job):
        job()

    def back(self, errand):
        self._errands.append(errand)

    def wait(self, seconds):
        end = self.now + round(seconds * SECOND)
        while True:
            self.daemon.step(self.now)
            if self._errands:
                self.host.run(self.now, self.daemon, self._errands.popleft())
            self.host.step(self.now, self.daemon)
            due = min(self.daemon.deadline, self.now + self.hal.poll_period, self.host.deadline)
            if due > end and not self._errands:
                self.now = end
                return
            self.now = self.now if self._errands else max(self.now, due)

    def open(self, page="page"):
        self.back(lambda now, daemon: self.host.join(now, daemon, page))
        self.wait(0)
        return self

    def say(self, kind, page="page", **fields):
        """Send a message, and return the reason if the host refuses it."""
        before = len(self.sent[page])
        message = parse(json.dumps({"type": kind, **fields}), KIT.specs)
        self.back(lambda now, daemon: self.host.receive(now, daemon, page, message))
        self.wait(0)
        answers = map(json.loads, self.sent[page][before:])
        return next((each["why"] for each in answers if each["type"] == "refused"), None)

    def command(self, game, line, player=0):
        verb, *words = line.split()
        return self.say("command", game=game, verb=verb, words=words, player=player)

    def messages(self, page="page"):
        return [json.loads(text) for text in self.sent[page]]

    def state(self, game, page="page"):
        updates = [m for m in self.messages(page) if m["type"] == "update" and m["game"] == game]
        return {key: value for update in updates for key, value in update.items()}

    def last(self, kind, page="page"):
        return [message for message in self.messages(page) if message["type"] == kind][-1]

    def events(self, page="page"):
        return [event for m in self.messages(page) for event in m.get("events", [])]
