"""The world, its store and the tool door, through a small service of counters."""

import random
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from dayjob_services.core import (
    Action,
    Change,
    Edit,
    InvalidError,
    Rules,
    Seen,
    ServiceError,
    TooLargeError,
    World,
    acting_as,
    reads,
    tool,
    tools_of,
    writes,
)

MONDAY = datetime(2026, 3, 16, 9, tzinfo=UTC)


class Counters(Rules):
    service = "counters"

    @writes
    def set(self, key, value):
        """`None` deletes. A negative value is refused, but only after it is written."""
        self.world.effect(Edit(kind="changed", container="c", item=key, label=key, after=value))
        if value is None:
            self.store.delete("c", key)
            return
        self.store.put("c", key, {"value": value})
        if value < 0:
            raise InvalidError("A counter cannot be negative.")

    @writes
    def set_many(self, pairs):
        for key, value in pairs:
            self.set(key, value)

    @reads
    def values(self):
        return [(key, record["value"]) for key, record in self.store.items("c")]

    @reads
    def record(self, key):
        self.world.declare_seen([("c", key)])
        if (record := self.store.get("c", key)) is None:
            raise InvalidError("No such counter.")
        return record


class Tools:
    def __init__(self, counters):
        self._counters = counters

    @tool(writes=True, rehearse=True)
    def counter_set(self, key: str, value: int = 1) -> None:
        """Set a counter."""
        self._counters.set(key, value)

    @tool(writes=False)
    def counter_get(self, key: str) -> dict:
        """Read a counter."""
        return self._counters.record(key)

    @tool(writes=False)
    async def ping(self) -> str:
        """Touch no record."""
        return "pong"


@pytest.fixture
def world():
    return World()


@pytest.fixture
def counters(world):
    return Counters(world)


@pytest.fixture
def tools(counters):
    return {each.name: each for each in tools_of("counters", Tools(counters))}


def test_an_operation_is_one_action_with_its_arguments_and_net_changes(world, counters):
    counters.set_many([("a", 1), ("a", 2), ("b", 3), ("b", None)])
    [action] = world.journal
    assert (action.name, action.actor, action.door) == ("counters.set_many", "author", "ctx")
    assert action.arguments == {"pairs": [["a", 1], ["a", 2], ["b", 3], ["b", None]]}
    assert action.changes == (Change("c", "a", None, {"value": 2}),)


@pytest.mark.parametrize(("bad", "outcome"), [(-1, "refused"), ("text", "failed")])
def test_an_error_changes_nothing_and_shows_what_was_tried(world, counters, bad, outcome):
    counters.set_many([("a", 1), ("b", 2)])
    with pytest.raises((InvalidError, TypeError)):
        counters.set_many([("a", None), ("c", bad)])
    action = world.journal[-1]
    assert (action.outcome, action.changes) == (outcome, ())
    assert [edit.item for edit in action.edits] == ["a", "c"]
    assert counters.values() == [("a", 1), ("b", 2)]


def test_only_a_writing_operation_writes_and_only_an_operation_has_effects(world):
    reading = world.transaction("counters", "peek", {}, writes=False)
    with pytest.raises(RuntimeError, match="outside an operation that writes"), reading:
        world.store.put("c", "a", {})
    with pytest.raises(RuntimeError, match="outside an operation"):
        world.effect(Seen(container="c", labels=("a",)))


def test_the_store_keeps_a_json_copy_and_tells_true_from_one(world, counters):
    with world.transaction("counters", "put", {}, writes=True):
        world.store.put("other", "a", given := {"tags": ("x",)})
        with pytest.raises(InvalidError, match="cannot be stored as JSON"):
            world.store.put("other", "b", {"text": "\ud800"})
    given["tags"] = None
    assert world.store.items("other") == [("a", {"tags": ["x"]})]
    for value in (1, 1, True):
        counters.set("a", value)
    assert [len(action.changes) for action in world.journal[1:]] == [1, 0, 1]


def test_only_what_the_agent_was_really_shown_is_seen(world, counters):
    counters.set("a", 1)
    counters.record("a")
    with acting_as("agent", "tool"):
        counters.record("a")
        with pytest.raises(InvalidError):
            counters.record("b")
    assert [len(action.seen) for action in world.journal] == [0, 0, 1, 0]


def test_ids_are_distinct_and_depend_only_on_the_seed_and_the_journal():
    def ids(seed):
        world, made = World(seed), []
        for _ in range(2):
            with world.transaction("counters", "make", {}, writes=True):
                made += [world.new_id(), world.new_id()]
        return made

    assert ids(1) == ids(1)
    assert len({*ids(1), *ids(2)}) == 8


