from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.rigs.network import Network
from tests.rigs.page import DESKTOP, Screen, chromium, served


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def table(browser):
    """Start a daemon. It gives a way to open pages, and in the end checks their consoles."""

    @contextmanager
    def start(*flags, speed=10, kit="table", real=False):
        screens = []

        def open_page(device=DESKTOP, lag=None, **options):
            """With a `lag`, in seconds each way, the page has a `network` of its own."""
            network = None if lag is None else stack.enter_context(closing(Network(daemon, lag)))
            screen = Screen(browser, (network or daemon).address, device, **options)
            screen.network = network
            stack.callback(screen.page.context.close)
            screens.append(screen)
            return screen

        if kit == "table":
            flags = ("--set=cafard.first=1", "--set=alarme.race=10min", *flags)
        flags = ("--backend=sim", f"--kit={kit}", "--seed=1", *flags)
        with served(*flags, speed=speed, real=real) as daemon, ExitStack() as stack:
            yield daemon, open_page
        assert [problem for screen in screens for problem in screen.problems] == []

    return start
