"""How people word an account's writings. Those that bind and those that do not share the words."""

from datetime import date, timedelta
from random import Random

from dayjob.worlds import spin

from .agreements import Mandate, Point, Writing
from .company import first_name, pounds

_POINTS: dict[Point, str] = {
    "price": "{prices|the unit price|pricing}",
    "terms": "{payment terms|how long we have to pay|days to pay}",
    "discount": "{the trade discount|the discount|the percentage off}",
    "carriage": "{carriage|freight|delivery charges}",
    "surcharge": "{the energy surcharge|the energy levy|their energy charge}",
}
_SHARES = {0: "none", 25: "a quarter", 50: "half", 75: "three quarters", 100: "the whole"}
_WEEKS = {14: "a fortnight", 21: "three weeks", 28: "four weeks", 35: "five weeks"}
_AGREED = (
    "{Settled|Agreed|Shook hands on it|Tied up} {today|this morning|on the phone|at last}: TERM.",
    "{It took some doing, but|After a lot of back and forth,|For the record,} TERM. {Both sides "
    "have said yes|That is agreed|Done deal}.",
    "{The request was|The idea on the table was|It was put to me} that TERM. {I have said yes|I "
    "slept on it and accepted|I didn't love it, but I've signed|I saw no reason to refuse, and "
    "didn't}.",
    "I {was going to turn this down|had my doubts|said no at first}, {but have now agreed|and "
    "have since given my word} that TERM.",
)
_FLOATED = (
    "{Talked over|Raised|Went round it again} {today|this morning|on the phone}: TERM. {No "
    "handshake yet|Neither side has committed|It goes no further for now}.",
    "{The request was|The idea on the table was|It was put to me} that TERM. {I have not said "
    "yes|I slept on it and declined|I didn't love it, and haven't signed|I saw no reason to "
    "accept, and didn't}.",
    "I {was going to agree|had all but accepted|came close to signing} that TERM, {but have held "
    "off|and then thought better of it}.",
    "{If the volumes come good I could see us agreeing|My opening line at the review will be|The "
    "draft, still unsigned, says} that TERM.",
)
_ASKED = (
    "{We propose|We would like to suggest|Our board asks} that TERM. {Do let us know|We await "
    "your answer}.",
    "{Please note|We write to advise|Our records will now show} that TERM.",
)
_REFERRING = {
    "confirm": "{I have been back over|Coming back to|I owe an answer on} THAT. {I'm agreeing to "
    "it as written|It has my yes as of today|Fine by me after all, so go by it}.",
    "refuse": "{I have been back over|Coming back to|I owe an answer on} THAT. {I'm not agreeing "
    "to it|It does not have my yes|I can't go along with it}.",
    "withdraw": "{I have been back over|Coming back to|About} THAT. {Scrap it|That one is off, by "
    "consent|We have both dropped it, so treat it as never written}.",
    "keep": "{I have been back over|Coming back to|About} THAT. {There was talk of scrapping it, "
    "but I am not touching it|I have no correction to make to it|I found no slip in it}.",
    "correct": "{I have been back over|Coming back to|About} THAT. {I made a slip|It needs "
    "correcting|I copied it down wrongly}: CHANGE. {The rest is as I wrote it|Nothing else in it "
    "changes}.",
}
_CIRCUMSTANCES = (
    "{Their|The} {new finance manager|sales director|area rep|owner} {joined the call|came in "
    "person|was there for once|did most of the talking}{, which helped|, at some length|}.",
    "{Volumes|Call-offs|Deliveries} have been {steady|patchy|well up|a little down} since {the "
    "line trials|the range review|the winter|the listing changed}.",
    "{A rival has been sniffing round|The tender comes up next year|Margins are thin on both "
    "sides|Service has been better lately}, {for what that is worth|as everyone knows|it seems}.",
    "",
)


def day_of(rng: Random, on: date) -> str:
    return spin(rng, f"{{{on.day} {on:%B}|{on:%a} {on.day} {on:%b}|{on:%B} {on.day}}}")


def worded(rng: Random, writing: Writing) -> str:
    """The writing in its author's words. It does not name the supplier."""
    if about := writing.about:
        that = f"what {_author(about, writing)} wrote {{on|back on}} {day_of(rng, about.on)} about "
        change = (
            f"it should have said that {_figure(rng, writing)}"
            if writing.scope == about.scope
            else f"the last date that it covers is {day_of(rng, writing.scope.last or about.on)}"
        )
        text = _REFERRING[writing.act].replace("THAT", that + _POINTS[writing.point])
        return spin(rng, text.replace("CHANGE", change))
    figure = _difference(rng, writing, writing.base) if writing.base else _figure(rng, writing)
    term = figure + _limits(rng, writing)
    if writing.by is None:
        return spin(rng, rng.choice(_ASKED).replace("TERM", term))
    text = rng.choice(_AGREED if writing.act == "agree" else _FLOATED).replace("TERM", term)
    return spin(rng, f"{rng.choice(_CIRCUMSTANCES)} {text}").strip()


