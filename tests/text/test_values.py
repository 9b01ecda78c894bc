import pytest

from ludopi.errors import BadInput
from ludopi.text.parse import parse_duration
from ludopi.units import HOUR


@pytest.mark.parametrize(
    ("text", "micros"),
    [
        ("250ms", 250_000),
        ("1.5s", 1_500_000),
        ("1,5 S", 1_500_000),
        (".5s", 500_000),
        ("5min", 300_000_000),
        ("20\N{MICRO SIGN}s", 20),
        ("0", 0),
    ],
)
def test_durations_as_people_write_them(text, micros):
    assert parse_duration(text, 0, HOUR) == micros


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("5", "Write it like 250ms"),
        ("-1s", "Write it like 250ms"),
        ("nans", "Write it like 250ms"),
        ("1,500s", "decimals or thousands"),
        ("2mn", 'Did you mean "min"?'),
        ("2h", "from 0 to 1h"),
    ],
)
def test_a_doubtful_duration_is_refused(text, told):
    with pytest.raises(BadInput) as refusal:
        parse_duration(text, 0, HOUR)
    assert told in str(refusal.value)
