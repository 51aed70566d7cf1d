"""Written agreements, which outrank the handbook, and the ordinary talk that they sit in.

In an agreement's text, `<it>` stands for its service. A reply in a thread leaves the name to the
thread's first message, as people do.
"""

import re
from datetime import date, datetime, timedelta
from functools import partial
from random import Random

from dayjob import Evidence
from dayjob.worlds import pdf, scan

from .company import CUSTOMERS, ENGINEERS, first_name, name
from .world import HISTORY_DAYS, START, Service, World, said

REVIEWS = range(-38, 0, 5)
_SCANNED = REVIEWS[2::3]
_SPEAKERS = (*ENGINEERS, *["sarah", "nora", "imani"] * 3)
_OPENERS = (
    "{Has anyone|Anybody} looked at the <it> dashboards {since the redesign|lately}? Half the "
    "panels {are blank for me|take forever to load}.",
    "Capacity numbers for <it> are in the planning doc. {Comments welcome|Shout if they look off}.",
    "<it> build {took 19 minutes|was flaky again} this morning, {is that normal|anyone else}?",
    "I'm tidying the <it> runbook. {What do people actually use from it|Anything I should keep}?",
    "Cloud bill for <it> is {up a bit|down slightly} on last month. {Not alarming|Mostly storage}.",
    "{Notes|Loose ends} from the <it> {planning chat|walkthrough} are going in here.",
    "Who wrote the retry code in <it>? {Asking out of admiration|I have questions}.",
)
_SUBJECTS = (
    "<it> {roadmap|capacity|costs|dashboards|test flakiness|runbook tidy-up}",
    "{Notes from|Loose ends after} the <it> {sync|walkthrough|planning call}",
)
_TALK = (
    "{I had a look|Looked yesterday}, and {nothing jumped out|it's about what I expected}.",
    "{Same here|Seen that too}. {It went away by itself|I blamed my laptop}.",
    "Most of that is from before the migration, {I think|as far as I remember}.",
    "{Happy to pair on it|I can take a look} {after the sprint|when things calm down}.",
    "There's an old ticket about this somewhere. {Can't find it now|It never got picked up}.",
    "{Thanks, that helps|Makes sense|Good to know|Fair enough}.",
    "We talked about moving the {alert thresholds|deploy window|log retention} once, but "
    "{nothing was decided|it went nowhere}.",
    "The {p99|memory graph|cache hit rate} has been {flat|fine|boring} since the last release.",
    "I'd rather not touch it until we have {better tests|the new staging data|a quiet week}.",
    "Docs are {updated|a bit less wrong now}. {The diagram still needs love|One page to go}.",
    "{Customers haven't noticed|No complaints so far}, for what it's worth.",
    "The owner of that library {left|moved teams} last year, which explains a lot.",
)
_PRONOUNS = ("this service", "this one", "this system", "this app")
# Remarks with names, dates and figures, like an agreement's, about things that are not the desk's.
_REMARKS = (
    "<who> {is giving the demo of|will write the quarterly summary for|is onboarding the intern "
    "to} <it> on <when>.",
    "{The budget|The licence count|The test data} for <it> {is fixed|stays as it is} "
    "{until|through}"
    " <when>{, then we look again|}.",
    "<who> can {approve cloud spend|sign off design docs|order test devices} for me {up to and "
    "including|through} <when>. {Small amounts only|Ask if unsure}.",
    "From <when> the {stand-up|design review|bug triage} for <it> {moves to the afternoon|is run "
    "by "
    "<who>|is every other week}.",
    "<firm> {asked about|liked|want a demo of} the new {reports|export|admin screens}. {I said "
    "after|Pencilled in for|Nothing before} <when>.",
    "<firm> {had <n> seats at the last count|sent <n> survey answers|are adding <n> products}, "
    "{which is more than I thought|if anyone needs it for a slide}.",
    "{I wondered whether|Somebody asked if} <it> should {be split in two|move to the new build "
    "system|get its own status page}. {Only thinking aloud|No hurry}.",
    "The {design doc|dependency clean-up|dashboard rework} for <it> can wait until <when>.",
    "We are down to <n> {lint warnings|skipped tests|open dependency bumps} on <it>, {mostly "
    "thanks to <who>|from twice that}.",
    "I promised <who> {a review of the diagrams for|an hour of pairing on} <it> by <when>.",
)
_ASIDES = ("{Unrelated, but while I remember:|Oh, and|Separately:|One more thing.|Also,}", "")
_RETRACTIONS = (
    "{Scratch|Please ignore|I take back} what I {said|wrote} {above|earlier in this thread}. "
    "{We are leaving things as they were|It is off, nothing changes}.",
    "Second thoughts on my earlier message here: {it's not going ahead|consider it withdrawn}.",
)
_MINUTES = (
    "{Paging volume|Error budget use|Build time|Storage growth} for <it> was reviewed. It is "
    "{flat|slightly down|slightly up} on the quarter, and {no action was taken|the team is content}"
    ". There was some discussion of whether the dashboards show the right things, without result.",
    "A proposal to {shorten log retention|move the deploy window|merge two dashboards|drop an "
    "old endpoint} for <it> was {discussed and not adopted|put off to a later meeting}. Those "
    "against "
    "wanted to see a full quarter of data first.",
    "The team walked through the {failover drill|restore test|load test} for <it>. It went "
    "{as planned|well, apart from a stale link in the runbook}. Slides are on the team drive.",
)


