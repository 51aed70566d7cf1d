"""While formulas are computed, the event loop and the world go on."""

import asyncio
import uuid

import pytest

from dayjob_services.core.limited import HelperError, close_helpers
from dayjob_services.sheets import formulas

SORT = {"sortRange": {"range": {"sheetId": 0, "startRowIndex": 1}, "sortSpecs": [{}]}}
CALLS = {
    "tool": lambda office, http, key: office.call("sheets_read", spreadsheet=key),
    "sort": lambda office, http, key: office.call(
        "sheets_sort", spreadsheet=key, range="A2:D", column="C"
    ),
    "values": lambda office, http, key: office.google_sheets.read_values(key, "A1:D4"),
    "rows": lambda office, http, key: office.google_sheets.rows(key),
    "rest": lambda office, http, key: http("GET", f"/v4/spreadsheets/{key}/values/A1:D4"),
    "batch": lambda office, http, key: http(
        "POST", f"/v4/spreadsheets/{key}:batchUpdate", json={"requests": [SORT]}
    ),
}


@pytest.fixture
async def meanwhile(sheets, key, monkeypatch):
    """Coroutines that must finish on the loop before the formula engine may start."""
    # A formula that no other test has computed.
    formula = f'=C2+LEN("{uuid.uuid4()}")'
    await sheets.update_values(key, "D2", [[formula]], user_entered=True)
    loop, run, waiting = asyncio.get_running_loop(), formulas.run_limited, []

    def delayed(*arguments, **options):
        while waiting:
            asyncio.run_coroutine_threadsafe(waiting.pop(), loop).result(timeout=20)
        return run(*arguments, **options)

    monkeypatch.setattr(formulas, "run_limited", delayed)
    return waiting


@pytest.mark.parametrize("door", CALLS)
async def test_another_call_is_served_and_each_is_journalled_once(
    office, http, key, meanwhile, door
):
    meanwhile.append(office.call("sheets_list"))
    start = len(office.journal)
    await CALLS[door](office, http, key)
    first, second = office.journal[start:]
    assert (first.tool, first.ok, second.ok) == ("sheets_list", True, True)


async def test_a_read_shows_a_write_that_came_while_it_waited(sheets, key, meanwhile):
    meanwhile.append(sheets.update_values(key, "C2", [[100]]))
    assert await sheets.read_values(key, "C2:D2") == [["100", "136"]]


async def test_a_write_that_needs_results_is_made_once(http, sheets, key, meanwhile):
    address = f"/v4/spreadsheets/{key}/values/A1:append"
    query = {"valueInputOption": "USER_ENTERED", "includeValuesInResponse": "true"}
    reply = await http("POST", address, params=query, json={"values": [["A-4", "=C2*2"]]})
    assert reply.json()["updates"]["updatedData"]["values"] == [["A-4", "60"]]
    assert len(await sheets.rows(key)) == 4


async def test_a_broken_engine_is_journalled_as_a_failure(office, key, meanwhile, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "/nonexistent")
    close_helpers()
    with pytest.raises(HelperError, match="could not start"):
        await office.call("sheets_read", spreadsheet=key)
    assert office.journal[-1].outcome == "failed"
