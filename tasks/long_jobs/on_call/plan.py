"""Everything that happens in an episode, from its seed and dials alone."""

from random import Random

from dayjob import Context, Setup
from dayjob.worlds import planned_once

from .advisories import add_advisories
from .agreements import add_standing, add_talk
from .changes import add_changes, draw_requests
from .customers import add_clients
from .follow_ups import add_follow_ups
from .incidents import add_incidents, draw_incidents
from .instructions import Instructions
from .watches import add_watches
from .world import World


def plan_of(setup: Setup | Context) -> World:
    return plan(setup.seed, setup.parameters["days"], setup.parameters["load"])


@planned_once
def plan(seed: int, days: int, load: float) -> World:
    world = World(Random(f"on call {seed}"), days, load)
    world.list_estate()
    add_standing(world)
    clients, instructions = add_clients(world), Instructions(world)
    # All leave is booked before any case works out who is at work.
    incidents, requests = draw_incidents(instructions, clients), draw_requests(instructions)
    add_incidents(world, incidents)
    add_changes(world, requests)
    add_advisories(instructions)
    add_watches(world)
    add_follow_ups(world, clients)
    instructions.surround()
    add_talk(world)
    return world
