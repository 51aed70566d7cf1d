import asyncio
import socket as sockets
from contextlib import suppress

import aiohttp
import pytest

from dayjob import UsageError, serve_openenv
from dayjob.serving.guard import MAX_BODY_BYTES
from dayjob.serving.openenv.clients import MAX_FINISHED_CLIENTS
from tests.support.openenv import END, action, ask, get, post, served, until_a_place_is_free
from tests.support.training import two_days

TOKEN = "a-token-for-this-test"
ROUTES = [
    *(("GET", path) for path in ("/ws", "/state", "/health", "/metadata", "/schema")),
    *(("POST", path) for path in ("/reset", "/step", "/mcp")),
]


async def test_the_default_address_is_loopback():
    async with serve_openenv("AC-001") as server:
        assert server.url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "trainer.example"])
async def test_another_address_needs_a_token_before_anything_listens(host, monkeypatch):
    monkeypatch.setattr(sockets, "create_server", lambda *_, **__: pytest.fail("It listened."))
    with pytest.raises(UsageError, match="needs a token"):
        async with serve_openenv("AC-001", host=host):
            pass


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer not-the-right-token"}, 401),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "elsewhere.example"}, 421),
    ],
)
async def test_every_route_refuses_strangers(headers, status):
    welcome = {"Authorization": f"Bearer {TOKEN}"}
    async with served("AC-001", token=TOKEN, allowed_hosts=["gym.example"]) as web:
        for method, path in ROUTES:
            async with web.request(method, path, headers=welcome | headers) as response:
                assert response.status == status, path
        with pytest.raises(aiohttp.WSServerHandshakeError) as refused:
            await web.ws_connect("/ws", headers=welcome | headers)
        assert refused.value.status == status
        async with web.ws_connect("/ws", headers=welcome | {"Host": "gym.example"}) as socket:
            assert (await ask(socket, "reset"))["done"] is False


async def test_a_body_over_the_limit_is_refused_however_it_comes():
    async def unannounced():
        yield b" " * (MAX_BODY_BYTES + 1)

    async with served("AC-001", max_episodes=1) as web:
        async with web.post("/reset", data=unannounced()) as response:
            assert response.status == 413
            assert "larger than" in (await response.json())["message"]
        async with web.ws_connect("/ws") as socket:
            await ask(socket, "reset")
            with suppress(ConnectionError):
                await socket.send_bytes(b" " * (MAX_BODY_BYTES + 1))
            assert (await socket.receive()).type != aiohttp.WSMsgType.TEXT
        await until_a_place_is_free(web)


async def test_live_episodes_are_limited_across_both_transports():
    async with served("AC-001", max_episodes=2) as web:
        first, third = await web.ws_connect("/ws"), await web.ws_connect("/ws")
        await ask(first, "reset")
        await post(web, "/reset")
        assert (await ask(third, "reset"))["code"] == "CAPACITY_REACHED"
        assert (await post(web, "/reset", episode_id="third"))[0] == 503
        assert (await ask(first, "reset"))["done"] is False
        assert (await ask(first, "step", END))["done"] is True
        assert (await ask(third, "reset"))["done"] is False


@pytest.mark.parametrize("mid_step", [False, True])
async def test_a_dropped_connection_frees_its_episode(tmp_path, mid_step):
    task = two_days(tmp_path, code_timeout_seconds=600)
    async with served(task, max_episodes=1) as web:
        socket = await web.ws_connect("/ws")
        await ask(socket, "reset")
        if mid_step:
            await socket.send_json({"type": "step", "data": action("hang")})
        assert (await post(web, "/reset"))[0] == 503
        socket.get_extra_info("socket").shutdown(sockets.SHUT_RDWR)
        await until_a_place_is_free(web)


async def test_a_silent_http_client_loses_its_episode():
    async with served("AC-001", max_episodes=1, idle_timeout=0.2) as web:
        assert (await post(web, "/reset", episode_id="silent"))[0] == 200
        await until_a_place_is_free(web)
        status, reply = await post(web, "/step", action=END, episode_id="silent")
    assert status == 404
    assert "silent for 0.2 s" in reply["message"]


async def test_a_connection_that_only_pings_is_closed():
    async with served("AC-001", idle_timeout=0.2) as web, web.ws_connect("/ws") as socket:

        async def ping():
            while True:
                await socket.ping()
                await asyncio.sleep(0.02)

        pinging = asyncio.create_task(ping())
        async with asyncio.timeout(60):
            farewell = await socket.receive()
        pinging.cancel()
        await asyncio.gather(pinging, return_exceptions=True)
    assert farewell.data == aiohttp.WSCloseCode.GOING_AWAY
    assert "--idle-timeout" in farewell.extra


async def test_finished_http_episodes_do_not_pile_up(tmp_path):
    async with served(two_days(tmp_path, "del stage1, RUBRIC['stage1']")) as web:
        for name in map(str, range(MAX_FINISHED_CLIENTS + 1)):
            await post(web, "/reset", episode_id=name)
            await post(web, "/step", action=END, episode_id=name)
        assert (await get(web, "/state?episode_id=0"))[0] == 404
        assert (await get(web, "/state?episode_id=1"))[1]["done"] is True
