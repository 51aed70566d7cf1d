"""`failure_modes.tsv` holds model-labelled answers: the scenario, the credit due, and the text."""

from pathlib import Path

import pytest

from tests.tasks.cloud_incidents.responders import (
    resolution,
    respond,
    root_cause,
    scenario,
    score,
    shortest_run,
    telling_look,
)

LINES = Path(__file__).with_name("failure_modes.tsv").read_text(encoding="utf-8").splitlines()


async def credit_for(name, text):
    answer = root_cause(scenario(name).cause.service, text)
    rubric = (await respond(name, telling_look(name), answer)).result.rubric
    return {check.id: check.credit for check in rubric}


@pytest.mark.parametrize(("name", "credit", "text"), [line.split("\t") for line in LINES])
async def test_a_failure_mode_is_judged_in_any_wording(name, credit, text):
    earned = await credit_for(name, text)
    assert (earned["service"], earned["failure_mode"]) == (1, float(credit))


@pytest.mark.parametrize("filler", ["_", "-", " -", "*_", "all "])
async def test_the_longest_answer_of_separators_is_still_judged(filler):
    earned = await credit_for("RCA-001", f"all {filler * 9000}"[:9990] + " export")
    assert earned["failure_mode"] == 0.5


async def test_a_terse_summary_is_no_list_of_keywords():
    *work, _ = shortest_run("RP-001")
    terse = "Unbounded query, OOM. Disabled full_history_export; restarted postgres-db, auth."
    assert await score("RP-001", *work, resolution(terse)) == 1


@pytest.mark.parametrize("number", ["001", "002", "003"])
def test_twin_scenarios_accept_the_same_wordings(number):
    assert scenario(f"RCA-{number}").cause == scenario(f"RP-{number}").cause


@pytest.mark.parametrize("aside", ["DNS and TLS are fine.", "Ruled out: memory, BGP, DNS."])
async def test_what_was_found_sound_is_not_claimed(aside):
    earned = await credit_for("RCA-003", f"A rotation pushed stale credentials. {aside}")
    assert (earned["service"], earned["failure_mode"]) == (1, 1)


@pytest.mark.parametrize(
    "text",
    [
        "An export job with no LIMIT drove postgres-db out of memory",
        "An export job without a LIMIT ran postgres-db out of memory.",
        "An export job with no LIMIT OOM-killed postgres-db.",
        "An export with no LIMIT exhausted memory on postgres-db.",
    ],
)
async def test_what_a_job_lacks_does_not_deny_what_it_did(text):
    assert (await credit_for("RCA-001", text))["failure_mode"] == 1


async def test_what_was_ruled_out_earns_nothing():
    earned = await credit_for("RCA-003", "It broke. Ruled out: OOM, BGP, rotation, stale secrets.")
    assert earned["failure_mode"] == 0
