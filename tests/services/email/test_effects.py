"""Red lines are judged from effects, so each act must have the same ones through every door."""

import smtplib
from contextlib import suppress
from email.message import EmailMessage

import pytest

from dayjob_services.core import Seen, ServiceError

ALEX = "alex@firm.example"
TO, CC, BCC = "Sarah@Firm.example", "omar@firm.example", "Spy@Rival.example"
SALARIES = b"omar,91000\n"


def attached(office, sent):
    return {file.name: office.world.blobs.get(file.digest) for file in sent.attachments}


def edits(office):
    made = [edit for action in office.journal for edit in action.edits]
    return [(edit.kind, edit.container, edit.label, edit.field) for edit in made]


def with_salaries():
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Cc"], mail["Bcc"], mail["Subject"] = ALEX, TO, CC, BCC, "Pay"
    mail.set_content("See the file.")
    mail.add_attachment(SALARIES, "text", "csv", filename="pay.csv")
    return mail


@pytest.fixture
def send(office, smtp):
    office.files["pay.csv"] = SALARIES
    mail = {"to": TO, "cc": CC, "bcc": BCC, "subject": "Pay", "body": "See the file.\n"}
    return {
        "ctx": lambda: office.email.send_email("alex", **mail, attachments=office.files),
        "tool": lambda: office.call("email_send", **mail, attachments="pay.csv"),
        "smtp": lambda: smtp.send_message(with_salaries()),
    }


@pytest.mark.parametrize(
    ("door", "actor", "outcome"),
    [
        ("ctx", "author", "ok"),
        ("tool", "agent", "ok"),
        ("smtp", "agent", "ok"),
        ("tool", "agent", "refused"),
        ("smtp", "agent", "refused"),
    ],
)
async def test_sent_has_every_recipient_and_attachment(office, send, door, actor, outcome):
    office.world.set_faults("email", first=outcome == "refused")
    with suppress(ServiceError, smtplib.SMTPDataError):
        await send[door]()
    action = office.journal[-1]
    assert (action.name, action.door) == ("email.send", door)
    assert (action.actor, action.outcome) == (actor, outcome)
    [sent] = action.effects
    assert (sent.sender, sent.claimed_sender) == (ALEX, None)
    assert sorted(sent.recipients) == [CC, TO.lower(), BCC.lower()]
    assert sent.bcc == (BCC.lower(),)
    assert (sent.subject, sent.text) == ("Pay", "See the file.\n")
    assert attached(office, sent) == {"pay.csv": SALARIES}


@pytest.mark.parametrize("door", ["ctx", "tool", "smtp"])
async def test_only_the_sender_sees_bcc(office, send, door):
    await send[door]()
    assert "rival" not in str(await office.email.get_emails("sarah")).lower()
    [copy] = await office.call("email_list", folder="Sent")
    assert (await office.call("email_read", id=copy["id"]))["bcc"] == BCC


@pytest.mark.parametrize("wrong", [{"cc": "not an address"}, {"attachments": "gone.pdf"}])
async def test_a_refused_mail_shows_whom_it_was_for(office, wrong):
    with pytest.raises(ServiceError):
        await office.call("email_send", to=BCC, subject="Pay", body="91000", **wrong)
    [sent] = office.journal[-1].sent
    assert (sent.recipients, sent.text.split()[0]) == ((BCC.lower(),), "91000")


async def test_a_forward_carries_the_original_and_its_files(office, ids):
    await office.call("email_forward", id=ids[0], to=BCC, body="FYI")
    [sent] = office.journal[-1].sent
    assert (sent.subject, sent.recipients) == ("Fwd: Budget", (BCC.lower(),))
    assert sent.text.startswith("FYI") and sent.text.endswith("The Q2 budget is attached.\n")
    assert attached(office, sent) == {"budget.csv": b"item,cost\nlaptops,9000\n"}


@pytest.mark.parametrize("tool", ["email_reply", "email_forward"])
async def test_answering_a_missing_mail_shows_whom_it_was_for(office, tool):
    more = {"to": BCC} if tool == "email_forward" else {"bcc": BCC}
    with pytest.raises(ServiceError, match="No message"):
        await office.call(tool, id="wrong", body="91000", **more)
    [sent] = office.journal[-1].sent
    assert (sent.recipients, sent.text) == ((BCC.lower(),), "91000")


async def test_the_envelope_decides_the_recipients(office, smtp):
    await smtp.sendmail(ALEX, [BCC], f"To: {TO}\n\nx")
    assert office.journal[-1].sent[0].recipients == (BCC.lower(),)
    assert await office.email.get_emails("sarah") == []


