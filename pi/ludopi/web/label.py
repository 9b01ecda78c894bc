"""The secret link as a QR code, for a terminal and for the box."""

import io
from html import escape

import segno

from ludopi.story import LANGUAGES
from ludopi.web.messages import words

WIDTH, HEIGHT, CODE = 70, 88, 56  # mm


def qr_as_text(address: str) -> str:
    text = io.StringIO()
    segno.make_qr(address).terminal(text, compact=True, border=2)
    return text.getvalue().rstrip("\n")


def label(address: str) -> str:
    code = segno.make_qr(address, error="Q")  # A box gets scratched.
    module = CODE / code.symbol_size()[0]
    dark = "".join(
        f"M{x} {y}h1v1h-1z"
        for y, row in enumerate(code.matrix_iter())
        for x, is_dark in enumerate(row)
        if is_dark
    )
    machine, secret = address.removesuffix("/").rsplit("/", 1)
    lines = [
        (10, 7, "ludopi"),
        *((70 + 5 * n, 3.8, words(language)["scan"]) for n, language in enumerate(LANGUAGES)),
        (80.5, 2.6, f"{machine}/"),
        (84, 2.6, f"{secret}/"),
    ]
    texts = "".join(
        f'<text x="{WIDTH / 2}" y="{y}" font-size="{size}">{escape(text)}</text>'
        for y, size, text in lines
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}mm" height="{HEIGHT}mm" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" text-anchor="middle">'
        f'<rect x="1" y="1" width="{WIDTH - 2}" height="{HEIGHT - 2}" rx="4" fill="#fff" '
        'stroke="#000" stroke-width="0.2" stroke-dasharray="1"/>'
        f'<path transform="translate({(WIDTH - CODE) / 2} 11) scale({module:.4f})" d="{dark}"/>'
        f"{texts}</svg>\n"
    )
