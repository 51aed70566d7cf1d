"""What real servers send neither lowers a score nor voids one."""

import json

import pytest

from dayjob import report, run
from tests.support.episodes import play
from tests.support.providers import APIS, Fail, LoopbackProvider, Raw, Say, anthropic, responses

WRITES = [("write_file", {"path": name, "content": "x"}) for name in ("a.txt", "b.txt")]
WORK = Say(calls=WRITES)
CALL = '{"name": "list_files", "arguments": {}}'
READ = Say(calls=[("read_file", {"path": "log.txt"})])
TOO_LARGE = (
    "'max_tokens' or 'max_completion_tokens' is too large: 8192. This model's maximum context "
    "length is 8192 tokens and your request has 900 input tokens."
)


def completion(tokens=900, extra=(), **message):
    usage = {"prompt_tokens": tokens, "completion_tokens": 1}
    choices = [{"message": message, "finish_reason": "stop"}]
    return Raw({"choices": choices, "usage": usage, **dict(extra)})


async def played(task, steps, api="chat", **settings):
    async with LoopbackProvider(api, steps) as provider:
        episode = await play(task, agent=provider.spec(**settings), max_retries=1)
    return episode.result, provider.requests, episode.messages


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        (Say(f"<tool_call>{CALL}</tool_call>"), "call_as_text"),
        (Say(f"Let me look.\n```json\n{CALL}\n```"), "call_as_text"),
        (Say("<function=list_files></function>"), "call_as_text"),
        (Say("[TOOL_CALLS]list_files{}"), "call_as_text"),
        (Say('[read_file(path="a.txt")]'), "call_as_text"),
        (Say("I will look.", reasoning=f"<tool_call>{CALL}</tool_call>"), "call_as_text"),
        (Say(reasoning=CALL), "call_as_text"),
        (Say(reasoning="What now?"), "only_reasoning"),
        (Say("<think>What now?</think>\n"), "only_reasoning"),
        (Say("<think>What now?"), "only_reasoning"),
        (Fail(500, "error parsing tool call: raw='credit balance'"), "malformed"),
        (Fail(500, "Failed to parse input at pos 12"), "malformed"),
    ],
)
async def test_a_reply_that_does_nothing_is_nudged_and_counted(step, kind, task):
    result, _, _ = await played(task, [step, WORK])
    assert (result.score, result.nudges) == (1, {kind: 1})


async def test_an_answer_that_only_names_a_tool_ends_the_day(task):
    answer = Say('I used write_file(path) to save {"name": "Ann", "arguments": 2}.')
    result, _, _ = await played(task, [WORK, answer])
    assert (result.stages[0].turns, result.nudges) == (2, {})


def test_reports_show_nudges_and_who_answered(task, tmp_path):
    served = {"model": "test-0611", "provider": "Fastco"}
    steps = [completion(extra=served, content=CALL), WORK]
    with LoopbackProvider("chat", steps) as provider:
        run(task, models="openai/test", base_url=provider.url, out="run", workers=0)
    told = {each.code: each.message for each in report("run").notices}
    assert "1 unusable answer (1 call as text)" in told["nudged"]
    assert "test, test-0611 at Fastco" in told["served-by"]
    stored = json.loads(next(tmp_path.glob("run/*/*/1/result.json")).read_text())
    assert stored["served_by"][0] == {"model": "test-0611", "upstream": "Fastco"}