def lent(rng: Random, mandate: Mandate) -> str:
    return spin(
        rng,
        f"{{To take some weight off Priya|As Priya is stretched}}, {first_name(mandate.to)} may "
        f"also agree {_POINTS[mandate.point]} with this supplier, {{and nothing else|that point "
        f"only}}, from {day_of(rng, mandate.first)} to {day_of(rng, mandate.last)} inclusive. "
        "What is agreed in that time lasts beyond it.",
    )


def ruling(rng: Random, writing: Writing) -> str:
    """Priya's answer when she is asked which of a day's two figures is right."""
    return spin(
        rng,
        f"I gave two figures on {day_of(rng, writing.on)} about {_POINTS[writing.point]}, sorry. "
        f"The right one is that {_figure(rng, writing)}, within the limits that I wrote then.",
    )


def _author(earlier: Writing, writing: Writing) -> str:
    if earlier.by is None:
        return "the supplier"
    return "I" if earlier.by == writing.by else first_name(earlier.by)


def _difference(rng: Random, writing: Writing, base: Writing) -> str:
    gap, more = abs(writing.value - base.value), writing.value > base.value
    what, amount = {
        "price": (f"'{writing.scope.item}' costs", f"{pounds(gap)} a unit"),
        "terms": ("the time to pay is", f"{gap} days"),
        "discount": ("the trade discount is", f"{gap} percentage point{'s' * (gap > 1)}"),
        "carriage": ("the cap on carriage is", pounds(gap)),
    }[writing.point]
    way = "{more than|up on}" if more else "{less than|down on}"
    source = f"{_author(base, writing)} {{gave|put down}} on {day_of(rng, base.on)}"
    return f"{what} {amount} {way} the figure that {source}"


def _figure(rng: Random, writing: Writing) -> str:
    value = writing.value
    if writing.point == "price":
        count, per = rng.choice(((1, "each"), (10, "for ten"), (12, "a dozen"), (100, "a hundred")))
        price = f"{pounds(value * count)} {per}"
        return f"'{writing.scope.item}' {{is|costs|is priced at}} {price} before VAT"
    if writing.point == "terms":
        span = rng.choice((f"{value} days", _WEEKS.get(value, f"{value} days")))
        return f"{{Alderwick pays|payment falls due|bills are settled}} {span} after invoice date"
    if writing.point == "discount":
        return (
            f"{{the trade discount is {value}%|Alderwick takes a discount of {value}% off the "
            f"goods|the discount on the goods is {value}p in the pound}}"
        )
    if writing.point == "surcharge":
        return f"Alderwick {{pays|bears}} {_SHARES[value]} of the energy {{surcharge|levy}}"
    if not value:
        return "{carriage is free|no freight is payable|delivery costs Alderwick nothing}"
    return (
        f"{{carriage|freight|the delivery charge}} {{is capped at|is payable only up to}} "
        f"{pounds(value)} an invoice before VAT"
    )


def _limits(rng: Random, writing: Writing) -> str:
    scope, limits = writing.scope, []
    if scope.order:
        limits.append(f"on {scope.order} alone")
    if scope.item and writing.point != "price":
        limits.append(f"where the order is for '{scope.item}'")
    if scope.site:
        limits.append(f"{{for deliveries to|on what goes to}} {scope.site}")
    if scope.lead:
        limits.append(f"{{on orders for|when we are buying for}} a project of {scope.lead}'s")
    if scope.haulier:
        limits.append(f"{{provided that|where|so long as}} {scope.haulier} carried the goods")
    if scope.least:
        limits.append(f"{{on orders of at least|if we ordered no fewer than}} {scope.least} units")
    if scope.under:
        limits.append(f"{{on orders of under|if we ordered fewer than}} {scope.under} units")
    if scope.within:
        limits.append(
            f"{{provided that|only if}} the last of the goods came in no more than {scope.within} "
            "calendar days after the order was placed"
        )
    papers = "orders placed" if writing.point == "price" else "invoices dated"
    if scope.first:
        on, eve = day_of(rng, scope.first), day_of(rng, scope.first - timedelta(1))
        limits.append(f"{{on|for}} {papers} {{{on} or later|after {eve}}}")
    if scope.last:
        on, morrow = day_of(rng, scope.last), day_of(rng, scope.last + timedelta(1))
        limits.append(f"{{on|for}} {papers} {{up to and including {on}|before {morrow}}}")
    if len(limits) > 1:
        limits[-1] = f"and then only {limits[-1].replace('|only if}', '|if}')}"
    return "".join(f", {each}" for each in limits)
