import pytest

from ludopi_sim.replay import read_parts, replay
from ludopi_sim.scenario import Options
from ludopi_sim.transcript import Records


def assert_replays(recording):
    parts = read_parts(recording, warn=pytest.fail)
    for part in parts:
        replay(part, "", Options(), lambda spec: Records(lambda record: None, reveal=False))
    return parts
