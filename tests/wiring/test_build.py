"""`ludopi wiring build`: its folder, its messages, and what becomes of users' text."""

import csv
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from ludopi.kit.load import load_kit
from ludopi_wiring.alarme import STARTER
from ludopi_wiring.folder import MANIFEST, Sheet, write_pack
from ludopi_wiring.pack import Pack
from tests.helpers import ROOT
from tests.wiring.packs import build, labels

pytestmark = pytest.mark.usefixtures("_graphviz")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_tables_pack_goes_in_a_folder_of_its_name_and_counts_its_parts(ludopi):
    result = ludopi("wiring", "build", "table")
    assert (result.status, result.out.split()[-1]) == (0, "table-pack/index.html")
    with Path("table-pack/parts.csv").open(encoding="utf-8-sig") as file:
        bought = {row["part"]: int(row["quantity"]) for row in csv.DictReader(file)}
    wanted = {"reed switch": 52 + 36, "push button": 11, "tilt switch": 1, "diode": 53 + 48 + 3}
    assert bought.items() >= (wanted | {"servo": 9, "WS2812B": 12, "LED": 4}).items()
    assert bought["magnet"] == 4 + 1 + 1
    assert {"bank-a4.html", "kitchen-letter.html", "cafard-rules.html"} <= {*contents("table-pack")}
    assert "do_spi 1" in Path("table-pack/index.html").read_text("utf-8")


def test_a_new_build_drops_its_own_stale_drawings_and_keeps_everything_else():
    pack = build("bank-pico", "pack")
    (pack / "notes.txt").write_text("mine")
    (pack / "pico-leds.svg").write_text("annotated")
    build("starter", pack)
    assert contents(pack) == contents(build("starter", "fresh")) | {
        "notes.txt": b"mine",
        "pico-leds.svg": b"annotated",
    }


@pytest.mark.parametrize(
    ("name", "change", "told"),
    [
        ("parts.csv", lambda path: path.write_text("my prices"), "you changed: parts.csv"),
        ("Index.html", lambda path: path.write_text("my page"), "Index.html"),
        ("pi-matrix.svg", lambda path: path.symlink_to("parts.csv"), "pi-matrix.svg"),
        (MANIFEST, lambda path: path.unlink(), "index.html"),
        (MANIFEST, lambda path: path.write_text("[" * 9999), "is damaged"),
        (MANIFEST, lambda path: path.write_text('{"format": 2}'), "Upgrade ludopi"),
    ],
)
def test_a_file_that_may_be_the_users_stops_the_build_whole(ludopi, name, change, told):
    change(build("starter", "pack") / name)
    before = contents("pack")
    result = ludopi("wiring", "build", "bank", "--out", "pack")
    assert (result.status, told in result.err) == (2, True)
    assert contents("pack") == before


def test_a_packs_manifest_of_format_1_opens_whole():
    Path("index.html").write_text("old")
    shutil.copy(ROOT / "tests/formats/pack-1.json", MANIFEST)
    write_pack(Path(), [Sheet("index.html", "", "new")])
    assert Path("index.html").read_text() == "new"


def test_out_must_be_a_folder_and_the_kit_must_be_fine(ludopi):
    Path("my.toml").write_text(STARTER.read_text().replace("= 18", "= 14"))
    assert "is not a folder" in ludopi("wiring", "build", "starter", "--out", "my.toml").err
    assert "high while the Pi boots" in ludopi("wiring", "build", "my.toml").err
    assert not Path("my-pack").exists()


@pytest.mark.parametrize("library", ["schemdraw", "wireviz.Harness"])
def test_a_missing_library_names_the_extra(ludopi, monkeypatch, library):
    for name in list(sys.modules):
        if name.startswith(("ludopi_wiring.pack", "ludopi_wiring.drawings")):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, library, None)
    result = ludopi("wiring", "build", "starter")
    assert result.status == 1
    assert re.search(r"python\S* -m pip install '\.\[wiring\]'", result.err)


def test_missing_graphviz_names_the_package(ludopi, monkeypatch):
    Path("my.toml").write_text(STARTER.read_text().replace("= 17", "= 10"))  # Never drawn yet.
    monkeypatch.setenv("PATH", "")
    result = ludopi("wiring", "build", "my.toml")
    assert (result.status, "apt install graphviz" in result.err) == (1, True)
    assert not Path("my-pack").exists()


def test_a_users_names_stay_text():
    switch, light = '=cmd|<b>"é"&amp;$x_1$\\N-->', "@sum.light.</td><tdX"
    kit = load_kit("starter")
    spec = kit.spec("alarme")
    spec.switches = (switch,)
    kit = replace(
        kit,
        name="<script>$name",
        specs={"<script>": spec},
        pi=replace(kit.pi, switches={switch: 17}, outputs={light: 12}),
        loads={light: kit.loads["bank.light.red"]},
    )
    pack = Pack(kit)
    write_pack(Path(), [*pack.sheets, pack.page()])
    for name in ("header", "harness"):
        assert {switch, light} <= {label.words for label in labels(Path(f"pi-{name}.svg"))}
    page = Path("index.html").read_text("utf-8")
    assert "<h1>&lt;script&gt;$name</h1>" in page
    assert not any(markup in page for markup in ("<script", '<b>"', "<tdX"))
    with Path("parts.csv").open(encoding="utf-8-sig") as file:
        bought = {row["part"]: row["for"] for row in csv.DictReader(file)}
    assert (bought["switch"], bought["LED"]) == (f"'{switch}", f"'{light}")


def test_a_buzzer_with_no_transistor_is_bought_and_drawn_as_a_piezo():
    pack = build(ROOT / "tests/formats/kit-1-loads.toml", "pack")
    parts = (pack / "parts.csv").read_text("utf-8")
    assert ("piezo buzzer" in parts, "Magnetic, with a coil" in parts) == (True, False)
    assert "piezo" in {label.words for label in labels(next(pack.glob("*-buzzer.svg")))}
