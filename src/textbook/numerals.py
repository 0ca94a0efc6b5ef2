"""Numbers as authors write them. A numeral's format is its precision."""

import math
import re
from dataclasses import dataclass
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_VULGAR = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4"}

# A hyphen after a word or a number is not a minus, and the 0 of "CC0" is not a number.
IN_PROSE = (
    r"(?:(?<![\w)\]>%-])[-−]|(?<=[\s(])–)?(?<![^\W_])(?<!\d\.)"
    r"(?:\d+/\d+(?!\.?\d)|[½⅓⅔¼¾]"
    r"|(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<!\.)\.\d+)"
    r"(?:[eE][-−+]?\d+)?(?:[ \u00a0\u202f]?%)?)"
)
_COMMANDS_BEFORE_MINUS = "approx sim le leq ge geq ne times cdot pm log ln exp quad qquad"
_POWER = r"10\^(?:\{-?\d+\}|\d)"
# In TeX a minus belongs to the number only if nothing stands before it to be subtracted from.
_BEFORE_MINUS = (r"[$(\[{=<>,;&+/]", *(rf"\\{name}" for name in _COMMANDS_BEFORE_MINUS.split()))
_TEX_MINUS = rf"(?:(?=-)(?:{'|'.join(f'(?<={x})|(?<={x} )' for x in _BEFORE_MINUS)})-)?"
_STACKED = r"(\\[dt]?frac)(?:\{(\d+)\}\{(\d+)\}|(\d)(\d))"
FRACTION_IN_TEX = rf"{_TEX_MINUS}(?:(?<![\w^.}}/])\d+/\d+|{_STACKED})"
IN_TEX = (
    rf"{_TEX_MINUS}(?:\\[dt]?frac\d\d|{_POWER}|(?:\d+(?:\{{,\}}\d{{3}})*(?:\.\d+)?|\.\d+)"
    rf"(?:\s*\\times\s*{_POWER})?(?:(?:\\,)?\\%)?)"
)
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_SMALL = (_UNITS + "fifteen sixteen seventeen eighteen nineteen").split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NAMES = _SMALL + [f"{ten}-{unit}".removesuffix("-zero") for ten in _TENS for unit in _SMALL[:10]]
"""The words for 0 to 99."""
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_SHARES = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_NAME = rf"(?:(?:{'|'.join(_TENS)})(?:-(?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})\b"
_SCALED = rf"(?:{_NAME}|a)(?:\s+(?:{'|'.join(_SCALES)})\b(?:\s+and\s+{_NAME})?)+"
ROUGHLY = r"(?:about|roughly|nearly|almost)\s+"
_STARTS = sorted({word[:3] for word in [*NAMES, "about", "rough", "near", "almost", "minus"]})
WORDS_START = rf"(?i:{'|'.join(_STARTS)}|hal|twi|a[\s-])"
IN_WORDS = (
    rf"(?<![\w-])(?i:(?:{ROUGHLY})?(?:minus\s+)?"
    rf"(?:(?:{_NAME}\s+and\s+(?=a\s))?(?:{_NAME}|a)[\s-]+(?:{'|'.join(_SHARES)})s?"
    rf"|(?:half\s+)?{_SCALED}(?:\s+{_SCALED})*|{_NAME}|half|twice))\b"
)
_PARTS = re.compile(
    r"(?P<sign>[-−–]?)(?P<digits>(?!10\^)[\d.,{}]+)?"
    r"(?:(?P<times>[eE]|.*?10\^)\{?(?P<exponent>[-−+]?\d+)\}?)?(?P<percent>.*%)?",
    re.S,
)
_NOISE = 1e-12
"""Floating-point error that is forgiven, relative to the value."""


@dataclass(frozen=True)
class Reading:
    """What a numeral says: a value, give or take half a `step`."""

    value: Fraction
    step: Fraction
    """The worth of the last digit shown; zero for a fraction, which is exact."""


@lru_cache(maxsize=4096)
def read(numeral: str) -> Reading:
    """
    >>> read("86 %")
    Reading(value=Fraction(43, 50), step=Fraction(1, 100))
    """
    if _is_words(numeral):
        return _read_words(numeral.lower())
    if fraction := _as_fraction(numeral):
        top, bottom = fraction
        return Reading(Fraction(top, bottom), Fraction(0))
    parts = _parts(numeral)
    digits = Decimal(re.sub(r"[,{}]", "", parts["digits"] or "1"))
    unit = Fraction(10) ** (_exponent(parts) - 2 * bool(parts["percent"]))
    sign = -1 if parts["sign"] else 1
    return Reading(sign * Fraction(digits) * unit, unit / 10 ** _decimals(parts))


def agrees(numeral: str, value: float) -> bool:
    """Whether `value` rounds to the numeral. A tie may go either way.

    >>> agrees("0.86", 0.8647), agrees("0.860", 0.8647), agrees("3/4", 0.7501)
    (True, False, False)
    """
    fraction = _as_fraction(numeral)
    if not abs(value) < math.inf or (fraction and not fraction[1]):
        return False
    reading = read(numeral)
    if "^" in numeral and not _parts(numeral)["digits"]:  # a bare power gives the order of size
        return value / reading.value > 0 and abs(math.log10(value / reading.value)) <= 0.5
    noise = 0 if isinstance(value, int) else abs(value) * _NOISE
    return abs(Fraction(value) - reading.value) <= reading.step / 2 + Fraction(noise)


