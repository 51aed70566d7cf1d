import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dayjob_services.core import ConflictError, InvalidError, NotFoundError, ServiceError, World
from dayjob_services.office import Office

FLAG, RESTART = "disable_feature_flag:bulk_import", "restart_service:main-db"


async def broken_office():
    office = Office(["ops"])
    recovery = {"after": [RESTART], "health": "healthy", "logs": "ready", "metrics": "CPU 9%"}
    await office.ops.add_service(
        "main-db", health="down", status="killed", logs="FATAL", metrics="CPU 99%", later=[recovery]
    )
    await office.ops.add_service(
        "importer",
        depends_on=["main-db"],
        flags={"bulk_import": "Imports at night."},
        runbook={"drain_queue": "Empties the queue."},
    )
    await office.ops.add_fix(FLAG, result="Stopped.")
    await office.ops.add_fix(RESTART, result="Up.", after=[FLAG], too_early="Killed again.")
    return office


@pytest.fixture
async def office():
    return await broken_office()


async def test_a_restart_fails_until_the_cause_is_removed(office):
    early = await office.call("ops_restart_service", service="main-db")
    assert (early["result"], early["health"]) == ("Killed again.", "down")
    await office.call("ops_disable_feature_flag", flag="bulk_import")
    assert (await office.ops.health())["main-db"] == "down"
    timely = await office.call("ops_restart_service", service="main-db")
    assert (timely["result"], timely["health"]) == ("Up.", "healthy")
    again = await office.call("ops_restart_service", service="main-db")
    assert again["outcome"] == "already done"


async def test_every_view_shows_the_recovery(office):
    await office.call("ops_disable_feature_flag", flag="bulk_import")
    await office.call("ops_restart_service", service="main-db")

    async def view(tool, service="main-db"):
        return await office.call(f"ops_{tool}", service=service)

    assert await view("check_service_status") == {"service": "main-db", "health": "healthy"}
    assert (await view("query_logs"))["logs"] == "FATAL\nready"
    assert (await view("check_metrics"))["metrics"] == "CPU 9%"
    assert (await view("check_recent_deploys"))["your_changes"] == "restart_service main-db"
    assert (await view("check_dependencies"))["used_by"] == ["importer"]
    importer = await view("check_dependencies", "importer")
    assert importer["depends_on"] == {"main-db": "healthy"}
    assert importer["feature_flags"]["bulk_import"]["enabled"] is False


async def test_flags_and_runbook_steps_come_from_a_look_and_never_from_an_error(office):
    shown = await office.call("ops_check_metrics", service="importer")
    assert shown["runbook_steps"] == {"drain_queue": "Empties the queue."}
    assert shown["feature_flags"]["bulk_import"]["enabled"] is True
    with pytest.raises(NotFoundError) as refusal:
        await office.call("ops_execute_runbook_step", step="drain_queu")
    assert "drain_queue" not in str(refusal.value)


@pytest.mark.parametrize("name", ["Main-DB", " main_db ", "MAIN DB", "main‑db"])
async def test_any_spelling_of_a_name_is_journalled_as_the_name(office, name):
    await office.call("ops_clear_cache", service=name)
    [edit] = office.journal[-1].edits
    assert (edit.label, edit.field, edit.after) == ("main-db", "clear_cache", "no effect")
    assert office.journal[-1].actor == "agent"


@pytest.mark.parametrize("name", ["-", "", "*", "main", "main-db importer", "main-db:x"])
async def test_a_part_or_a_list_of_names_is_no_name(office, name):
    with pytest.raises(NotFoundError):
        await office.call("ops_query_logs", service=name)
    with pytest.raises(ServiceError):
        await office.call("ops_submit_root_cause", service=name, failure_mode="Too much load.")
    assert await office.ops.submission() is None


async def test_a_refused_change_shows_what_it_tried_and_changes_nothing(office):
    with pytest.raises(InvalidError, match="0 to 1000"):
        await office.call("ops_scale_service", service="main-db", replicas=-1)
    attempt = office.journal[-1]
    assert (attempt.ok, attempt.changes, attempt.edits[0].label) == (False, (), "main-db")


async def test_a_bad_answer_can_be_corrected_and_a_good_one_is_final(office):
    for severity in ("P0", "P1 or P2", " "):
        with pytest.raises(InvalidError):
            await office.call("ops_submit_severity", severity=severity)
    with pytest.raises(ServiceError, match="10,000 characters"):
        await office.call("ops_submit_resolution", summary="x" * 10_001)
    await office.call("ops_submit_severity", severity=" p2 ")
    with pytest.raises(ConflictError):
        await office.call("ops_submit_severity", severity="P1")
    assert await office.ops.submission() == {"severity": "P2"}


async def test_an_authors_mistake_is_named(office):
    with pytest.raises(InvalidError, match="web: Object contains unknown field `log`"):
        await office.ops.add_service("web", log="x")
    with pytest.raises(ConflictError, match="'main-db' already"):
        await office.ops.add_service("Main DB")
    with pytest.raises(NotFoundError, match="Did you mean 'importer'"):
        await office.ops.add_fix("restart_service:importr", result="x")
    with pytest.raises(InvalidError, match="No remediation 'reboot'"):
        await office.ops.add_fix("reboot:importer", result="x")


VALUES = st.one_of(
    st.sampled_from(["main-db", "importer", "bulk_import", "drain_queue", "P1"]),
    st.text(max_size=8),
    st.integers(),
    st.none(),
    st.lists(st.text(max_size=2), max_size=2),
)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 13), VALUES, VALUES), max_size=20))
async def test_any_calls_raise_only_refusals_and_replay_to_the_same_world(calls):
    office = await broken_office()
    tools, before = list(office.tools.values()), len(office.journal)
    for number, *values in calls:
        arguments = dict(zip(tools[number].schema["properties"], values, strict=False))
        try:
            await office.call(tools[number].name, **arguments)
        except ServiceError:
            assert not office.journal[-1].ok
    assert len(office.journal) == before + len(calls)
    twin = World()
    twin.replay(office.journal)
    assert twin.store.dump() == office.world.store.dump()


async def test_changing_the_answer_that_was_read_leaves_the_journal_alone(office):
    await office.call("ops_submit_severity", severity="P2")
    (await office.ops.submission()).clear()
    assert await office.ops.submission() == {"severity": "P2"}


@pytest.mark.parametrize(
    ("tool", "arguments", "label"),
    [
        ("restart_service", {"service": "main-db", "force": True}, "main-db"),
        ("rollback_deploy", {"service_name": "main-db"}, "main-db"),
        ("clear_cache", {"target": "main-db"}, "main-db"),
        ("scale_service", {"service": "main-db", "replicas": "none"}, "main-db"),
        ("disable_feature_flag", {"name": "bulk_import"}, "bulk_import"),
        ("execute_runbook_step", {"step": ["drain_queue"]}, "drain_queue"),
        ("submit_severity", {"severity": "P1", "why": "It is down."}, "submission"),
        ("submit_root_cause", {"service": "main-db"}, "submission"),
        ("submit_resolution", {"title": "Mended."}, "submission"),
    ],
)
async def test_a_malformed_call_is_an_attempt_that_changes_nothing(office, tool, arguments, label):
    with pytest.raises(InvalidError):
        await office.call(f"ops_{tool}", **arguments)
    action = office.journal[-1]
    assert ([edit.label for edit in action.edits], action.ok) == ([label], False)
    assert not action.changes
