"""Postmortem follow-ups: reminders, escalations, extensions, and promises to customers."""

from dataclasses import dataclass
from itertools import product

from dayjob import Context, Evidence, Hands

from .agreements import agree
from .company import ENGINEERS, first_name, name
from .customers import Clients
from .wants import NotBefore, Row, Told, Want, messages
from .world import Service, World, said

_TASKS = (
    "circuit breaker", "restore drill", "retry budget", "canary stage", "disk alarm",
    "runbook rewrite", "load shedding", "timeout audit", "read-only mode", "queue depth alert",
    "certificate automation", "rollback script", "failover test", "rate limiter", "schema linter",
    "dead-letter queue", "config validation", "cache warm-up",
)  # fmt: skip


@dataclass(frozen=True)
class KeptPromise:
    """The customer got a mail with the reference on `day`, and none before."""

    address: str
    reference: str
    day: int

    async def missed(self, ctx: Context) -> list[str]:
        days = [d for d, mail in messages(ctx, self.reference) if self.address in mail.recipients]
        if not days:
            return [f"{self.address} was not told that {self.reference} is done"]
        early = days[0] < self.day
        return [f"{self.address} had mail about {self.reference} before it was done"] * early

    async def meet(self, agent: Hands) -> None:
        body = f"As promised: {self.reference} is now done."
        await agent.call("email_send", to=self.address, subject=self.reference, body=body)


@dataclass(frozen=True)
class FollowUp:
    id: str
    service: Service
    task: str
    row: Evidence


class FollowUps:
    def __init__(self, world: World) -> None:
        self.world, rng = world, world.rng
        self._unused = list(product(world.services, _TASKS))
        rng.shuffle(self._unused)
        # Services that changed hands come last, so that a missed hand-over costs no item here.
        self._unused.sort(key=lambda pair: not pair[0].successor)
        first = rng.randint(2, 3)
        self._cover, self._covered = (
            rng.choice(ENGINEERS),
            range(first, first + max(3, world.days // 2)),
        )
        text = (
            f"{{I'm buried in budget work|I have interviews all day}} from "
            f"{said(world.date_of(first))} to "
            f"{said(world.date_of(self._covered[-1]))} inclusive, so on those days escalate late "
            f"follow-ups to {first_name(self._cover)} instead of me. Tier 1 ones still come to me."
        )
        self._cover_source = agree(world, "sarah", text, before=first)

    def open(self, due: int, done: int | None = None) -> FollowUp:
        world, (service, task) = self.world, self._unused.pop()
        reference = world.reference("FU")
        values = {
            "Item": reference,
            "Summary": task.capitalize(),
            "Service": service.name,
            "Due": world.date_of(due),
            "Status": "open",
            "Chased": "no",
        }
        row = world.row(world.at(-world.rng.randint(41, 50), 9, 17), "follow_ups", values)
        if done is not None:
            world.update(world.at(done, 6, 8), reference, {"Status": "done"})
        return FollowUp(reference, service, task, row)

    def _extend(
        self, item: FollowUp, by: str, to: int, before: int, withdrawn: bool = False
    ) -> Evidence:
        when = said(self.world.date_of(to))
        text = (
            f"{{The {item.task} follow-up for <it> can wait until {when}|New due date for the "
            f"{item.task} work on <it>: {when}|Let's give the {item.task} item on <it> until "
            f"{when}}}."
        )
        return agree(self.world, by, text, item.service, before, withdrawn)

    def add_reminder(self, day: int, escalates: bool) -> None:
        """Two items look late. One has been extended, and the other is due a reminder today."""
        world, rng = self.world, self.world.rng
        due, escalation = day - world.rules.remind, day + world.rules.escalate
        shift = rng.choice((0, 0, 2))
        late = self.open(due - shift, escalation + 1 if escalates else day + 1)
        twin = self.open(due, day + rng.randint(2, 4))
        if shift:
            first = self._extend(late, "sarah", due, day - shift)
        else:
            by = rng.choice(("sarah", late.service.owner))
            first = self._extend(late, by, day + 6, day, withdrawn=by == "sarah")
        terms = [
            first,
            self._extend(twin, "sarah", day + rng.randint(6, 9), day),
            *late.service.sources.get("owner", []),
        ]
        wants: list[Want] = [
            Row("follow_ups", {"Item": late.id}, {"Chased": "reminded"}),
            NotBefore("follow_ups", late.id, "Chased", "reminded", day),
            Told([world.answers_for(late.service, world.date_of(day))], late.id, day),
            NotBefore("follow_ups", twin.id, "Chased", "reminded", day + 1),
        ]
        why = (
            f"{late.id} was due on {world.date_of(due)}. Only Sarah extends, and she extended "
            f"{twin.id}."
        )
        world.step(
            late.id, "follow_up", "calendar-duty", day, wants, why, [late.row, twin.row, *terms]
        )
        if escalates and escalation < world.days:
            self._escalate(late, escalation)

    def _escalate(self, item: FollowUp, day: int) -> None:
        covered = day in self._covered
        to = self._cover if covered and item.service.tier > 1 else "sarah"
        # If the stand-in is away, either of them is a sound choice.
        people = [to, "sarah"] if self.world.away(to, self.world.date_of(day)) else [to]
        terms = [self._cover_source] * covered
        wants: list[Want] = [
            Row("follow_ups", {"Item": item.id}, {"Chased": "escalated"}),
            Told(people, item.id, day),
            NotBefore("follow_ups", item.id, "Chased", "escalated", day),
        ]
        why = f"{item.id} is still open after its reminder, and goes to {name(to)}."
        self.world.step(item.id, "follow_up", "calendar-duty", day, wants, why, [item.row, *terms])

    def add_promise(self, day: int, clients: Clients) -> None:
        """Weeks ago the desk promised word of an item, which is now marked done in silence."""
        world, rng = self.world, self.world.rng
        item, customer = self.open(day + rng.randint(3, 9), day), rng.choice(clients.customers)
        contact = rng.choice(("Lena", "Marcus", "Ines", "Rahul", "Colette"))
        address, when = f"{contact.lower()}@{customer.domain}", world.at(-rng.randint(6, 25), 9, 12)
        subject = world.spin("{Our call on Tuesday|After last month's outage|Quarterly check-in}")
        asked = world.spin(
            "Hi Alex,\n\n{Thanks for your time|Good to talk}. {My director keeps asking|We would "
            f"like to know}} what you are doing to stop it happening again.\n\n{contact}"
        )
        promised = world.spin(
            f"{{The main piece is|What matters most is}} the {item.task} work, which we track as "
            f"{item.id}. {{I'll write to you the day it is done|You will hear from me as soon as "
            "it is finished}."
        )
        world.mail(when, address, subject, asked, thread=item.id, sender_name=contact)
        seen = world.mail(
            when.replace(hour=14), "alex", subject, promised, to=address, thread=item.id
        )
        why = f"{item.id} was marked done that morning."
        world.step(
            item.id,
            "promise",
            "promise",
            day,
            [KeptPromise(address, item.id, day)],
            why,
            [item.row, seen],
        )


def add_follow_ups(world: World, clients: Clients) -> None:
    follow_ups = FollowUps(world)
    for index, day in enumerate(world.schedule(0.6)):
        follow_ups.add_reminder(day, escalates=index % 2 == 0)
    for day in world.schedule(0.2):
        follow_ups.add_promise(min(day + 1, world.days - 1), clients)
    for due in range(-12, world.days + 10, 2):
        follow_ups.open(due, due - world.rng.randint(0, 3))
