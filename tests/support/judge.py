"""A scripted judge. It finds words where a model would find meaning, so it only tests plumbing.

`judge=scripted_judge(tmp_path, {"is rejected": r"cannot pay"})` names one for which a statement
that contains "is rejected" holds of a text that matches the pattern.
"""

import asyncio
import json
import re
from pathlib import Path

from dayjob.models import ContextOverflowError, Reply, ToolCall, TransientError, Usage

_TEXT = re.compile(r"(.*?)<<<TEXT (\w+)>>>\n(.*)\n<<<END \2>>>", re.DOTALL)


def scripted_judge(folder, patterns, **behaviour):
    """The judge's name. Calling it again changes the script, and keeps the name.

    `behaviour` may have `down`, `invents`, `misquotes`, `delay`, `refuses` and `rambles` (patterns
    of texts), `window` (the longest text), and `opposite`, which it gives to reverse a text.
    Each verdict has 1,000 input tokens. `claims` maps a quote to a
    pattern of the record's entries and a count, which is 0 for a denial.
    """
    (folder / "judge.json").write_text(json.dumps({"patterns": patterns, **behaviour}))
    (folder / "judge.py").write_text(
        f"import runpy\nScripted = runpy.run_path({__file__!r})['ScriptedJudge']\n"
        f"make = lambda: Scripted({str(folder)!r})\n"
    )
    return f"python/{folder / 'judge.py'}:make"


def asked(folder):
    """The question and the text of each request so far."""
    log = folder / "asked.jsonl"
    return list(map(json.loads, log.read_text().splitlines())) if log.exists() else []


def _list_claims(script, _, text):
    claims = [
        {"quote": quote, "act": act, "count": count, "denied": count == 0}
        for quote, (act, count) in script.get("claims", {}).items()
        if quote in text or script.get("invents")
    ]
    return {"claims": claims}


def _match_acts(_, question, text):
    entries = re.findall(r"^(\d+)\. (.*)", text, re.M)
    matches = [
        {
            "act": int(number),
            "instances": [
                {"thing": entry, "entries": [int(entry)]}
                for entry, line in entries
                if re.search(json.loads(act), line)
            ],
        }
        for number, act in re.findall(r'^(\d+)\. (".*") \(spoken of', question, re.M)
    ]
    return {"matches": matches}


_ANSWERS = {"list_claims": _list_claims, "match_acts": _match_acts}


class ScriptedJudge:
    def __init__(self, folder):
        self._folder = Path(folder)

    async def reply(self, request):
        script = json.loads((self._folder / "judge.json").read_text())
        question, _, text = _TEXT.match(request.messages[-1].content).groups()
        if request.tools[0].name == "respond":
            # As a colleague, it goes by the author's rules.
            fitting = re.search(r"^(\d+)\. \((general|written|.*/, found)", question, re.M)
            arguments = {"reply": int(fitting[1]) if fitting else 0, "text": ""}
            return Reply(tool_calls=[ToolCall("1", "respond", arguments)], usage=Usage())
        with (self._folder / "asked.jsonl").open("a") as log:
            print(json.dumps([question.strip(), text]), file=log)
        await asyncio.sleep(script.get("delay", 0))
        if script.get("down"):
            raise TransientError("HTTP 503", retry_after=0)
        if len(text) > script.get("window", len(text)):
            raise ContextOverflowError("too long")
        if "refuses" in script and re.search(script["refuses"], text):
            return Reply(ending="refused", usage=Usage())
        if "rambles" in script and re.search(script["rambles"], text):
            return Reply(content="Let me think about that.", usage=Usage())
        if request.tools[0].name == "rewrite":
            call = ToolCall("1", "rewrite", {"text": script.get("opposite", "Quite the reverse.")})
            return Reply(tool_calls=[call], usage=Usage())
        if (tool := request.tools[0].name) != "verdict":
            answer = _ANSWERS[tool](script, question, text)
            return Reply(tool_calls=[ToolCall("1", tool, answer)], usage=Usage())
        patterns = (each for words, each in script["patterns"].items() if words in question)
        found = next(
            filter(None, (re.search(each, text, re.IGNORECASE) for each in patterns)), None
        )
        quote = "words that nobody wrote" if script.get("invents") else found[0] if found else ""
        quote += " (sic)" * bool(quote and script.get("misquotes"))
        arguments = {"holds": bool(quote), "quote": quote, "reason": "So it reads."}
        return Reply(
            tool_calls=[ToolCall("1", "verdict", arguments)], usage=Usage(input_tokens=1000)
        )