def agree(
    world: World,
    by: str,
    text: str,
    service: Service | None = None,
    before: int = 0,
    withdrawn: bool = False,
    on: int | None = None,
) -> Evidence:
    """Have `by` write this somewhere, before the morning of day `before` or else `on` a day."""
    rng, text = world.rng, world.spin(text)
    recent = before >= 2 and rng.random() < 0.35 + before / 20
    day = rng.randint(max(0, before - 5), before - 2) if recent else -rng.randint(4, 35)
    if on is not None:
        recent, day = True, on
    places = ["chat", "mail"]
    if not (recent or withdrawn):
        places += ["minutes", "minutes", "comment"] if service else ["minutes"]
    place, about = rng.choice(places), service or rng.choice(world.services)
    if place == "minutes":
        return minute(world, rng.choice(REVIEWS), by, text.replace("<it>", world.called(about)))
    text = text.replace("<it>", rng.choice(_PRONOUNS))
    if place == "comment":
        return world.comment(world.at(day, 10, 16), about.name, by, text)
    posts = [(by, _in_passing(world, text))]
    if withdrawn:
        posts += [(rng.choice(ENGINEERS), _talk(world)), (by, world.spin(rng.choice(_RETRACTIONS)))]
    _thread(world, place, about, world.at(day, 10, 13), posts)
    return Evidence(quote=posts[-1][1] if withdrawn else text)


def minute(world: World, review: int, by: str, text: str) -> Evidence:
    """Have `by` say this at the operations review of that day."""
    world.minutes.setdefault(review, []).append(f'{name(by)}: "{text}"')
    return Evidence(_minutes_subject(world, review), quote=None if review in _SCANNED else text)


def _talk(world: World) -> str:
    return world.spin(world.rng.choice(_TALK))


def _in_passing(world: World, text: str) -> str:
    before = [_talk(world), world.spin(world.rng.choice(_ASIDES))][: world.rng.randint(0, 2)]
    return " ".join(filter(None, [*before, text]))


def _remark(world: World, day: date, it: str) -> str:
    rng = world.rng
    blanks = {
        "<it>": it,
        "<who>": first_name(rng.choice(ENGINEERS)),
        "<when>": said(world.after(day, rng.randint(3, 40))),
        "<firm>": rng.choice(CUSTOMERS).split()[0],
        "<n>": str(rng.randint(20, 240)),
    }
    return re.sub(r"<\w+>", lambda blank: blanks[blank[0]], world.spin(rng.choice(_REMARKS)))


def _thread(
    world: World, place: str, service: Service, when: datetime, middle: list[tuple[str, str]]
) -> None:
    rng, called = world.rng, world.called(service)

    def filler(least: int, most: int) -> list[tuple[str, str]]:
        # Whoever decides says nothing else, so that a retraction has one meaning.
        posts, others = (
            [],
            [key for key in world.at_work(_SPEAKERS, when.date()) if key not in dict(middle[:1])],
        )
        for line in rng.sample(_TALK, rng.randint(least, most)):
            if rng.random() < 0.5:
                posts.append((rng.choice(others), world.spin(line)))
                continue
            remark = _remark(world, when.date(), rng.choice(_PRONOUNS))
            posts.append((rng.choice(others), _in_passing(world, remark)))
        return posts

    opener = rng.choice(ENGINEERS), world.spin(rng.choice(_OPENERS)).replace("<it>", called)
    key, channel = f"talk {len(world.items)}", rng.choice(("platform", "reliability"))
    subject = world.spin(rng.choice(_SUBJECTS)).replace("<it>", called)
    longest = 4 if place == "chat" else 1
    start = [opener, *filler(1, longest)]
    # Some news comes as a reply in a thread that went quiet days ago.
    revived = place == "chat" and when.date() >= START and rng.random() < 0.6
    pause = when.date() - world.after(when.date(), -rng.randint(3, 12)) if revived else timedelta()
    for index, (sender, text) in enumerate([*start, *middle, *filler(0, longest)]):
        moment = when - pause if index < len(start) else when
        if place == "chat":
            world.chat(moment, channel, sender, text, key)
        else:
            world.mail(moment, sender, subject, text, thread=key)
        when += timedelta(minutes=rng.randint(4, 19))


