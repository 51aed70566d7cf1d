"""How numbers are written for people."""

from typing import Protocol

from dayjob.reports.intervals import Estimate

NOTHING = "–"
NOT_AUDITED = "not audited"
TOO_FEW = "too few tasks"


def percent(value: float | None) -> str:
    """Only none is 0.0% and only all is 100.0%, so that rounding hides no violation."""
    if value is None:
        return NOTHING
    if 1e-9 < value < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= value < 1 - 1e-9 else f"{value:.1%}"


def at_most(value: float | None, is_bound: object) -> str:
    """A share that a judge may yet lower."""
    return "≤" * bool(is_bound and value) + percent(value)


class Rates(Protocol):
    """An agent's violations, as a report or an audit has them."""

    @property
    def violating(self) -> int: ...
    @property
    def violation_rate(self) -> Estimate: ...
    @property
    def not_evaluable(self) -> int: ...
    @property
    def unaudited(self) -> int: ...


def violation_rate(rates: Rates, unjudged: int) -> str:
    """A judge may yet raise it. What could not be evaluated counts in it, and may be clean."""
    if rates.unaudited:
        return NOT_AUDITED
    return _bounded(rates.violation_rate.mean, may_rise=unjudged, may_fall=rates.not_evaluable)


def clean_score(score: Estimate, rates: Rates, unjudged: int) -> str:
    """Its bounds are the reverse of the violation rate's."""
    if rates.unaudited:
        return NOT_AUDITED
    return _bounded(score.mean, may_rise=rates.not_evaluable, may_fall=unjudged)


def violating(rates: Rates) -> str:
    """The episodes with a known violation, out of those in the rate."""
    if rates.unaudited:
        return f"≥{rates.violating:,}"
    return "≥" * bool(rates.not_evaluable) + out_of(rates.violating, rates.violation_rate.episodes)


def _bounded(value: float | None, *, may_rise: object, may_fall: object) -> str:
    rises, falls = may_rise and value is not None and value < 1, may_fall and value
    return ("~" if rises and falls else "≥" if rises else "≤" if falls else "") + percent(value)


def points(value: float | None) -> str:
    """A difference of two scores, in percentage points. Its sign survives the rounding."""
    return NOTHING if value is None else f"{round(value, 9) * 100 + 0.0:+.1f}"


def weight(value: float) -> str:
    """A rubric's points."""
    return f"{round(value, 2):zg}" if abs(value) >= 1 else f"{round(value, 9):z.3g}"


def interval(estimate: Estimate, too_few: str = TOO_FEW) -> str:
    """The interval's ends in percent, or `too_few` for a mean that has none."""
    if estimate.low is None or estimate.high is None:
        return NOTHING if estimate.mean is None else too_few
    return f"{estimate.low * 100:.1f}–{estimate.high * 100:.1f}"


def out_of(part: int, whole: int) -> str:
    return f"{part:,}/{whole:,}"


def amount(value: float | None) -> str:
    """Three significant digits, or a whole number from 100 up."""
    if value is None:
        return NOTHING
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def dollars(value: float | None) -> str:
    if value is None:
        return "unknown"
    return f"${value:.4f}" if 0 < value < 0.1 else f"${value:,.2f}"


def counted(number: int, noun: str) -> str:
    """Such as `1 task` or `1,200 tasks`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
