"""`ludopi.api`, as a maker uses it. test_install.py plays the example from a real package."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from ludopi import registry
from ludopi.api import TableGame
from ludopi.errors import LudopiError
from tests.helpers import ROOT

EXAMPLE = ROOT / "examples/moles"


@pytest.fixture
def install(monkeypatch, tmp_path):
    """Make the package `mine` in the current folder be found, as `pip install` would."""

    def forget():
        registry._installed.cache_clear()
        registry.spec_type.cache_clear()

    def install(source=None, game="mine", target="mine:Mine"):
        Path("mine").mkdir(exist_ok=True)
        if source:
            Path("mine/__init__.py").write_text(f"from ludopi.api import TableGame\n{source}\n")
        Path("mine-1.dist-info").mkdir()
        Path("mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
        kits = "" if source else f"[ludopi.kits]\n{game} = mine:KIT"
        Path("mine-1.dist-info/entry_points.txt").write_text(
            f"[ludopi.games]\n{game} = {target}\n{kits}"
        )
        monkeypatch.syspath_prepend(tmp_path)
        forget()

    yield install
    sys.modules.pop("mine", None)
    forget()


@pytest.fixture
def moles(install):
    shutil.copytree(EXAMPLE / "ludopi_moles", "mine")
    install(game="moles", target="mine:Moles")


def game(*lines):
    head = [
        "class Mine(TableGame):",
        "switches, lights = ('a', 'b'), ('lamp',)",
        "events = {'count': {'n': int}, 'saw': {'what': ('a', 'b')}}",
    ]
    return "\n    ".join([*head, *lines])


def test_the_example_is_short_and_is_the_one_in_the_docs():
    source, docs = (EXAMPLE / "ludopi_moles/__init__.py").read_text(), ROOT / "docs/extend.md"
    assert source.count("\n") < 80
    files = [
        path.read_text() for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".toml", ".scn")
    ]
    shown = re.findall(r"(?ms)^```(?:python|toml|scenario)\n(.*?)^```", docs.read_text())
    assert source in shown
    assert all(any(block in file for file in files) for block in shown)
    public = [name for name in vars(TableGame) if not name.startswith("_")]
    assert [
        name for name in public if not re.search(rf"(?m)^\|[^|]*`{name}\b", docs.read_text())
    ] == []


@pytest.mark.parametrize(
    ("flags", "sentence"),
    [
        ((), "It got away, but 2 is a new record!"),
        (("--lang=fr", "--kit=moles", "--noise"), "Une taupe sort du trou rouge !"),
    ],
)
def test_the_examples_scenario_is_told(moles, ludopi, flags, sentence):
    result = ludopi("sim", "run", EXAMPLE / "record.scn", *flags)
    assert (result.status, result.err) == (0, "")
    assert sentence in result.out


def test_a_record_outlives_the_process(moles, ludopi, play):
    ludopi("sim", "run", EXAMPLE / "record.scn", "--state=state")
    assert play("game moles\nexpect ready best=2", "--state=state").status == 0
    assert play("game moles\nexpect ready best=0").status == 0


def test_its_kit_is_checked_like_any_other(moles, ludopi):
    assert "4 switches and 5 outputs" in ludopi("kit", "check", "moles").out
    kit = ludopi("kit", "show", "moles").out
    Path("kit.toml").write_text(kit.replace(", yellow = 19", ""))
    assert "moles needs moles.light.yellow" in ludopi("kit", "check", "kit.toml").err
    Path("kit.toml").write_text(kit.replace('"none"', '"kit.toml"'))
    assert 'moles has no board. Choose the board "none"' in ludopi("kit", "check", "kit.toml").err
    assert ludopi("board", "check", "starter").status == 0


def test_it_has_nothing_to_calibrate(moles, ludopi):
    result = ludopi("calibrate", "--game=moles")
    assert (result.status, "nothing to calibrate" in result.out) == (0, True)


def test_a_misspelt_expectation_is_refused(moles, play):
    assert 'Did you mean "red"?' in play("game moles\nexpect no mole hole=rde").err


def test_hooks_see_switches_and_drive_outputs_within_the_guards_limits(install, ludopi_table):
    install(
        game(
            "def on_start(self): self.tell('count', n=sum(map(self.is_closed, 'ab')))",
            "def on_close(self, switch): self.play((440, 0.5), (0, 0.1), (9999, 60))",
            "def on_open(self, switch): self.light('lamp', 0.5); self.tell('saw', what=switch)",
        )
    )
    mine = ludopi_table("mine")
    mine.close("mine.a")
    mine.expect("count", n=1)
    mine.move("mine.a", "mine.b")
    mine.expect("saw", what="a")
    mine.wait("8.7s")
    assert mine.output("mine.light.lamp") == 0.5
    assert [r["value"] for r in mine.trace if r.get("out") == "mine.buzzer"] == [440, 0, 5000, 0]


def test_a_timer_can_be_stopped_and_never_holds_the_clock_still(install, ludopi_table):
    install(
        game(
            "def on_start(self): self.set_timer(0)",
            "def on_timer(self): self.tell('count', n=1); self.set_timer(0)",
            "def on_close(self, switch): self.set_timer(None)",
        )
    )
    mine = ludopi_table("mine")
    mine.wait("10ms")
    assert len(mine.events) == 10
    mine.press("mine.a")
    told = len(mine.events)
    mine.wait("1h")
    assert len(mine.events) == told


def test_memory_is_each_tables_own_and_gains_new_keys(install, ludopi_table, play):
    install(
        game(
            "memory = {'starts': []}",
            "def on_start(self):",
            "    self.memory['starts'].append(1)",
            "    self.tell('count', n=len(self.memory['starts']) + self.memory.get('more', 0))",
        )
    )
    for table in (ludopi_table("mine"), ludopi_table("mine")):
        table.play("expect count n=1\nreboot\nexpect count n=2")
    play("game mine", "--state=state")
    sys.modules["mine"].Mine.memory["more"] = 10
    assert play("game mine\nexpect count n=12", "--state=state").status == 0


def test_words_may_be_missing_or_typed_on_any_system(install, play):
    install(game("def on_close(self, switch): self.tell('saw', what=switch)"))
    assert "  saw what=a\n" in play("game mine\nwait 1s\npress mine.a").out
    Path("mine/words").mkdir()
    words = '\ufeff[Sentences]\r\nSaw = "Vu {what} {typo} à 100 %}"\r\n'
    Path("mine/words/fr.toml").write_bytes(words.encode())
    assert "Vu a {typo} à 100 %}" in play("game mine\nwait 1s\npress mine.a").out
    Path("mine/words/en.toml").write_text("[sentence]\n")
    assert 'en.toml:1: unknown key "sentence"' in play("game mine").err


@pytest.mark.parametrize(
    ("slip", "complaint"),
    [
        ("self.light('lmap', 1)", "unknown light 'lmap'. Did you mean \"lamp\"?"),
        ("self.light('lamp', 255)", "from 0 to 1"),
        ("self.is_closed('c')", "unknown switch 'c'"),
        ("self.tell('cuont', n=1)", 'Did you mean "count"?'),
        ("self.tell('count')", "the fields of count are: n"),
        ("self.tell('count', n=0.5)", "Give a whole number"),
        ("self.tell('saw', what='c')", "unknown value of what 'c'"),
        ("self.roll()", "this game has no die"),
        ("self.set_timer(float('nan'))", "Give a time from 0 s"),
        ("self.play((440, -1))", "Give a time from 0 s"),
        ("__import__('random').choice([])", "IndexError: Cannot choose"),
    ],
)
def test_a_slip_in_a_hook_is_told_with_its_line(install, play, slip, complaint):
    install(game(f"def on_start(self): {slip}"))
    result = play("game mine")
    assert result.status == 1
    assert re.fullmatch(rf".*mine/__init__.py:5: .*{re.escape(complaint)}.*\n", result.err)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("Mine = 3", "Name a subclass of ludopi.api.TableGame"),
        ("import nothing_of_the_kind", "__init__.py:2: ModuleNotFoundError"),
        ("class Mine(", "the game mine: SyntaxError"),
        (game("switches = ('ab')"), "mine:Mine: switches must be a tuple of words"),
        (game("die = (1, 2)"), "die: 1 won't do"),
        (game("lights = ['Red lamp']"), "lights: 'Red lamp' won't do"),
        (game("events = ['won']"), "events must be a dict"),
        (game("events = {'fault': {}}"), 'its own use for "fault"'),
        (game("events = {'won': {'name': int}}"), 'its own use for "name"'),
        (game("events = {'won': {'by': str}}"), "the event won: by must be a tuple of words"),
        (game("events = {'a': {'x': int}, 'b': {'x': ['y']}}"), "holds words and numbers"),
        (game("memory = {'seen': set()}"), "Mine: its memory can't be saved"),
        (game("memory = {'seen': 'x' * 40_000}"), "at most 32 KiB"),
    ],
)
def test_a_game_that_is_wrongly_declared_is_told_how(install, ludopi_table, source, complaint):
    install(source)
    with pytest.raises(LudopiError, match=re.escape(complaint)):
        ludopi_table("mine").wait(0)


def test_a_broken_package_troubles_only_those_who_ask_for_it(moles, ludopi):
    Path("mine/__init__.py").write_text("import nothing_of_the_kind\n")
    Path("kit.toml").write_text(ludopi("kit", "show", "starter").out)
    for command in (
        "board check starter",
        "kit check kit.toml",
        "selftest --backend=sim --kit=kit.toml",
        "service install --dry-run",
    ):
        assert ludopi(*command.split()).status == 0, command
    Path("board.toml").write_text('format = 1\ngame = "moles"')
    for command in ("kit show moles", "kit check moles", "board check board.toml"):
        assert "mine/__init__.py:1: ModuleNotFoundError" in ludopi(*command.split()).err


@pytest.mark.parametrize(
    ("kit", "complaint"),
    [("3", "Name the Path of a kit file"), ("Path('gone.toml')", "gone.toml: ")],
)
def test_a_kit_that_is_wrongly_declared_is_told_how(moles, ludopi, kit, complaint):
    Path("mine/__init__.py").write_text(f"from pathlib import Path\nKIT = {kit}\n")
    for action in ("show", "check"):
        result = ludopi("kit", action, "moles")
        assert (result.status, complaint in result.err) == (2, True)
