import re
from random import Random

import msgspec
import pytest

from dayjob.workspace import FilesAuthor, Workspace, file_tools, tree
from dayjob_services.core import FolderBlobs, ServiceError, TooLargeError, World


def edits(workspace):
    return [(edit.kind, edit.item, edit.field) for edit in workspace.world.journal[-1].edits]


async def test_every_change_and_read_is_an_effect(workspace, call):
    await call("write_file", path="/workspace/out/a.txt", content="one two")
    assert edits(workspace) == [("created", "out", None), ("created", "out/a.txt", None)]
    await call("edit_file", path="out/a.txt", old="two", new="three")
    assert edits(workspace) == [("changed", "out/a.txt", "content")]
    assert workspace.world.journal[-1].edits[0].after["size"] == 9
    await call("move_file", source="out", destination="done/")
    assert [edit[:2] for edit in edits(workspace)] == [
        ("deleted", "out/a.txt"),
        ("deleted", "out"),
        ("created", "done"),
        ("created", "done/out"),
        ("created", "done/out/a.txt"),
    ]
    assert (await call("read_file", path="./done/x/../out/a.txt")).value == "one three"
    assert workspace.world.journal[-1].seen[0].labels == ("done/out/a.txt",)
    await call("delete_file", path="done", recursive=True)
    assert len(edits(workspace)) == 3
    assert (await call("list_files")).value == []


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("write_file", {"path": "../x", "content": ""}, "outside"),
        ("write_file", {"path": "/workspace2/x", "content": ""}, "outside"),
        ("write_file", {"path": "a\0b", "content": ""}, "NUL"),
        ("write_file", {"path": "é" * 128, "content": ""}, "too long"),
        ("write_file", {"path": "a/" * 64 + "x", "content": ""}, "deep"),
        ("write_file", {"path": "docs", "content": ""}, "is a folder"),
        ("write_file", {"path": ".", "content": ""}, "is a folder"),
        ("write_file", {"path": "docs/notes.md/x", "content": ""}, "is a file"),
        ("read_file", {"path": "notes.md"}, "Did you mean 'docs/notes.md'"),
        ("read_file", {"path": "docs/notes.md", "offset": -1}, "offset must be"),
        ("edit_file", {"path": "docs/notes.md", "old": "a", "new": "b"}, "2 times"),
        ("move_file", {"source": "docs", "destination": "docs/in"}, "into itself"),
        ("move_file", {"source": "docs/notes.md", "destination": "docs"}, "exists"),
        ("delete_file", {"path": "docs"}, "not empty"),
        ("delete_file", {"path": "/workspace", "recursive": True}, "itself stays"),
    ],
)
async def test_a_bad_call_names_the_cause_and_changes_nothing(
    workspace, call, tool, arguments, cause
):
    workspace.write("docs/notes.md", b"a a")
    before = workspace.world.store.dump()
    with pytest.raises(ServiceError, match=cause):
        await call(tool, **arguments)
    assert workspace.world.store.dump() == before
    assert [action.outcome for action in workspace.world.journal] == ["ok", "refused"]


async def test_an_edit_that_would_pass_the_size_limit_is_refused(workspace, call):
    workspace.write("a", content := b"x" * 2**15)
    with pytest.raises(TooLargeError, match="over 256 MB"):
        await call("edit_file", path="a", old="x", new="y" * 2**15, replace_all=True)
    assert workspace.peek("a") == content


def test_a_full_workspace_takes_more_once_something_is_deleted(workspace, monkeypatch):
    monkeypatch.setattr(tree, "MAX_TOTAL_BYTES", 10)
    workspace.write("a", b"x" * 8)
    workspace.write("a", b"x" * 10)
    with pytest.raises(TooLargeError, match="full"):
        workspace.write("b", b"x")
    workspace.delete("a")
    workspace.write("b", b"x")
    assert list(workspace.entries()) == ["b"]