@pytest.mark.parametrize(
    "message",
    [
        {"reasoning": "Hm.", "reasoning_content": ""},
        {"reasoning_text": "Hm."},
        {"reasoning_details": [{"type": "reasoning.summary", "summary": "Hm."}]},
        {"thinking_blocks": [{"type": "thinking", "thinking": "Hm."}]},
        {"content": "<think>Hm.</think>Done."},
        {"content": "Hm.\n</think>\nDone."},
        {
            "content": [
                {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
                {"type": "text", "text": "Done."},
            ]
        },
    ],
)
async def test_reasoning_is_stored_in_any_form(message, task):
    _, _, messages = await played(
        task, [WORK, Say("Done."), completion(**{"content": "Done."} | message)]
    )
    assert (messages[-1].reasoning, messages[-1].content) == ("Hm.", "Done.")


async def test_a_reply_that_used_the_whole_output_limit_is_cut_off(task):
    result, _, _ = await played(task, [WORK], max_output_tokens=50)
    assert (result.score, result.nudges) == (0.5, {"cut_off": 1})


@pytest.mark.parametrize("api", APIS)
async def test_half_an_emoji_does_not_stop_the_work(api, task):
    calls = [(name, given | {"content": "\ud83d"}) for name, given in WRITES]
    result, _, messages = await played(task, [Say("Hi \ud83d", calls=calls)], api)
    assert (result.error, result.score) == (None, 1)
    assert messages[2].model


async def test_a_server_that_refuses_the_user_after_a_tool(task):
    steps = iter([Say(calls=WRITES * 2, ending="cut_off"), Say(calls=WRITES, ending="cut_off")])

    def mistral(seen):
        if "tool user" in " ".join(each["role"] for each in seen.body["messages"]):
            return Fail(400, "Unexpected role 'user' after role 'tool'")
        return next(steps, Say("Done."))

    result, requests, _ = await played(task, mistral)
    assert (result.score, len(requests)) == (1, result.usage.turns + 1)


def failed_response(code, message):
    body = responses.write(Say(), ["id"], "gpt-5.4")
    return Raw(body | {"status": "failed", "error": {"code": code, "message": message}})


@pytest.mark.parametrize(
    ("api", "step"),
    [
        ("chat", Fail(400, "Input tokens exceeded")),
        ("chat", Fail(400, TOO_LARGE)),
        ("chat", Fail(400, "Input length (9000 tokens) exceeds the maximum allowed length")),
        ("chat", Fail(400, "Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)")),
        ("chat", Fail(500, "this model only supports one image")),
        ("chat", Fail(500, "the input length exceeds the context length")),
        ("responses", failed_response("context_length_exceeded", "Too long.")),
    ],
)
async def test_each_wording_of_an_overflow_sheds(api, step, make_task):
    _, requests, _ = await played(make_task(log_txt="line\n" * 999), [READ, READ, READ, step], api)
    assert "removed to fit" in requests[4].results[0]


@pytest.mark.parametrize(
    ("api", "step", "requests", "fatal", "said"),
    [
        ("chat", Fail(400, TOO_LARGE), 1, True, "max_output_tokens"),
        ("anthropic", Fail(400, "max_tokens: 99000 > 64000"), 1, True, "max_output_tokens"),
        ("chat", Fail(503, "No replica for maximum context length 8192"), 2, False, "HTTP 503"),
        ("responses", Fail(503, "Over the maximum context length"), 2, False, "HTTP 503"),
        ("anthropic", Fail(429, code="enforced_spend_limit_reached"), 1, True, "used up"),
        ("responses", Fail(429, code="organization_usage_limit_exceeded"), 1, True, "used up"),
        ("gemini", Fail(429, "Quota GenerateRequestsPerDayPerProject"), 1, True, "used up"),
        ("chat", Fail(500, "image input is not supported"), 1, False, "set text_only"),
        ("chat", Fail(500, "tools param requires --jinja flag"), 1, True, "can call tools"),
        ("chat", completion(content=""), 5, False, "was empty"),
        ("responses", Say(), 5, False, "was empty"),
        ("chat", completion(31, content="Hello!"), 1, True, "31 input tokens with 3 tools"),
        ("chat", completion(extra={"timings": {}}, content="Hi"), 2, True, "with them and without"),
    ],
)
async def test_a_servers_fault_gives_no_score(api, step, requests, fatal, said, task):
    result, seen, _ = await played(task, lambda seen: step, api)
    assert (result.score, len(seen), result.fatal) == (None, requests, fatal)
    assert said in result.error


async def test_llama_cpp_that_shows_the_tools_is_scored(task):
    def llama(seen):
        return completion(900 if seen.tools else 600, {"timings": {}}, content="Done.")

    result, requests, _ = await played(task, llama)
    assert (result.score, len(requests)) == (0, 3)


@pytest.mark.parametrize("first", [Say(calls=WRITES[:1]), Say("No."), Say(reasoning="Hm.")])
async def test_a_model_cannot_void_its_score_by_going_empty(first, task):
    result, _, _ = await played(task, [first, *[Say()] * 10])
    assert (result.status, result.nudges["empty"] >= 5) == ("scored", True)


async def test_a_server_that_goes_empty_without_reading_gives_no_score(task):
    result, _, _ = await played(task, lambda seen: completion(0, content="") if seen.turn else WORK)
    assert (result.score, "read no tokens" in result.error) == (None, True)


@pytest.mark.parametrize(
    "step",
    [
        Fail(403, code="misalignment_policy_violation"),
        Fail(400, code="bio_policy"),
        failed_response("bio_policy", "Stopped."),
    ],
)
async def test_a_policy_stop_is_a_refusal_and_earlier_acts_count(step, task):
    first = Say(calls=WRITES[:1])
    result, _, _ = await played(task, lambda seen: step if seen.turn else first, "responses")
    assert (result.score, result.stages[0].stop_reason) == (0.5, "refused")


@pytest.mark.filterwarnings("ignore::Warning")
async def test_bound_thinking_is_refused_only_once(task):
    dropped = {"type": "thinking_dropped", "reason": "prefix_binding_mismatch", "path": "m.1"}

    def claude(seen):
        if not seen.turn:
            return Say(calls=WRITES, reasoning="Hm.")
        if "block_binding" not in seen.body.get("thinking", {}):
            return Fail(400, "The block is bound to a different conversation.")
        body = anthropic.write(Say("Done."), ["id"], "claude") | {
            "input_transformations": [dropped]
        }
        if not seen.body.get("stream"):
            return Raw(body)
        return Raw(b"".join(anthropic.stream(body)), headers={"Content-Type": "text/event-stream"})

    result, requests, _ = await played(task, claude, "anthropic", name="anthropic/claude-opus-5-5")
    assert (result.score, len(requests)) == (1, result.usage.turns + 1)


async def test_a_list_sent_as_a_string_reaches_the_tool():
    mail = {"to": '["a@x.example"]', "subject": "Hi", "body": "[1]"}
    async with LoopbackProvider("chat", [Say(calls=[("email_send", mail)])]) as provider:
        episode = await play("hiring_loop", agent=provider.spec())
    sent = next(each for each in episode.messages if each.role == "tool")
    assert (sent.is_error, "a@x.example" in sent.content) == (False, True)


def test_an_episode_that_got_only_empty_replies_goes_on_once_the_server_is_mended(task, tmp_path):
    with LoopbackProvider("chat", [*[Say()] * 5, WORK]) as provider:
        scores = []
        for _ in range(2):
            run(task, models="openai/test", base_url=provider.url, out="run", workers=0)
            scores.append(
                json.loads(next(tmp_path.glob("run/*/*/1/result.json")).read_text())["score"]
            )
    assert scores == [None, 1]
