"""A serial line that damages bytes, as no USB cable should."""

from random import Random


class NoisyLine:
    def __init__(self, share: float = 0.001) -> None:
        self.damaged = 0
        self._share = share
        self._random = Random(1)

    def __call__(self, data: bytes) -> bytes:
        return b"".join(map(self._carry, data))

    def _carry(self, byte: int) -> bytes:
        random, sound = self._random, bytes([byte])
        if random.random() >= self._share:
            return sound
        self.damaged += 1
        flipped, stray = bytes([byte ^ 1 << random.randrange(8)]), random.randbytes(1)
        return random.choice([b"", flipped, sound + stray, b"\x03" + sound, sound + b"AT+GCAP\r"])
