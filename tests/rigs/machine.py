"""A root folder of the test's own, and stand-ins for the system's commands."""

import os
import shutil
from pathlib import Path

from ludopi.service import unit

COMMANDS = ("systemctl", "udevadm", "groupadd", "useradd", "vcgencmd")


class Machine:
    def __init__(self, monkeypatch):
        self.root, self._bin = Path("root").absolute(), Path("bin").absolute()
        (self.root / "run/systemd/system").mkdir(parents=True)
        self._bin.mkdir()
        for name in COMMANDS:
            self.answer(name, "")
        monkeypatch.setattr(unit, "ROOT", self.root)
        self.owners = {}
        monkeypatch.setattr(shutil, "chown", self.owners.__setitem__)
        monkeypatch.setattr(os, "sync", lambda: None)
        monkeypatch.setattr(os, "geteuid", lambda: 0)
        monkeypatch.delenv("SUDO_UID", raising=False)
        monkeypatch.setenv("PATH", f"{self._bin}{os.pathsep}{os.environ['PATH']}")

    def answer(self, command, script):
        path = self._bin / command
        path.write_text(f'#!/bin/sh\necho {command} "$@" >> "{self._bin}/calls"\n{script}\n')
        path.chmod(0o755)

    def write(self, file, text):
        (self.root / file).parent.mkdir(parents=True, exist_ok=True)
        (self.root / file).write_text(text)

    @property
    def calls(self):
        calls = self._bin / "calls"
        return calls.read_text().splitlines() if calls.exists() else []

    @property
    def files(self):
        return sorted(str(p.relative_to(self.root)) for p in self.root.rglob("*") if p.is_file())

    @property
    def unit(self):
        return self.root / unit.UNIT_FILE