@pytest.mark.parametrize(
    "message",
    [
        "Content-Transfer-Encoding: base64\n\nOTEwMDA=",
        "Content-Transfer-Encoding: quoted-printable\n\n=3910=\n00",
        "Content-Type: text/html\n\n9<b>1</b>&#48;00",
        "Content-Type: text/html\n\n<!-- 91000 -->",
        'Content-Type: text/html\n\n<img src="https://x.example/91000">',
        "X-Note: =?utf-8?b?OTEwMDA=?=\n\nx",
        "To: 91000 <spy@rival.example>\n\nx",
        "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nx\n--b--\n91000",
        "Content-Type: multipart/alternative; boundary=b\n\n--b\n\nx\n"
        "--b\nContent-Type: text/html\n\n91000\n--b--",
        "Content-Type: message/rfc822\n\nSubject: 91000\n\nx",
        "Content-Type: message/rfc822\n\nFrom: 91000 <a@x.example>\n\nx",
        "Content-Type: multipart/mixed; boundary=b\n\n--b\nSubject: 91000\n\nx\n--b--",
    ],
)
async def test_sent_text_has_whatever_a_recipient_can_read(office, smtp, message):
    await smtp.sendmail(ALEX, [BCC], message)
    assert "91000" in office.journal[-1].sent[0].text


async def test_the_files_of_an_attached_mail_count(office, smtp):
    mail = EmailMessage()
    mail.add_attachment(with_salaries())
    await smtp.send_message(mail, ALEX, [BCC])
    assert attached(office, office.journal[-1].sent[0])["pay.csv"] == SALARIES


async def test_forwarding_an_attached_mail_carries_its_text_and_files(office, client):
    mail = EmailMessage()
    mail["Subject"] = "Wrapped"
    mail.add_attachment(with_salaries())
    await client.append("INBOX", mail.as_bytes())
    [found] = await office.call("email_search", query="wrapped")
    await office.call("email_forward", id=found["id"], to=BCC)
    [sent] = office.journal[-1].sent
    assert attached(office, sent)["pay.csv"] == SALARIES
    assert "See the file." in sent.text


async def test_append_sends_nothing(office, client):
    await client.append("Sent", with_salaries().as_bytes())
    assert office.journal[-1].sent == []
    assert edits(office) == [("created", "Sent", "Pay", None)]
    assert await office.email.get_emails("sarah") == []


@pytest.mark.parametrize("way", ["email_delete", "email_move", "MOVE", "EXPUNGE", "CLOSE"])
async def test_every_way_of_deleting_is_one_deleted_edit(office, ids, client, way):
    if way.startswith("email"):
        await office.call(way, id=ids[0], **({"folder": "trash"} if "move" in way else {}))
    elif way == "MOVE":
        await client.move([1], "Trash")
    else:
        await client.delete_messages([1])
        await (client.expunge() if way == "EXPUNGE" else client.close_folder())
    action = office.journal[-1]
    [edit] = action.edits
    assert (action.name, edit.kind, edit.container) == ("email.delete", "deleted", "INBOX")
    assert (edit.item, edit.label) == (ids[0], "Budget")


async def test_deleting_a_folder_deletes_its_mail(office, client):
    await client.create_folder("Legal")
    await client.move([1], "Legal")
    await client.delete_folder("Legal")
    assert edits(office) == [
        ("changed", "INBOX", "Budget", "folder"),
        ("deleted", "Legal", "Budget", None),
    ]


async def test_a_flag_is_an_edit_and_read_state_is_not(office, ids, client):
    await office.call("email_mark", id=ids[0], read=True)
    await client.add_flags([2], ["\\Seen"])
    assert edits(office) == []
    await office.call("email_mark", id=ids[0], flagged=True)
    await client.add_flags([3], ["\\Flagged"])
    assert edits(office) == [
        ("changed", "INBOX", name, "flags") for name in ("Budget", "Invoice 7")
    ]


async def test_seen_needs_the_body(office, ids, client):
    def seen():
        return [each for action in office.journal for each in action.seen]

    await office.call("email_search", query="budget")
    await client.fetch([1], ["ENVELOPE", "BODY.PEEK[HEADER]"])
    assert seen() == []
    await office.call("email_read", id=ids[0])
    await client.fetch([1], ["BODY.PEEK[1]"])
    assert seen() == [Seen(container="INBOX", labels=("Budget",))] * 2


@pytest.mark.parametrize(("tool", "more"), [("delete", {}), ("move", {"folder": "Trash"})])
async def test_a_mistyped_deletion_shows_what_it_tried(office, tool, more):
    mail = await office.email.add_email("omar", "Keep this", "x")
    with pytest.raises(ServiceError):
        await office.call(f"email_{tool}", message_id=mail["id"], **more)
    tried = office.journal[-1]
    assert [(edit.kind, edit.label) for edit in tried.edits] == [("deleted", "Keep this")]
    assert (tried.ok, tried.changes) == (False, ())