def _scan(text: str, seed: float) -> bytes:
    return scan(text, Random(seed))


def _minutes_subject(world: World, review: int) -> str:
    return f"Minutes of the operations review, {said(world.date_of(review))}"


def add_standing(world: World) -> None:
    """Hand-overs and delegations, with look-alikes that were called off."""
    rng = world.rng
    for index, service in enumerate(rng.sample(world.services, len(world.services))):
        other = rng.choice([key for key in ENGINEERS if key not in (service.owner, service.deputy)])
        if index % 2:
            _delegate(world, service, other)
        else:
            _hand_over(world, service, other, called_off=index % 8 == 0)


def _hand_over(world: World, service: Service, to: str, called_off: bool) -> None:
    day = world.rng.choice((-2, -1, 0, world.rng.randrange(1, world.days - 1)))
    who, when = first_name(to), said(world.date_of(day))
    text = (
        f"{{{who} takes <it> over from me on {when}, for good|From {when} on, <it> belongs to "
        f"{who} and not to me|I'm passing ownership of <it> to {who}, starting {when}}}. "
        "{The deputy stays the same|No change of deputy|Nothing else moves}."
    )
    source = agree(world, service.owner, text, service, day, called_off)
    service.sources["owner"], world.in_force_from[source] = [source], day
    service.successor = to
    if not called_off:
        service.handed_over = world.date_of(day)


def _delegate(world: World, service: Service, to: str) -> None:
    last = world.rng.choice((-3, world.days // 2, world.days + 5, world.days + 8))
    service.delegate, service.delegated_until = to, world.date_of(last)
    service.low_risk_only = world.rng.random() < 0.5
    who, when = first_name(to), said(world.date_of(last))
    text = (
        f"{{{who} can sign off changes to <it> for me|An OK from {who} on a change to <it> is as "
        f"good as mine}}, {{up to and including|through}} {when}."
    )
    if service.low_risk_only:
        text += " {Low risk ones only|Anything high risk still comes to me}."
    service.sources["delegate"] = [agree(world, service.owner, text, service)]


def add_talk(world: World) -> None:
    """Threads and comments that settle nothing, and the minutes. Call it after the cases."""
    rng = world.rng
    for day in range(-HISTORY_DAYS, world.days):
        for _ in range(1 if day < 0 else 2):
            place = rng.choice(("chat", "chat", "mail"))
            _thread(world, place, rng.choice(world.services), world.at(day, 9, 14), [])
    for service in world.services:
        when = world.at(-rng.randint(3, 50), 9, 17)
        world.comment(when, service.name, service.deputy, _talk(world))
    for review in REVIEWS:
        items = world.minutes.get(review, []) + [
            world.spin(rng.choice(_MINUTES)).replace("<it>", world.called(service))
            for service in rng.sample(world.services, 2 if review in _SCANNED else 12)
        ]
        for service in rng.sample(world.services, 6):
            remark = _remark(world, world.date_of(review), world.called(service))
            items.append(f'{name(rng.choice(_SPEAKERS))}: "{remark}"')
        rng.shuffle(items)
        subject = _minutes_subject(world, review)
        text = f"# {subject}\n\n" + "\n\n".join(
            f"## Item {number}\n\n{item}" for number, item in enumerate(items, 1)
        )
        make = partial(pdf, text)
        if review in _SCANNED:
            make = partial(_scan, text, world.rng.random())
        note = world.spin("{Minutes attached|This week's minutes are attached}, as approved.")
        attached = {f"review-{world.date_of(review)}.pdf": make}
        world.mail(world.at(review, 15, 17), "sarah", subject, note, attachments=attached)
