"""A homemade game with one part of each kind, and words that look like markup."""

from pathlib import Path

from ludopi.api import Motor, Servo, TableGame

KIT = Path(__file__).with_name("kit.toml")


class Gadget(TableGame):
    switches = ("lever", "button", "secrets")
    lights = ("lamp",)
    arm, fan = Servo(), Motor()
    events = {"keyed": {"length": int}}  # noqa: RUF012

    def on_close(self, switch):
        if switch == "lever":
            self.light("lamp", 0.5)
            self.fan.run(1)
        elif switch == "button":
            self.arm.turn(30)
            self.play((660, 0.2))
        else:
            import hashlib
            import ssl

            ssl.create_default_context()
            self.tell("keyed", length=len(hashlib.scrypt(b"a", salt=b"b", n=2, r=1, p=1)))

    def on_open(self, switch):
        if switch == "lever":
            self.light("lamp", 0)
            self.fan.run(0)
