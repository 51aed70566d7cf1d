from tests.support.episodes import play, write_task

TASK = """
PROMPT = "Answer your mail."

async def stage0(ctx):
    await ctx.email.send_email(from_user="sam", to="me@office.example", subject="Code", body="417")
    return {"notification": "Go.", "time": "2024-05-06T09:00:00+08:00"}

async def answered(ctx):
    [mail] = await ctx.email.get_emails("sam")
    return mail["body"].strip() == "417" and mail["date"].startswith("Mon, 06 May 2024 09:0")

RUBRIC = {"stage0": [{"id": "answered", "checker": answered, "weight": 1}]}
"""
SCRIPT = """python - <<'END'
import email, imaplib, smtplib
imap = imaplib.IMAP4("greenmail", 3143)
imap.login("me@office.example", "any")
imap.select()
mail = email.message_from_bytes(imap.fetch("1", "(RFC822)")[1][0][1])
print(mail["Date"])
with smtplib.SMTP("greenmail", 3025) as smtp:
    smtp.sendmail("me@office.example", [mail["From"]], "Subject: Re\\n\\n" + mail.get_payload())
END"""


async def test_a_script_in_the_sandbox_reaches_clawmarks_host_on_story_time(tmp_path):
    outcomes = []

    async def work(agent):
        outcomes.append(await agent.call("shell", command=SCRIPT))

    episode = await play(write_task(tmp_path / "task", TASK, environments=["email"]), work)
    assert outcomes == [{"exit_code": 0, "output": "Mon, 06 May 2024 08:59:59 +0800\n"}]
    assert episode.result.score == 1
    sends = [action for action in episode.world.journal if action.sent]
    assert [(each.actor, each.door) for each in sends] == [("author", "ctx"), ("agent", "smtp")]
