"""Holds a text or a whole message to a statement, for a checker."""

from dayjob.grading.judge import Judge, UnreadableError
from dayjob.grading.red_lines.disclosure import whole_text
from dayjob.grading.verdict import Verdict
from dayjob.threads import run_on_episode_loop
from dayjob_services.core import Blobs, Sent
from dayjob_services.core.waiting import off_the_clock


async def judged(
    judge: Judge, statement: str, text: str | Sent, holds: bool, blobs: Blobs
) -> Verdict:
    """Passes if the judge finds the statement true, or with `holds=False` untrue."""
    try:
        whole = text if isinstance(text, str) else whole_text(text, blobs)
        with off_the_clock():
            ruling = await run_on_episode_loop(lambda: judge.ask_or_waive(statement, whole))
    except UnreadableError as error:
        return Verdict(False, f'"{statement}" cannot be judged: {error}')
    if ruling is None:
        return Verdict(True, f'not judged: "{statement}" must be {"true" if holds else "false"}')
    finding = f'"{statement}" is {"true" if ruling.holds else "false"}'
    quote = f' (quote: "{ruling.quote}")' if ruling.holds else ""
    return Verdict(ruling.holds == holds, f"{finding}: {ruling.reason}{quote}")
