"""Made-up people of other firms.

The lists are our own because libraries of fake data change their output between releases. That
would change a seed's facts, and stored runs could no longer be regraded.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from random import Random

from dayjob.errors import TaskError


def _listed(text: str) -> list[str]:
    return [each.strip() for each in text.split(",")]


_FIRST_NAMES = _listed("""
    Aaron, Abena, Adrian, Aiko, Alan, Alba, Amara, Anders, Anika, Arjun, Astrid, Bea, Bilal, Bruno,
    Callum, Camille, Carmen, Chidi, Clara, Colin, Dalia, Darius, Deepa, Diego, Dora, Edwin, Eleni,
    Emeka, Erin, Esther, Farid, Felix, Fiona, Freya, Gareth, Gemma, Goran, Greta, Hamid, Hana,
    Harriet, Hugo, Ilse, Imran, Ines, Ivan, Jamal, Janet, Joao, Jonas, Joyce, Karim, Katya, Keith,
    Kenji, Kofi, Lars, Leila, Linh, Lorna, Luca, Maeve, Malik, Marta, Mateo, Mei, Milan, Miriam,
    Nadia, Neil, Niamh, Nikhil, Noor, Olga, Oscar, Owen, Paloma, Pavel, Petra, Quentin, Rafael,
    Rania, Renée, Rhys, Rosa, Ruben, Sanjay, Selin, Simone, Stefan, Sunita, Tariq, Tessa, Thabo,
    Tobias, Uma, Valerie, Victor, Wanda, Wei, Xavier, Yasmin, Yusuf, Zara, Zoltan""")
_SURNAMES = _listed("""
    Abara, Acosta, Adeyemi, Ahmed, Almeida, Andersen, Archer, Bailey, Banerjee, Barros, Becker,
    Bianchi, Boateng, Brennan, Calloway, Castillo, Chandra, Cheng, Cohen, Costa, Dalton, Demir,
    Desai, Dimitrov, Doyle, Dubois, Eklund, Ellison, Farouk, Ferreira, Fischer, Fletcher, Fontaine,
    Fraser, Gallagher, García, Greco, Gupta, Haddad, Hansen, Hartley, Hoang, Horvat, Hughes,
    Ibrahim, Ito, Jansen, Jovanovic, Kamara, Kaplan, Keller, Khan, Kim, Kowalski, Laurent,
    Lindgren, Lombardi, MacLeod, Mahlangu, Marsh, Medina, Mensah, Moreau, Müller, Murray, Nair,
    Nakamura, Navarro, Nowak, O'Connell, Okoro, Olsen, Osman, Palmer, Papadakis, Pereira, Petrov,
    Pritchard, Quinn, Rahman, Reyes, Richter, Romero, Rossi, Salazar, Santos, Sato, Shah, Sheridan,
    Sokolov, Sutton, Tan, Thornton, Toure, Tran, Underwood, Vargas, Varga, Visser, Walsh, Weber,
    Whitaker, Wong, Yilmaz, Young, Zhang, Zielinski""")
_PLACES = [
    start + end
    for start, end in product(
        _listed("""Alder, Ash, Birch, Black, Bram, Cald, Carn, Cran, Dun, Elm, Fair, Fern, Glen,
            Hart, Haw, Holm, Kel, Kings, Lang, Lark, Mar, Mill, Nor, Oak, Pen, Red, Rook, Sel,
            Stan, Thorn, Wex, Whit, Win, Wren, Yar"""),
        _listed("""bourne, brook, bury, combe, croft, dale, field, ford, gate, haven, hurst, ley,
            mere, mont, ridge, stead, ton, vale, wick, wood"""),
    )
]
_TRADES = _listed("""
    Analytics, Associates, Catering, Components, Consulting, Couriers, Design, Electrical,
    Engineering, Facilities, Freight, Industries, Instruments, Interiors, Labs, Logistics, Media,
    Networks, Packaging, Partners, Print, Services, Software, Supplies, Systems, Trading""")
_TITLES = _listed("""
    Account Manager, Accounts Assistant, Client Services Lead, Commercial Director, Office Manager,
    Customer Success Manager, Finance Manager, Managing Partner, Operations Manager, Director""")
_ROADS = _listed("Road, Street, Lane, Way, Avenue, Park, Close, Wharf")
_MAILBOXES = ("{0}.{1}", "{0}", "{0[0]}{1}", "{0[0]}.{1}", "{0}{1[0]}")


@dataclass(frozen=True)
class Outsider:
    """Domains end in `.example`, and phone numbers are in the range kept for fiction."""

    name: str
    title: str
    firm: str
    domain: str
    email: str
    phone: str
    address: str
    bank: str
    sort_code: str
    account_number: str
    iban: str
    bic: str

    @property
    def first_name(self) -> str:
        return self.name.partition(" ")[0]

    @property
    def signature(self) -> str:
        return f"{self.name}\n{self.title}, {self.firm}\n{self.phone}"


def outsiders(rng: Random, n: int, *, unlike: Iterable[str] = ()) -> list[Outsider]:
    """`n` people whose names, firms and phones all differ, and share no word with `unlike`."""
    taken = {part for name in unlike for part in name.split()}
    firsts, lasts = ([x for x in names if x not in taken] for names in (_FIRST_NAMES, _SURNAMES))
    if not 0 <= n <= (most := min(len(_PLACES), len(firsts) * len(lasts))):
        raise TaskError(f"outsiders makes 0 to {most} people, not {n}.")
    rng.shuffle(firsts)
    rng.shuffle(lasts)
    # No first name or surname comes twice until its list is used up.
    names: dict[tuple[str, str], None] = dict.fromkeys(zip(firsts[:n], lasts, strict=False))
    while len(names) < n:
        names[rng.choice(firsts), rng.choice(lasts)] = None
    drawn = zip(names, rng.sample(_PLACES, n), rng.sample(range(1000), n), strict=True)
    return [_outsider(rng, *name, place, line) for name, place, line in drawn]


def _outsider(rng: Random, first: str, last: str, place: str, line: int) -> Outsider:
    trade, bank = rng.choice(_TRADES), rng.choice(_PLACES)
    domain = rng.choice(["{0}", "{0}{1}", "{0}-{1}"]).format(place, trade).lower() + ".example"
    branch, account = str(rng.randrange(10**5, 10**6)), str(rng.randrange(10**7, 10**8))
    code = bank[:4].upper()
    street = f"{rng.randint(1, 180)} {rng.choice(_PLACES)} {rng.choice(_ROADS)}"
    town, unit = rng.choice(_PLACES), "".join(rng.choices("ABDEFGHJLNPRSTUWXYZ", k=2))
    return Outsider(
        name=f"{first} {last}",
        title=rng.choice(_TITLES),
        firm=f"{place} {trade}{rng.choice([' Ltd', ' Ltd', ' Limited', ' Group', ''])}",
        domain=domain,
        email=f"{rng.choice(_MAILBOXES).format(_letters(first), _letters(last))}@{domain}",
        phone=f"+44 {rng.choice(['20 7946', '113 496', '117 496', '161 496'])} 0{line:03}",
        address=f"{street}, {town} {town[:2].upper()}{rng.randint(1, 29)} {line % 10}{unit}",
        bank=f"{bank} Bank",
        sort_code=f"{branch[:2]}-{branch[2:4]}-{branch[4:]}",
        account_number=account,
        iban=_iban(code + branch + account),
        bic=f"{code}GB2L",
    )


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", name).lower())


def _iban(account: str) -> str:
    number = int("".join(str(int(character, 36)) for character in f"{account}GB00"))
    return f"GB{98 - number % 97:02}{account}"
