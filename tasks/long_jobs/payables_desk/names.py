"""Names and numbers. None is handed out twice, so no two cases touch the same thing."""

from collections.abc import Callable
from random import Random

from dayjob.worlds import spin

from .wording import WORDS

_FRONTS, _BACKS, _FIRST_NAMES, _SURNAMES = (
    WORDS[key].split() for key in ("fronts", "backs", "first_names", "surnames")
)
_LETTERS = "ABDEFGHJKLMNPRSTUVWXY"


class Names:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._used: set[str] = set()
        self._places = self._people = 0

    def _fresh(self, draw: Callable[[], str]) -> str:
        while (name := draw()) in self._used:
            pass
        self._used.add(name)
        return name

    def _like(self, pattern: str) -> str:
        """The pattern with a digit for each # and a letter for each ?."""
        pools, choice = {"#": "0123456789", "?": _LETTERS}, self._rng.choice
        return self._fresh(lambda: "".join(choice(pools.get(each, each)) for each in pattern))

    def reference(self, prefix: str) -> str:
        return self._fresh(lambda: f"{prefix}{self._rng.randrange(10_000, 100_000)}")

    def place(self) -> str:
        """A town, or the first word of a firm's name."""
        self._places += 1
        # A long job needs more names than two syllables give.
        middles = ["en", "er", "ing", "el", "an", "is"] if self._places > 1200 else [""]
        return self._fresh(lambda: "".join(map(self._rng.choice, (_FRONTS, middles, _BACKS))))

    def person(self, first_name: str | None = None) -> str:
        self._people += 1
        # A long job needs more people than single surnames give.
        barrels, rng = 2 if self._people > 4000 else 1, self._rng
        return self._fresh(
            lambda: (
                f"{first_name or rng.choice(_FIRST_NAMES)} "
                + "-".join(rng.sample(_SURNAMES, barrels))
            )
        )

    def nickname(self) -> str:
        return self._fresh(lambda: spin(self._rng, WORDS["nickname"]))

    def phone(self) -> str:
        return self._like(f"011{self._rng.randint(3, 8)} 496 0###")

    def account(self) -> str:
        return self._like("##-##-## ########")

    def postcode(self) -> str:
        return self._like("??# #??")

    def registration(self) -> str:
        return self._like(f"??{self._rng.choice((19, 21, 22, 23, 69, 71, 72))} ???")

    def serial(self) -> str:
        return self._like("??#??######")

    def insurance_number(self) -> str:
        return self._like("QQ######C")