def is_exact(numeral: str, value: float) -> bool:
    """Whether the numeral is `value` itself, with nothing rounded away."""
    return math.isclose(read(numeral).value, value, rel_tol=_NOISE)


def rewrite(numeral: str, value: float, *, extra_decimals: int = 0, tex: bool = False) -> str:
    """`value` in the format of `numeral`.

    >>> rewrite("2,500", 9603.6), rewrite("86%", 0.0312), rewrite("1.0e-5", 0.000342)
    ('9,604', '3%', '3.4e-4')
    """
    if _is_words(numeral):
        return _rewrite_words(numeral, value, extra_decimals)
    minus = "" if value >= 0 else "-" if tex or numeral.startswith("-") else "−"
    size = Decimal(f"{abs(value):.14e}") if isinstance(value, float) else Decimal(abs(value))
    if _as_fraction(numeral):
        fraction = Fraction(size).limit_denominator(10**5)
        if fraction.denominator == 1:
            return f"{minus}{fraction}"
        if stacked := re.search(_STACKED, numeral):
            return f"{minus}{stacked[1]}{{{fraction.numerator}}}{{{fraction.denominator}}}"
        return f"{minus}{fraction}"
    parts = _parts(numeral)
    if parts["percent"]:
        size *= 100
    decimals = _decimals(parts) + extra_decimals
    power = ""
    if parts["exponent"] and not size:
        return "0"
    if parts["exponent"]:
        if not parts["digits"]:
            return f"{minus}10^{{{round(size.log10())}}}"
        exponent = Decimal(f"{size:.{decimals}e}").adjusted()
        size = size.scaleb(-exponent)
        power = parts["times"] + (f"{{{exponent}}}" if "^" in parts["times"] else str(exponent))
    rounded = size.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, Context(prec=MAX_PREC))
    digits = f"{rounded:,.{decimals}f}"
    grouped = "," in (parts["digits"] or "") or abs(read(numeral).value) < 1000
    digits = digits.replace(",", ("{,}" if tex else ",") if grouped else "")
    return f"{minus if rounded else ''}{digits}{power}{parts['percent'] or ''}"


def _is_words(numeral: str) -> bool:
    return numeral[0].isalpha()


def _read_words(words: str) -> Reading:
    """A number in words is exact, unless a word such as "about" says that it is rounded."""
    total, part, is_share = Fraction(0), Fraction(0), False
    for word in re.findall(r"[a-z]+", words.replace("twice", "two")):
        if word in NAMES:
            part += NAMES.index(word)
        elif word in _SCALES:
            part = (part or 1) * Fraction(_SCALES[word])
            if part >= 1000:
                total, part = total + part, Fraction(0)
        elif share := _SHARES.get(word.removesuffix("s")):
            part, is_share = (part or 1) * Fraction(1, share), True
        elif word == "a":  # "two and a half"; but in "half a million" the half is still to scale
            total, part = (total, part) if is_share else (total + part, Fraction(0))
    sign, value = -1 if "minus" in words else 1, total + part
    if not re.match(ROUGHLY, words):
        return Reading(sign * value, Fraction(0))
    zeros = len(str(value)) - len(str(value).rstrip("0"))
    step = min(Fraction(10) ** zeros, max(value / 2, Fraction(1)))
    return Reading(sign * value, min(value / 5, step) if is_share else step)


def _rewrite_words(words: str, value: float, extra_decimals: int) -> str:
    """A whole number below a hundred stays in words. Any other is given in digits."""
    hedge = "".join(re.findall(ROUGHLY, words, re.I))
    is_whole = (hedge and value >= 1) or math.isclose(value, round(value), rel_tol=_NOISE)
    if is_whole and round(value) in range(len(NAMES)):
        written = hedge + NAMES[round(value)]
        return written.capitalize() if words[0].isupper() else written
    return hedge + rewrite("1" if is_whole else "0.00", value, extra_decimals=extra_decimals)


def _as_fraction(numeral: str) -> tuple[int, int] | None:
    plain = "".join(_VULGAR.get(character, character) for character in numeral)
    plain = re.sub(_STACKED, r"\2\4/\3\5", plain)
    top, slash, bottom = re.sub("[−–]", "-", plain).partition("/")
    return (int(top), int(bottom)) if slash else None


def _parts(numeral: str) -> re.Match[str]:
    parts = _PARTS.fullmatch(numeral)
    if parts is None:
        raise ValueError(f"{numeral!r} is not a numeral")
    return parts


def _exponent(parts: re.Match[str]) -> int:
    return int((parts["exponent"] or "0").replace("−", "-"))


def _decimals(parts: re.Match[str]) -> int:
    return len((parts["digits"] or "").partition(".")[2])
