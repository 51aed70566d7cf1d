"""Who the company buys from. Every case has a supplier of its own, so no two cases collide."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import product
from random import Random

from .company import COMPANY

_FRONTS = """
Ash Bram Cald Dun Elm Fair Glen Hal Ives Kel Lang Mar Nor Oak Pen Quar Rad Sel Thorn Ul Ver Whit
Yar Brack Cros Dray Farn Gars Hux Kirk Lyd Mel Ork Pol Rush Stan Tarl Wex Win Bex Cran Dal Eck
Frod Gil Hen Ilk Ket Lud Mor Neth Ot Pad Ros Shel Tid Wal
"""
_BACKS = """
by ford ham ley ton worth stead field combe dale bury mere holme gate brook wood croft haven
ridge well bourne cliffe den hurst low minster mouth port shaw stow thwaite wold bridge cott
ington church borough side moor more
"""
_MIDDLES = ("a", "e", "i", "o", "en", "ar", "il", "um")
_ENDINGS = ("via", "tex", "nta", "ra", "lo", "dis", "mo", "zi", "sk", "que", "na", "vo", "x")
# Category, trade, and what it sells with a usual price in pence.
_GOODS = (
    ("Packaging", "Cartons", (("Printed shipper case", 310), ("Shelf-ready tray", 240))),
    ("Packaging", "Films", (("Pallet wrap, roll", 1150), ("Lidding film, reel", 2900))),
    ("Packaging", "Labels", (("Thermal labels, roll", 780), ("Tamper seals, roll", 960))),
    ("Ingredients", "Mills", (("Rolled oats, sack", 1840), ("Rye flour, sack", 1620))),
    ("Ingredients", "Spices", (("Cinnamon, tub", 1390), ("Ground ginger, tub", 1120))),
    ("Ingredients", "Oils", (("Rapeseed oil, can", 2650), ("Coconut oil, pail", 3300))),
    ("Consumables", "Hygiene", (("Sanitiser, can", 1480), ("Blue roll", 420))),
    ("Consumables", "Workwear", (("Hygiene coat", 1750), ("Cut-proof gloves, pair", 640))),
    ("Consumables", "Components", (("Conveyor roller", 2240), ("Sealing bar tape", 870))),
)
CATEGORIES = sorted({category for category, _, _ in _GOODS})
_RARITIES = (
    ("Hazelnut", "Pistachio", "Sesame", "Almond", "Cashew", "Pecan"),
    ("paste", "meal", "butter", "nibs", "praline", "crumb"),
)
SERVICES = "Services"
# Cost centre, trade, and jobs that are billed with no order.
_SERVICES = (
    ("Production", "Engineering", ("Oven 2 rebuild", "Mixer gearbox repair", "Line 4 guarding")),
    ("Production", "Calibration", ("Scale survey", "Metal detector audit", "Probe testing")),
    ("Facilities", "Roofing", ("Dock canopy repair", "Gutter renewal", "Skylight sealing")),
    ("Facilities", "Electrical", ("Yard lighting", "Switch room rewiring", "Alarm upgrade")),
    ("Marketing", "Studio", ("Granola photo shoot", "Trade stand design", "Recipe films")),
    ("Marketing", "Research", ("Shopper panel", "Pack design test", "Price survey")),
)


@dataclass(frozen=True)
class Supplier:
    short: str
    trade: str
    former: str | None
    contact: str
    phone: str
    account: str
    terms: int
    category: str
    items: tuple[tuple[str, int], ...] = ()
    centre: str = "Production"
    jobs: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.short} {self.trade}"

    @property
    def old_name(self) -> str:
        return f"{self.former or self.short} {self.trade}"

    @property
    def email(self) -> str:
        return f"accounts@{self.short.lower()}.example"

    @property
    def old_email(self) -> str:
        return f"accounts@{(self.former or self.short).lower()}.example"


class Names:
    """Hands out suppliers and numbers, none of them twice."""

    def __init__(self, rng: Random, cases: int) -> None:
        self._rng = rng
        words = sorted({front + back for front, back in product(_FRONTS.split(), _BACKS.split())})
        self._words = rng.sample(words, len(words))
        contacts: dict[str, None] = {}
        while len(contacts) < cases * 3:
            contacts |= dict.fromkeys(each.name for each in COMPANY.outsiders(rng, 70))
        self._contacts = list(contacts)
        self._numbers = rng.sample(range(10_000, 100_000), cases * 45)
        self._rarities = rng.sample(list(product(*_RARITIES)), k=36)
        brands = sorted(set(map("".join, product(_FRONTS.split(), _MIDDLES, _ENDINGS))))
        self._brands = rng.sample(brands, cases * 4)
        areas = ("0113", "0114", "0115", "0116", "0117")
        phones = [f"{area} 496 0{line:03}" for area, line in product(areas, range(1000))]
        self._phones = rng.sample(phones, cases * 3)

    def number(self) -> int:
        return self._numbers.pop()

    def person(self) -> str:
        return self._contacts.pop()

    def brand(self) -> str:
        """A name for a project or a haulier."""
        return self._brands.pop()

    def rarity(self) -> str:
        """An ingredient that only one case buys."""
        return " ".join(self._rarities.pop())

    def phone(self) -> str:
        return self._phones.pop()

    def account(self) -> str:
        sort_code = "-".join(str(self._rng.randrange(10, 99)) for _ in range(3))
        return f"{sort_code} {self._rng.randrange(100, 999)}{self.number()}"

    def supplier(self, categories: Collection[str]) -> Supplier:
        rng = self._rng
        short = self._words.pop()
        former = self._words.pop() if rng.random() < 0.4 else None
        details = former, self.person(), self.phone(), self.account(), rng.choice((14, 21))
        if SERVICES in categories:
            centre, trade, jobs = rng.choice(_SERVICES)
            shuffled = tuple(rng.sample(jobs, len(jobs)))
            return Supplier(short, trade, *details, SERVICES, centre=centre, jobs=shuffled)
        category, trade, items = rng.choice([each for each in _GOODS if each[0] in categories])
        return Supplier(short, trade, *details, category, items=items)