def test_held_actions_are_stamped_in_order_just_before_the_time_named(world, counters):
    world.hold_time()
    stamp = world.stamp()
    counters.set("a", 1)
    counters.set("b", 1)
    assert world.settled == 0
    world.release_time(MONDAY)
    assert [MONDAY - a.time for a in world.journal] == [timedelta(seconds=n) for n in (2, 1)]
    assert (world.when(stamp), world.settled) == (world.journal[0].time, 2)


def test_a_fault_strikes_only_the_agent_and_undoes_its_write(world, counters):
    world.set_faults("counters", first=1)
    counters.set("a", 1)
    with acting_as("agent", "tool"):
        with pytest.raises(ServiceError):
            counters.set("a", 2)
        assert world.journal[-1].edits[0].after == 2
        assert counters.values() == [("a", 1)]


def test_a_fork_shares_the_past_and_nothing_after_it(world, counters):
    counters.set("a", 1)
    old, twin = world.blobs.put(b"old"), world.fork()
    Counters(twin).set("a", 2)
    counters.set("b", 3)
    assert (twin.blobs.get(old), twin.blobs.put(b"new") in world.blobs) == (b"old", False)
    assert Counters(twin).values() == [("a", 2)]
    assert counters.values() == [("a", 1), ("b", 3)]


def test_a_replay_refuses_a_gap(world, counters):
    counters.set("a", 1)
    counters.set("a", 2)
    with pytest.raises(ValueError, match="Action 1 does not follow"):
        World().replay(world.journal[1:])


@pytest.mark.parametrize("seed", range(20))
def test_any_history_matches_a_dict_and_replays_to_every_moment(seed):
    rng, world, expected, moments = random.Random(seed), World(seed), {}, []
    for _ in range(40):
        values = rng.choices([None, -1, 0, 1, 2], k=rng.randint(1, 4))
        pairs = [(rng.choice("abcde"), value) for value in values]
        with suppress(InvalidError):
            Counters(world).set_many(pairs)
        if -1 not in values:
            expected = {k: x for k, x in (expected | dict(pairs)).items() if x is not None}
        assert world.store.items("c") == [(key, {"value": x}) for key, x in expected.items()]
        moments.append(world.fork())
    stored, twin = (
        msgspec.json.decode(msgspec.json.encode(world.journal), type=list[Action]),
        World(),
    )
    for action, moment in zip(stored, moments, strict=True):
        twin.replay([action])
        assert twin.store.dump() == moment.store.dump()


def test_a_tool_is_described_by_its_signature(tools):
    assert list(tools) == ["counter_set", "counter_get", "ping"]
    setter = tools["counter_set"]
    assert (setter.description, setter.schema["required"]) == ("Set a counter.", ["key"])
    assert setter.schema["properties"]["value"]["type"] == "integer"


async def test_each_call_is_one_action_of_the_agent_and_returns_a_copy(world, tools):
    await tools["counter_set"].call(world, {"key": "a", "value": "7"})
    await tools["counter_set"].call(world, {"key": "b", "value": None})
    (await tools["counter_get"].call(world, {"key": "a"})).value.clear()
    assert (await tools["ping"].call(world, {})).value == "pong"
    assert world.store.scan("c") == [{"value": 7}, {"value": 1}]
    assert [a.tool for a in world.journal] == ["counter_set", "counter_set", "counter_get", "ping"]
    assert {(a.actor, a.door) for a in world.journal} == {("agent", "tool")}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "needs key"),
        ({"key": "a", "valeu": 1}, "Did you mean 'value'"),
        ({"key": "a", "value": "many"}, "bad value"),
        ({"key": "a", "value": -1}, "cannot be negative"),
    ],
)
async def test_a_bad_call_is_refused_once_and_changes_nothing(world, tools, arguments, cause):
    with pytest.raises(InvalidError, match=cause):
        await tools["counter_set"].call(world, arguments)
    assert ([a.outcome for a in world.journal], world.store.dump()) == (["refused"], {})


async def test_a_malformed_call_has_the_effects_of_what_it_meant(world, tools):
    with pytest.raises(InvalidError):
        await tools["counter_set"].call(world, {"key": "a", "value": 5, "force": True})
    assert [(edit.item, edit.after) for edit in world.journal[0].edits] == [("a", 5)]


async def test_arguments_that_nest_too_deeply_are_refused(world, tools):
    nested = msgspec.json.decode("[" * 40 + "]" * 40)
    with pytest.raises(TooLargeError, match="more than 32 levels"):
        await tools["counter_get"].call(world, {"key": nested})


def test_an_argument_that_holds_itself_is_journalled_to_the_nesting_limit(world):
    @dataclass
    class Employee:
        manager: object = None

    founder = Employee()
    founder.manager = founder
    world.note("staff", "add", {"who": founder})
    assert "(nested too deeply)" in str(world.journal[0].arguments)
