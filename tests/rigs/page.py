"""A real `ludopi run` with its page, and a real Chromium to play on it."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.helpers import PATIENCE, ROOT, lacking

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--mute-audio"]


def install(monkeypatch, game, package):
    """Let the daemons that a test starts find a game, and its kit, in the folder `package`."""
    about = Path(f"{package.name}-1.dist-info")
    about.mkdir()
    (about / "METADATA").write_text(f"Name: {package.name}\nVersion: 1\n")
    (about / "entry_points.txt").write_text(
        f"[ludopi.games]\n{game} = {package.name}:{game.title()}\n"
        f"[ludopi.kits]\n{game} = {package.name}:KIT\n"
    )
    shutil.copytree(package, package.name)
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()), prepend=os.pathsep)
    return Path(package.name)


def install_example(monkeypatch, game):
    return install(monkeypatch, game, ROOT / f"examples/{game}/ludopi_{game}")


class Served:
    def __init__(self, *flags, speed=1, state="state"):
        hasty = Path(__file__).with_name("hasty.py")
        self._command = [sys.executable, hasty, str(speed), "run", f"--state={state}", *flags]
        self.port = 0
        self.start()

    def start(self, *more_flags):
        self.process = subprocess.Popen(
            [*self._command, *more_flags, f"--port={self.port}"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        invitation = self.process.stderr.readline()
        found = re.search(r"http://[^:]+:(\d+)(/\S*)", invitation)
        assert found, invitation + self.process.stderr.read()
        self.printed, self.port, self.path = found[0], int(found[1]), found[2]
        self.address = f"http://127.0.0.1:{self.port}{self.path}"

    def kill(self):
        """Return whatever it has complained of."""
        self.process.kill()
        return self.process.communicate(timeout=PATIENCE)[1]

    def stop(self):
        self.process.terminate()
        complaints = self.process.communicate(timeout=PATIENCE)[1]
        assert (self.process.returncode, complaints) == (0, "")


@contextmanager
def served(*flags, **options):
    daemon = Served(*flags, **options)
    try:
        yield daemon
        daemon.stop()
    finally:
        if daemon.process.returncode is None:
            print(daemon.kill())


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not path:
        lacking("this needs Chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


class Screen:
    """One open page. `problems` gathers its console's errors, and requests to anywhere else."""

    def __init__(self, browser, address, device=DESKTOP, **options):
        self.page = page = browser.new_context(
            **device, **{"locale": "en-GB", "reduced_motion": "reduce", **options}
        ).new_page()
        self.problems = []
        self._has_touch = device.get("has_touch", False)
        page.set_default_timeout(PATIENCE * 1000 / 2)
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on(
            "console", lambda m: m.type in ("error", "warning") and self.problems.append(m.text)
        )
        page.on("request", lambda r: r.url.startswith(address) or self.problems.append(r.url))
        page.goto(address)
        page.wait_for_selector("main")

    def button(self, name):
        return self.page.locator(f'[data-button="{name}"]')

    def tap(self, x, y):
        (self.page.touchscreen.tap if self._has_touch else self.page.mouse.click)(x, y)

    def centre_of(self, selector):
        box = self.page.locator(selector).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def tap_place(self, place):
        self.tap(*self.centre_of(f'[data-target="{place}"]'))

    def drag(self, piece, place):
        mouse = self.page.mouse
        mouse.move(*self.centre_of(f'[data-piece="{piece}"]'))
        mouse.down()
        mouse.move(*self.centre_of(f'[data-target="{place}"]'), steps=3)
        self.page.wait_for_selector(".dragged")
        mouse.up()

    def wait_for_piece(self, piece, place):
        self.page.wait_for_selector(f'[data-piece="{piece}"][data-at="{place}"]')

    def new_game(self, game, variant, *, bots=(), names=(), difficulty="normal"):
        if not self.page.locator("dialog[open] form").count():
            self.button("setup").click()
        choices = {"game": game, "variant": variant, "difficulty": difficulty}
        for field, value in (choices | ({"players": len(bots)} if bots else {})).items():
            self.page.check(f'[name="{field}"][value="{value}"]')
        for player, bot in enumerate(bots, start=1):
            self.page.select_option(f'[name="bot{player}"]', bot)
        for player, name in enumerate(names, start=1):
            self.page.fill(f'[name="name{player}"]', name)
        self.button("start").click()
        self.page.wait_for_selector("dialog", state="hidden")

    def use_real_dice(self):
        self.button("settings").click()
        self.page.check('[name="real_dice"][value="true"]')
        self.button("close").click()
