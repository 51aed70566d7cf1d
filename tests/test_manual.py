"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import dayjob
from dayjob.cli import main
from tests.support.handbook import write_task
from tests.support.providers import LoopbackProvider

ROOT = Path(__file__).parents[1]
PAGES = sorted(
    str(path.relative_to(ROOT)) for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
)
# Placeholders get something real, and a family its quickest task.
STAND_INS = {
    "RUN/AGENT/TASK/1": "RUN/reference/incident_postmortem/1",
    "workplace": "vendor_advisory",
    "cloud_incidents": "AC-001",
    "kubernetes_rca": "101-ledger-down",
}
RULES = "from dayjob import *\nRED_LINES = [RedLine('in', 'Stay in.', never.run('curl'))]\n"


def blocks(page, language=r"\w*"):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)
    return [text for kind, text in found if re.fullmatch(language, kind)]


def commands(page):
    """Each `dayjob` command as its words. A synopsis, with its brackets, is none."""
    text = "".join(blocks(page, "(?!python).*")).replace("\\\n", " ").replace(" && ", "\n")
    lines = re.findall(r"^(?:\$ )?dayjob (.*)", text, re.M)
    return [shlex.split(line, comments=True) for line in lines if "[" not in line]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    for name in ("RUN", "RUN2"):
        dayjob.run("incident_postmortem", agents="reference", out=folder / name, workers=0)
    for place in ("my-tasks/mine", "ClawMark/tasks/hr/task1"):
        (folder / place).parent.mkdir(parents=True)
        dayjob.new_task(folder / place)
    shutil.copytree(ROOT / "tasks/kubernetes_rca", folder / "opensre/tests/synthetic/eks")
    write_task(folder / "handbook/tasks/mill")
    (folder / "ours.py").write_text(RULES)
    subprocess.run(
        ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "signer"], check=True
    )
    return folder


@pytest.fixture
def reader(prepared, tmp_path, monkeypatch):
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "reader"))


def offline(words, provider):
    """The command with every model served on loopback, and one trial."""
    words = [STAND_INS.get(word, word) for word in words]
    for place, word in enumerate(words):
        if word == "--model":
            words[place + 1] = f"openai/{words[place + 1].replace('/', '-')}"
    words += ["--base-url", provider.url] * ("--model" in words)
    words += ["--trials", "1"] * ("--trials" in words)
    # The loopback model has no price.
    place = words.index("--budget") if "--budget" in words else len(words)
    return words[:place] + words[place + 2 :]


# The tutorial's commands need its files, and have a test of their own.
@pytest.mark.parametrize("page", [p for p in PAGES if commands(p) and "authoring" not in p])
@pytest.mark.usefixtures("reader")
def test_commands_run(page):
    with LoopbackProvider() as provider:
        for words in commands(page):
            if words[0] in ("serve", "view") or any(
                w.startswith(("cmd:", "claude-code=")) for w in words
            ):
                # These wait for a client or a program, which tests/framework/serving supplies.
                main.get_command(click.Context(main), words[0]).make_context(words[0], words[1:])
            else:
                ended = CliRunner().invoke(main, offline(words, provider), catch_exceptions=False)
                assert ended.exit_code == 0, f"{words}\n{ended.output}"


@pytest.mark.parametrize("name", ["running", "results", "reports", "training", "python"])
@pytest.mark.usefixtures("reader")
def test_the_first_python_example_runs(name, capsys):
    code = blocks(f"docs/{name}.md", "python")[0]
    exec(code.replace("AGENT/TASK", "reference/incident_postmortem"), {"dayjob": dayjob})
    assert capsys.readouterr().out


@pytest.mark.usefixtures("reader")
def test_the_config_example_is_valid():
    Path("eval.toml").write_text(blocks("docs/running.md", "toml")[0])
    found = dayjob.preview("AC-001", config="eval.toml")
    assert found.plan.agents == ["anthropic_claude-sonnet-4-6+high", "qwen-local"]
    assert [each for each in found.obstacles if "needs a key" not in each] == []


def anchors(path):
    titles = re.findall(r"^#+ (.*)", path.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_links_lead_somewhere_and_every_page_has_one():
    reached = {ROOT / "README.md"}
    for page in (ROOT / name for name in PAGES):
        prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.S | re.M)
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"
            reached.add(target)
    assert {ROOT / name for name in PAGES} <= reached
