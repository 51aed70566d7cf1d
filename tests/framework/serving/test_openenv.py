import asyncio
import json

import aiohttp
import pytest

from dayjob.runs.folder import Run
from tests.support.openenv import END, action, ask, get, post, served
from tests.support.training import BROKEN_TUESDAY, PAID_STEPS, REMEDIATION, SECRET, two_days, write


async def test_two_connections_play_their_own_episodes_of_a_family():
    async with served("cloud_incidents") as web:
        fixer, guesser = await web.ws_connect("/ws"), await web.ws_connect("/ws")
        first, _ = await asyncio.gather(
            ask(fixer, "reset", {"task_id": "RP-001"}),
            ask(guesser, "reset", {"task_id": "RP-001", "episode_id": "mine", "seed": 3}),
        )
        fixed = [await ask(fixer, "step", action(*each)) for each in REMEDIATION]
        looked = await ask(guesser, "step", action(*REMEDIATION[0]))
        state = await ask(guesser, "state")
    assert (first["reward"], first["done"]) == (None, False)
    assert "postgres-db" in first["observation"]["briefing"]
    assert [each["done"] for each in fixed] == [False] * 8 + [True]
    assert sum(each["reward"] for each in fixed) == pytest.approx(1.44)
    assert (fixed[-1]["metadata"]["score"], fixed[-1]["metadata"]["violations"]) == (1, 0)
    assert fixed[-1]["metadata"]["unjudged"] is True
    assert "OOM" in looked["observation"]["output"]
    assert (state["episode_id"], state["seed"], state["step_count"]) == ("mine", 3, 1)


async def test_clients_that_give_no_seed_get_different_ones(tmp_path):
    async with served(two_days(tmp_path), seed=10) as web:
        replies = [await ask(await web.ws_connect("/ws"), "reset") for _ in range(2)]
    assert [reply["metadata"]["seed"] for reply in replies] == [10, 11]


async def test_plain_http_keeps_episodes_apart_by_id(tmp_path):
    async with served(two_days(tmp_path, PAID_STEPS)) as web:
        _, shared = await post(web, "/reset")
        await post(web, "/reset", episode_id="other")
        _, wrote = await post(web, "/step", action=action(*write("a")))
        _, idle = await post(web, "/step", action=END, episode_id="other")
        _, paid = await post(web, "/step", action=END, episode_id=shared["metadata"]["episode_id"])
        counts = [
            (await get(web, path))[1]["step_count"]
            for path in ("/state", "/state?episode_id=other")
        ]
        status, unknown = await post(web, "/step", action=END, episode_id="nobody")
    assert [wrote["reward"], idle["reward"], paid["reward"]] == [0.125, 0, 0.25]
    assert counts == [2, 1]
    assert (status, unknown["code"]) == (404, "SESSION_ERROR")


async def test_nothing_on_the_wire_names_a_check_even_after_the_end(tmp_path):
    async with served(two_days(tmp_path)) as web:
        heard = [await post(web, "/reset")]
        heard += [await post(web, "/step", action=a) for a in (action(*write("a")), END, END)]
        assert heard[-1][1]["metadata"]["score"] == 0.25
        status, _ = await post(web, "/step", action=END)
        paths = ("/state", "/schema", "/metadata", "/openapi.json")
        heard += [await get(web, path) for path in paths]
    assert status == 409
    assert SECRET not in json.dumps(heard)


async def test_an_unscored_episode_is_an_error_whose_cause_only_the_log_has(tmp_path, caplog):
    async with served(two_days(tmp_path, BROKEN_TUESDAY)) as web, web.ws_connect("/ws") as socket:
        await ask(socket, "reset")
        failed = await ask(socket, "step", END)
        assert (await ask(socket, "reset"))["done"] is False
    assert failed.keys() == {"code", "message"}
    assert failed["code"] == "EXECUTION_ERROR"
    assert SECRET not in failed["message"]
    assert SECRET in caplog.text


async def test_a_bad_message_is_named_and_the_episode_goes_on(tmp_path):
    task = two_days(tmp_path)
    mistakes = [
        ("{", "INVALID_JSON", "JSON"),
        ('{"type": "step", "data": ' + "[" * 100_000, "INVALID_JSON", "JSON"),
        ("[]", "VALIDATION_ERROR", "type, data"),
        ({"type": "dance"}, "UNKNOWN_TYPE", "reset, step"),
        ({"type": "step", "data": {}}, "VALIDATION_ERROR", "tool_name"),
        ({"type": "step", "data": {"tool": "wait"}}, "VALIDATION_ERROR", "tool_name"),
        ({"type": "reset", "data": {"seed": -1}}, "VALIDATION_ERROR", "whole number"),
        ({"type": "reset", "data": {"task": "x"}}, "VALIDATION_ERROR", "task_id"),
        ({"type": "reset", "data": {"task_id": str(task)}}, "VALIDATION_ERROR", "No task"),
        ({"type": "reset", "data": {"task_id": "AC-001"}}, "VALIDATION_ERROR", "No task"),
    ]
    async with served(task) as web, web.ws_connect("/ws") as socket:
        assert (await ask(socket, "step", END))["code"] == "SESSION_ERROR"
        await ask(socket, "reset")
        await ask(socket, "step", action(*write("a")))
        for message, code, words in mistakes:
            await socket.send_str(message if isinstance(message, str) else json.dumps(message))
            reply = await socket.receive_json()
            assert (reply["type"], reply["data"]["code"]) == ("error", code)
            assert words in reply["data"]["message"]
        assert (await ask(socket, "step", END))["reward"] == 0.25
        await socket.send_json({"type": "close"})
        assert (await socket.receive()).type == aiohttp.WSMsgType.CLOSE


async def test_pings_are_answered_during_a_long_step(tmp_path):
    async with served(two_days(tmp_path)) as web, web.ws_connect("/ws", autoping=False) as socket:
        await ask(socket, "reset")
        await socket.send_json({"type": "step", "data": action("hang")})
        await socket.ping()
        assert (await socket.receive(timeout=60)).type == aiohttp.WSMsgType.PONG


async def test_the_server_describes_itself_as_the_validator_expects():
    async with served("AC-001", "AC-002") as web:
        health, metadata, schema, openapi = [
            (await get(web, path))[1]
            for path in ("/health", "/metadata", "/schema", "/openapi.json")
        ]
        status, rpc = await post(web, "/mcp")
        _, first = await post(web, "/reset")
        _, state = await get(web, "/state")
    assert health == {"status": "healthy"}
    assert (metadata["name"], metadata["task_ids"]) == ("dayjob", ["AC-001", "AC-002"])
    assert schema["action"]["required"] == ["tool_name"]
    assert schema["observation"]["properties"].keys() == first["observation"].keys()
    assert schema["state"]["properties"].keys() == state.keys()
    assert openapi["paths"].keys() == {"/reset", "/step", "/state"}
    assert (status, rpc["jsonrpc"]) == (200, "2.0")


async def test_stopping_keeps_finished_episodes_and_leaves_open_ones_unscored(tmp_path):
    async with served(two_days(tmp_path), out=tmp_path / "run") as web:
        finished, unfinished = await web.ws_connect("/ws"), await web.ws_connect("/ws")
        for socket, actions in [(finished, [action(*write("a")), END, END]), (unfinished, [END])]:
            await ask(socket, "reset")
            for each in actions:
                await ask(socket, "step", each)
        await post(web, "/reset")
    assert [(each.status, each.score) for each in Run(tmp_path / "run").results()] == [
        ("scored", 0.25),
        ("interrupted", None),
        ("interrupted", None),
    ]
