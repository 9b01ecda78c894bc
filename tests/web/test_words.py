import re

from ludopi.web.messages import Why
from ludopi.web.site import STATIC, words


def flat(language):
    """Each text's fields, by its dotted key. Only the ways to name a player differ."""
    catalogue = {key: value for key, value in words(language).items() if key != "names"}
    tables = {key: v if isinstance(v, dict) else {"": v} for key, v in catalogue.items()}
    return {
        f"{table}.{key}": (sorted(re.findall(r"\{\w+\}", text)), text.count("\n"))
        for table, texts in tables.items()
        for key, text in texts.items()
    }


def test_french_has_every_text_that_english_has_with_the_same_fields():
    assert flat("fr") == flat("en")


def test_every_text_that_the_page_names_exists():
    scripts = "".join(path.read_text() for path in STATIC.glob("*.js"))
    tables = "|".join(words("en"))
    named = set(re.findall(rf'\bt\((?:[^()"]*\? )?"((?:{tables})\.\w+)"', scripts))
    assert len(named) > 30
    assert named | {f"refused.{why}" for why in Why} <= flat("en").keys()
