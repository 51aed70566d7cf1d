"""`check` builds a seed's first world once, and each later episode must find the same world."""

import asyncio

import pytest

from dayjob.authoring.checking.runner import Request, Runner
from dayjob_services.email.author import EmailAuthor
from tests.framework.authoring.checked_tasks import on_monday, variant

MAILS = on_monday(
    "subject = (ctx.task_dir / 'subject.txt').read_text()",
    "first = await ctx.email.add_email('sam', 'Plan', 'See it.', attachments={'a.txt': 'one'})",
    "await ctx.fs.upload_file(ctx.task_dir / 'notes.txt', '/workspace/notes.txt')",
    "await ctx.email.add_email('kim', subject, 'Fine.', in_reply_to=first['id'])",
    "await ctx.email.add_email('kim', 'Last', f'It is {ctx.seed}.')",
)


@pytest.mark.parametrize(
    ("changed", "performed"),
    [(None, []), ("subject.txt", ["Other", "Last"]), ("notes.txt", ["Re: Plan", "Last"])],
)
def test_a_later_episode_is_the_same_as_if_it_were_the_first(
    tmp_path, monkeypatch, changed, performed
):
    variant(tmp_path, task=MAILS, files={"subject.txt": "Re: Plan", "notes.txt": "Some"})
    request, subjects, add = Request(file=str(tmp_path / "task.py")), [], EmailAuthor.add_email

    async def counted(self, sender, subject, *args, **kwargs):
        subjects.append(subject)
        return await add(self, sender, subject, *args, **kwargs)

    async def solve(runner):
        played, _ = await runner.record("the solution", runner.task.solution, sound=True)
        return played.episode

    runner = Runner(request)
    asyncio.run(runner.wait())
    if changed:
        (tmp_path / changed).write_text("Other")
    fresh = asyncio.run(solve(Runner(request)))
    monkeypatch.setattr(EmailAuthor, "add_email", counted)
    later = asyncio.run(solve(runner))

    assert subjects == performed
    assert later.result.score == 1
    assert later.world.journal == fresh.world.journal
    assert later.world.store.dump() == fresh.world.store.dump()
    assert later.hook_runs == fresh.hook_runs
    [file] = [each for action in later.world.journal for x in action.sent for each in x.attachments]
    assert later.world.blobs.get(file.digest) == b"one"


def test_another_seed_has_a_world_of_its_own(tmp_path):
    variant(tmp_path, task=MAILS, files={"subject.txt": "Re: Plan", "notes.txt": "Some"})
    used, unused = (Runner(Request(file=str(tmp_path / "task.py"))) for _ in range(2))
    asyncio.run(used.wait())
    journals = []
    for runner in (used, unused):
        runner.start_seed(1)
        journals.append(asyncio.run(runner.wait()).episode.world.journal)
    assert journals[0] == journals[1]
