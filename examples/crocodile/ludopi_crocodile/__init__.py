"""Steal the crocodile's egg: cross the river a step at a time, but freeze while it stirs."""

from pathlib import Path

from ludopi.api import Board, Buzzer, Servo, Setting, TableGame

KIT = Path(__file__).with_name("kit.toml")

SHORE, NEST = "a1", "g7"
# The middle of Alarme's bank is its safe, which is no square.
SQUARES = [f"{column}{row}" for column in "abcdefg" for row in range(1, 8)]
SQUARES.remove("d4")
EYES, WAY_IS_CLEAR = "bank.light.red", "bank.light.green"
OPEN, SHUT = 150, 90  # Degrees.
YAWN = 0.8  # Seconds from the first sound until its eyes open.
SNORE, GRUNT = [(131, 0.3), (110, 0.4)], [(196, 0.2), (262, 0.2), (330, 0.3)]
SNAP, FANFARE = [(1760, 0.06), (147, 0.5)], [(523, 0.12), (659, 0.12), (784, 0.5)]


def are_neighbours(one, other):
    return abs(ord(one[0]) - ord(other[0])) + abs(int(one[1]) - int(other[1])) == 1


class Crocodile(TableGame):
    river = Board(
        7,
        7,
        on="bank",
        squares=SQUARES,
        marks={SHORE: "⌂", "d4": "Zzz", NEST: "★"},
        colours=("#cdeefb", "#a5dcf3"),
    )
    lights = (EYES, WAY_IS_CLEAR)
    buzzer = Buzzer("bank.buzzer")
    jaw = Servo()
    stare = Setting(2.0, least=0.5, most=10)  # Seconds for which it stays awake.
    die = ("2", "3", "4", "5")  # Seconds for which it sleeps.
    events = {
        "ready": {},
        "asleep": {},
        "awake": {},
        "snap": {"reason": ("moved", "jumped")},
        "won": {"eggs": int},
    }
    memory = {"eggs": 0}

    def on_start(self):
        self.square = None
        self.become("ready", None)

    def on_close(self, square):
        if self.state == "ready":
            if square == SHORE:
                self.square = square
                self.jaw.turn(OPEN)
                self.fall_asleep()
        elif square == self.square:
            pass  # The pawn only wobbled.
        elif self.state == "awake" or not are_neighbours(square, self.square):
            self.jaw.turn(SHUT)
            self.play(*SNAP)
            self.tell("snap", reason="moved" if self.state == "awake" else "jumped")
            self.on_start()
        elif square == NEST:
            self.memory["eggs"] += 1
            self.play(*FANFARE)
            self.tell("won", eggs=self.memory["eggs"])
            self.on_start()
        else:
            self.square = square

    def on_timer(self):
        if self.state == "asleep":
            self.play(*GRUNT)
            self.become("stirring", YAWN)
        elif self.state == "stirring":
            self.become("awake", self.stare)
        else:
            self.fall_asleep()

    def fall_asleep(self):
        self.play(*SNORE)
        self.become("asleep", int(self.roll()))

    def become(self, state, seconds):
        self.state = state
        self.light(WAY_IS_CLEAR, int(state == "asleep"))
        self.light(EYES, int(state == "awake"))
        self.set_timer(seconds)
        if state in self.events:
            self.tell(state)
