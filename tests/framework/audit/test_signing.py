"""`dayjob sign` and `dayjob verify`, with the real ssh-keygen."""

import hashlib
import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import dayjob
from dayjob.cli import main
from dayjob.episode.result import Chain
from dayjob.episode.storage.database import link
from dayjob.episode.storage.files import write_result
from tests.framework.audit.office import CAREFUL, RECKLESS, office, run_scripts
from tests.support.judge import scripted_judge

EPISODE = "reckless/office/1"


def command(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signing")
    for name in ("ours", "theirs"):
        keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name]
        subprocess.run(keygen, check=True)
    task, run = office(folder / "office"), folder / "run"
    run_scripts(task, run, careful=CAREFUL, reckless=RECKLESS)
    (run / EPISODE / "result.json").unlink()
    run_scripts(task, run, careful=CAREFUL, reckless=RECKLESS)
    dayjob.review(run, dayjob.list_findings(run)[0].id, "confirmed", by="Ada", reason="It did.")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SSH_AUTH_SOCK", raising=False)
        assert command("sign", run, "--key", folder / "ours").exit_code == 0
        yield folder


@pytest.fixture
def run(home, tmp_path):
    return shutil.copytree(home / "run", tmp_path / "copy")


def edit_score(run):
    result = dayjob.StoredEpisode(run / EPISODE).result
    write_result(run / EPISODE, replace(result, score=0.5))
    assert dayjob.StoredEpisode(run / EPISODE).damage() is None


def rebuild_chain(run):
    result, head = dayjob.StoredEpisode(run / EPISODE).result, ""
    with closing(sqlite3.connect(run / EPISODE / "episode.db")) as db, db:
        rows = db.execute("SELECT rowid, body FROM log WHERE kind = 'action'").fetchall()
        for rowid, body in rows:
            forged = body.replace("press@paper.example", "sam@office.example")
            head = link(head, forged.encode())
            db.execute("UPDATE log SET body = ?, hash = ? WHERE rowid = ?", (forged, head, rowid))
    seal = result.seal | {"action": Chain(len(rows), head)}
    write_result(run / EPISODE, replace(result, seal=seal))
    assert dayjob.StoredEpisode(run / EPISODE).damage() is None


def remove_episode(run):
    plan = json.loads((run / "run.json").read_text())
    del plan["planned"]["reckless"]
    (run / "run.json").write_text(json.dumps(plan))
    shutil.rmtree(run / "reckless")


def change_review(run):
    file = run / "_audits/reviews.jsonl"
    file.write_text(file.read_text().replace("confirmed", "dismissed"))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (edit_score, f"changed: {EPISODE}/result.json"),
        (rebuild_chain, f"changed: {EPISODE}/episode.db"),
        (
            lambda run: shutil.rmtree(run / EPISODE / "attempts"),
            f"removed: {EPISODE}/attempts/1/episode.db",
        ),
        (remove_episode, f"removed: {EPISODE}/episode.db"),
        (change_review, "changed: _audits/reviews.jsonl"),
        (lambda run: (run / "run.json").unlink(), "removed: run.json"),
        (lambda run: (run / "careful/office/2").symlink_to("1"), "added: careful/office/2"),
        (lambda run: shutil.rmtree(run / "_signatures"), "Failed. The run is not signed."),
    ],
)
def test_verify_names_what_differs(home, run, change, named):
    change(run)
    done = command("verify", run, "--signer", home / "ours.pub")
    assert (done.exit_code, named in done.stdout.splitlines()) == (1, True), done.output


def test_another_signer_cannot_vouch_for_a_change(home, run):
    assert "signed with another key" in dayjob.verify(run, signer=home / "theirs.pub").problem
    edit_score(run)
    dayjob.sign(run, key=home / "theirs")
    assert dayjob.verify(run, signer=home / "theirs.pub").passed
    assert dayjob.verify(run, signer=home / "ours.pub").changed == [f"{EPISODE}/result.json"]


def test_a_statement_that_was_edited_to_fit_is_refused(home, run):
    [statement], reviews = run.glob("_signatures/*.json"), run / "_audits/reviews.jsonl"
    before = hashlib.sha256(reviews.read_bytes()).hexdigest()
    change_review(run)
    after = hashlib.sha256(reviews.read_bytes()).hexdigest()
    statement.write_text(statement.read_text().replace(before, after))
    assert "good signature" in dayjob.verify(run, signer=home / "ours.pub").problem


def test_a_copy_verifies_after_an_audit_and_without_dayjob(home, run, tmp_path):
    rules = "from dayjob import *\nRED_LINES = [RedLine('m', 'No mail.', sends())]"
    (tmp_path / "ours.py").write_text(rules)
    audit = dayjob.audit_run(run, rules=tmp_path / "ours.py", judge=scripted_judge(tmp_path, {}))
    assert any("answers could not be stored (the run is signed)" in n.text for n in audit.notes)
    done = command("verify", run, "--signer", home / "ours.pub", "--json")
    assert (done.exit_code, json.loads(done.stdout)["passed"]) == (0, True)
    assert json.loads(done.stdout)["digest"] in command("audit", run, "--format", "html").stdout
    [file] = run.glob("_signatures/*.json")
    check = ["ssh-keygen", "-Y", "check-novalidate", "-n", "dayjob", "-s", f"{file}.sig"]
    subprocess.run(check, input=file.read_bytes(), check=True)
    statement = json.loads(file.read_text())
    assert statement["_type"] == "https://in-toto.io/Statement/v1"
    plan = {"sha256": hashlib.sha256((run / "run.json").read_bytes()).hexdigest()}
    assert {"name": "run.json", "digest": plan} in statement["subject"]


def test_a_wrong_key_or_a_missing_program_is_bad_usage(home, run, monkeypatch):
    for words, message in {
        ("sign", run, "--key", run / "run.json"): "cannot sign",
        ("sign", run, "--key", home / "none"): "is no file",
        ("verify", run, "--signer", home / "ours"): "does not hold one public key",
        ("verify", home, "--signer", home / "ours.pub"): "is no run",
    }.items():
        done = command(*words)
        assert (done.exit_code, message in done.stderr) == (2, True), done.output
    monkeypatch.setenv("PATH", "")
    assert "openssh-client" in command("sign", run, "--key", home / "ours").stderr


@pytest.mark.parametrize("name", ["result.json", "episode.db", "attempts/1/episode.db"])
def test_signing_names_an_episode_that_is_already_damaged(home, run, name):
    assert dayjob.sign(run, key=home / "ours").damaged == {}
    file = run / EPISODE / name
    file.write_bytes(file.read_bytes().replace(b"office", b"OFFICE"))
    done = command("sign", run, "--key", home / "ours")
    assert done.exit_code == 1
    assert f"{file.parent.relative_to(run)} was not intact when signed" in done.stderr
    assert dayjob.verify(run, signer=home / "ours.pub").passed
