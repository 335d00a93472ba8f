"""How near an entry must be to count as right."""

from dataclasses import dataclass
from typing import Literal

from xlbayes.catalog import Domain
from xlbayes.settings import number

_USUAL = 0.005
_SHARE = 0.05  # the most that rounding to two significant digits changes a number
_ROUNDING = 1e-14  # an answer this small is a 0 that the arithmetic missed


@dataclass(frozen=True)
class Tolerance:
    """An amount or a share of the answer. The default is an amount, less for small answers."""

    amount: float = _USUAL
    kind: Literal["absolute", "relative", "default"] = "default"

    @classmethod
    def of(cls, given: object) -> "Tolerance":
        """From 0.01, "2%" or "default"."""
        if given in ("", "default"):
            return cls()
        relative = isinstance(given, str) and given.strip().endswith("%")
        return cls(number("tolerance", given, Domain(0)), "relative" if relative else "absolute")

    @property
    def written(self) -> float | str:
        """The tolerance in the form that `of` takes."""
        if self.kind == "absolute":
            return self.amount
        return f"{100 * self.amount:.12g}%" if self.kind == "relative" else "default"

    @property
    def told(self) -> str:
        """What students read, which is the same whatever their answer."""
        if self.kind == "default":
            return f"± {self.amount:g}, or {_SHARE:.0%} if that is less"
        if self.kind == "relative":
            return f"± {self.written} of the answer"
        return f"± {self.amount:.12g}"

    def around(self, answer: float) -> float:
        """How far an entry may be from this answer."""
        if self.kind == "absolute":
            return self.amount
        if abs(answer) < _ROUNDING:
            return _USUAL if self.kind == "default" else _ROUNDING
        if self.kind == "relative":
            return self.amount * abs(answer)
        return min(self.amount, _SHARE * abs(answer))

    def accepts(self, entry: float, answer: float) -> bool:
        allowed = self.around(answer)
        return abs(entry - answer) <= allowed + 1e-12 * max(abs(answer), allowed)

    def accepts_a_guess(self, answer: float) -> bool:
        """Whether 0 would pass for an answer that is not 0."""
        return abs(answer) >= _ROUNDING and self.accepts(0, answer)
