import codecs
import os
from pathlib import Path
from unicodedata import normalize

import pytest

from ludopi.core.inputs import BURSTS, CHANGES
from ludopi.errors import CheckFailed, Unavailable
from ludopi.kit.load import load_kit
from ludopi.maker.kit_file import KitFile
from ludopi_wiring.alarme import BANK
from ludopi_wiring.cafard import KITCHEN
from tests.helpers import two_game_kit

SWAP = {("pi", "outputs", "bank.light.alarm"): 13, ("pi", "outputs", "bank.light.green"): 12}
TEXT = BANK.read_text() + "# Fait à la main\n"
SWAPPED = TEXT.replace('alarm" = 12', 'alarm" = 13').replace('green" = 13', 'green" = 12')


def kit_file(data):
    Path("kit.toml").write_bytes(data if isinstance(data, bytes) else data.encode())
    return KitFile(load_kit("kit.toml"))


def windows(text):
    return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()


SAVED_AS = {
    "plain": str.encode,
    "bom and crlf": windows,
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "curly quotes": lambda text: text.replace('"bank"', "“bank”").encode(),
    "capitals": lambda text: text.replace("[pi", "[PI").encode(),
    "decomposed accents": lambda text: normalize("NFD", text).encode(),
    "utf-8 with one latin-1 byte": lambda text: f"# Câblé\n{text}".encode() + b"# No\xebl\n",
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_only_the_values_change_and_the_old_file_is_kept(save):
    before, after = save(TEXT), save(SWAPPED)
    backup = kit_file(before).change(SWAP)
    assert (Path("kit.toml").read_bytes(), backup.read_bytes()) == (after, before)
    assert {path.name for path in Path().iterdir()} == {"kit.toml", "kit.toml.backup-1"}


def test_nested_names_are_found_and_missing_tables_are_made():
    kit_file(two_game_kit()).change(
        {
            ("pi", "outputs", "bank.light.green"): 26,
            ("pi", "outputs", "bank.light.red"): 25,
            ("servos", "u3", "trim"): 4,
            ("settings", "shake.bursts"): 2,
        }
    )
    kit = load_kit("kit.toml")
    assert (kit.pi.outputs["bank.light.green"], kit.pi.outputs["bank.light.red"]) == (26, 25)
    assert (kit.servos["kitchen.servo.u3"].trim, kit.settings()[BURSTS]) == (4, 2)


def test_a_setting_is_changed_where_it_stands():
    text = TEXT.replace("[settings]", "[settings]\nshake.bursts = 5  # Stiff.")
    kit_file(text).change({("settings", "shake.bursts"): 2, ("settings", "shake.changes"): 6})
    assert "shake.bursts = 2  # Stiff." in Path("kit.toml").read_text()
    assert load_kit("kit.toml").settings()[CHANGES] == 6


def test_lights_of_a_chain_change_places_with_their_colours_and_comments():
    first, last = '"kitchen.light.knife" = "#ffffff"', '"kitchen.light.p4" = "#ffff00"'
    chain = ("pico", "ws2812", "lights")
    kit_file(KITCHEN.read_text().replace(first, f"{first}  # Steel.").rstrip()).change(
        {(*chain, 0): "kitchen.light.p4", (*chain, 11): "kitchen.light.knife"}
    )
    lines = Path("kit.toml").read_text().splitlines()
    assert (lines[-12], lines[-1]) == (last, f"{first}  # Steel.")


def test_a_kit_that_would_not_work_is_not_written():
    with pytest.raises(CheckFailed, match=r"kit.toml:\d+: bank.buzzer is on GPIO7"):
        kit_file(TEXT).change({("pi", "outputs", "bank.buzzer"): 7})
    assert [path.read_text() for path in Path().iterdir()] == [TEXT]


def test_an_edit_made_meanwhile_is_not_lost():
    file = kit_file(TEXT)
    Path("kit.toml").write_text(f"{TEXT}# More.\n")
    with pytest.raises(Unavailable, match="edited meanwhile"):
        file.change(SWAP)


def test_a_link_a_mode_and_an_older_backup_are_kept():
    kit_file(TEXT)
    Path("kit.toml").chmod(0o640)
    Path("kit.toml.backup-1").write_text("older")
    Path("link.toml").symlink_to("kit.toml")
    assert KitFile(load_kit("link.toml")).change(SWAP).name == "kit.toml.backup-2"
    assert Path("link.toml").is_symlink()
    assert (Path("kit.toml").read_text(), Path("kit.toml").stat().st_mode & 0o777) == (
        SWAPPED,
        0o640,
    )


def test_no_other_file_of_the_makers_is_touched():
    Path("kit.toml.new").write_text("my next kit")
    kit_file(TEXT).change(SWAP)
    assert Path("kit.toml.new").read_text() == "my next kit"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can write as another's")
def test_under_sudo_the_kit_and_its_backup_stay_the_makers():
    file = kit_file(TEXT)
    os.chown("kit.toml", 1234, 5678)
    file.change(SWAP)
    assert [(path.stat().st_uid, path.stat().st_gid) for path in Path().iterdir()] == [
        (1234, 5678)
    ] * 2


@pytest.mark.parametrize("name", ["bank", str(BANK)])
def test_a_stock_kit_is_never_changed(name):
    assert "`ludopi kit show bank > my-kit.toml`" in KitFile(load_kit(name)).why_not()
