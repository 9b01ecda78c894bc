"""Build packs, and the stock kits. A kit for one game is in that game's folder."""

from pathlib import Path

TABLE = Path(__file__).with_name("table.toml")