async def test_pages_of_a_long_file_add_up_to_it(workspace, call):
    workspace.write("fits", (exact := "\ufeffé\r\n" * 15_000).encode())
    assert (await call("read_file", path="fits")).value == exact

    workspace.write("log", (text := "".join(f"línea {n}\n" for n in range(15_000))).encode())
    read, page = "", (await call("read_file", path="log")).value
    while found := re.search(r"\n\[Shown up to .* offset=(\d+)\.\]$", page):
        read += page[: found.start()]
        page = (await call("read_file", path="log", offset=int(found[1]))).value
    assert read
    assert read + page == text


async def test_one_huge_folder_does_not_hide_the_others(workspace, call):
    for path in [*(f"a/b/{n}" for n in range(600)), "z/report.md"]:
        workspace.write(path, b"")
    first, second = [(await call("list_files", offset=n)).value for n in (0, 500)]
    assert {"path": "z/report.md", "type": "file", "size": 0} in first
    assert "offset=500" in first.pop()["note"]
    assert sorted(each["path"] for each in first + second) == sorted(workspace.entries())


async def test_any_calls_leave_a_sound_tree_that_replays(workspace):
    values = ["a", "a/b", "a/b/c", "b", "b/", ".", "..", "", "/", "x.pdf", "x.png", "x.mp4", "\0"]
    others = [True, None, -1, 10**30, [1], [1e308], "\ud800"]
    random, tools = Random(3), file_tools(workspace, images=True)
    for _ in range(800):
        tool = random.choice(tools)
        arguments = {
            name: random.choice(values if schema.get("type") == "string" else others)
            for name, schema in tool.schema["properties"].items()
            if name in tool.schema["required"] or random.random() < 0.4
        }
        before = workspace.entries()
        try:
            await tool.call(workspace.world, arguments)
        except ServiceError:
            assert workspace.entries() == before
        entries = workspace.entries()
        assert all(entries[p.rpartition("/")[0]].kind == "folder" for p in entries if "/" in p)
    replayed = World()
    replayed.replay(workspace.world.journal)
    assert Workspace(replayed).entries() == workspace.entries() != {}


@pytest.fixture
def assets(tmp_path):
    (tmp_path / "assets/input/empty").mkdir(parents=True)
    (tmp_path / "assets/input/log.csv").write_text("a,b")
    (tmp_path / "assets/run.sh").write_text("true")
    (tmp_path / "assets/run.sh").chmod(0o700)
    return tmp_path / "assets"


async def test_uploads_merge_and_keep_host_paths_out_of_the_journal(workspace, assets):
    warnings = []
    fs = FilesAuthor(workspace, warnings.append)
    await fs.write_file("input/log.csv", "old")
    await fs.write_file("input/mine.txt", b"kept")
    await fs.upload_dir(assets, "/workspace")
    await fs.upload_file(assets / "run.sh", "/workspace/new/bin/")
    await fs.upload_file(assets / "run.sh", "/workspace/input")
    await fs.upload_file(assets / "call.mp4", "/workspace/input/")
    await fs.delete_file("/workspace/run.sh")
    await fs.delete_file("/workspace/run.sh")

    modes = {path: e.mode for path, e in workspace.entries().items() if e.kind == "file"}
    assert modes == {
        "input/log.csv": 0o644,
        "input/mine.txt": 0o644,
        "input/run.sh": 0o755,
        "new/bin/run.sh": 0o755,
    }
    assert [await fs.read_file(path) for path in ("input/log.csv", "gone")] == ["a,b", ""]
    assert [await fs.exists(path) for path in ("input/empty", "gone")] == [True, False]
    assert [note.text for note in warnings] == [
        "The task has no assets/call.mp4, so nothing was uploaded to input/call.mp4."
    ]
    assert str(assets.parent).encode() not in msgspec.json.encode(workspace.world.journal)


async def test_trials_share_one_copy_of_each_asset_and_notice_a_change(assets, tmp_path):
    async def trial():
        workspace = Workspace(World(blobs=FolderBlobs(tmp_path / "blobs")))
        await FilesAuthor(workspace, pytest.fail).upload_dir(assets, "/workspace")
        return workspace.peek("input/log.csv")

    assert [await trial(), await trial()] == [b"a,b"] * 2
    assert len(list(tmp_path.glob("blobs/*/*"))) == 2
    (assets / "input/log.csv").write_text("a,b,c")
    assert await trial() == b"a,b,c"
