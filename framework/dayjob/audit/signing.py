"""`dayjob.sign` and `dayjob.verify`: an in-toto statement over a run, signed by `ssh-keygen`."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct, field

from dayjob.episode.outcome import product_version
from dayjob.episode.storage.files import (
    BLOBS,
    DATABASE,
    RESULT,
    StoredEpisode,
    attempts_in,
    write_atomically,
)
from dayjob.errors import UsageError
from dayjob.runs.folder import AUDITS, SIGNATURES, Run
from dayjob.runs.ownership import owning, writing_to
from dayjob.task.failure import last_line
from dayjob.task.source import RUN_LOCK, RUN_MARKER
from dayjob_services.core import decode_text
from dayjob_services.core.blobs import digest_of_file

_NAMESPACE = "dayjob"
_SUFFIX = ".intoto.json"
_NO_FILE = ""
"""In place of the digest of a link, a pipe or a device, whose content is not in the run."""


class _Subject(Struct):
    name: str
    digest: dict[str, str]


class _Predicate(Struct, rename="camel"):
    run: str
    run_digest: str
    signed_at: str
    version: str


class _Statement(Struct, kw_only=True, rename="camel"):
    type: Literal["https://in-toto.io/Statement/v1"] = field(
        name="_type", default="https://in-toto.io/Statement/v1"
    )
    subject: list[_Subject]
    predicate_type: Literal["urn:dayjob:run:v1"] = "urn:dayjob:run:v1"
    predicate: _Predicate


class Signed(Struct, frozen=True, kw_only=True):
    """`statement` is the file that was signed. An audit's page shows the same `digest`.

    `damaged` says, by episode, what had been edited or damaged before it was signed.
    """

    statement: str
    digest: str
    files: int
    damaged: dict[str, str]


class Verification(Struct, frozen=True, kw_only=True):
    """The lists name files within the run. `problem` says why no signature was accepted."""

    problem: str | None = None
    signed_at: str | None = None
    digest: str | None = None
    files: int = 0
    changed: list[str] = []
    added: list[str] = []
    removed: list[str] = []

    @property
    def passed(self) -> bool:
        """Whether the signer signed the run exactly as it is now."""
        return not (self.problem or self.changed or self.added or self.removed)


def sign(run: str | Path, *, key: str | Path) -> Signed:
    """Sign every file of the run with this SSH key. Earlier signatures are kept."""
    private = _existing(key, "Give a private SSH key, such as ~/.ssh/id_ed25519.")
    with owning(Run(run).folder) as stored, tempfile.TemporaryDirectory() as scratch:
        digests = digests_in(stored.folder)
        if odd := [name for name, digest in digests.items() if digest == _NO_FILE]:
            raise UsageError(f"{odd[0]} is a link or no plain file. Put its content in the run.")
        damaged = dict(_damaged_episodes(stored))
        about = _Predicate(
            run=stored.folder.name,
            run_digest=run_digest(stored, digests),
            signed_at=datetime.now(UTC).isoformat(timespec="seconds"),
            version=product_version(),
        )
        subjects = [_Subject(name, {"sha256": digest}) for name, digest in digests.items()]
        content = msgspec.json.encode(_Statement(subject=subjects, predicate=about))
        (draft := Path(scratch, "statement")).write_bytes(msgspec.json.format(content) + b"\n")
        done = _ssh_keygen("-Y", "sign", "-n", _NAMESPACE, "-f", private, draft)
        if done.returncode:
            raise UsageError(f"{key} cannot sign: {last_line(decode_text(done.stderr))}")
        place = stored.folder / SIGNATURES / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}{_SUFFIX}"
        with writing_to(place.parent):
            place.parent.mkdir(exist_ok=True)
            write_atomically(_signature_of(place), _signature_of(draft).read_bytes())
            write_atomically(place, draft.read_bytes())
    return Signed(
        statement=str(place), digest=about.run_digest, files=len(digests), damaged=damaged
    )


def _damaged_episodes(run: Run) -> Iterator[tuple[str, str]]:
    for slot in run.slots():
        for folder in (slot.folder, *attempts_in(slot.folder)):
            if not any((folder / name).exists() for name in (DATABASE, RESULT)):
                continue
            try:
                damage = StoredEpisode(folder).damage()
            except UsageError as error:
                damage = str(error).removesuffix(".")
            if damage:
                yield folder.relative_to(run.folder).as_posix(), damage


def verify(run: str | Path, *, signer: str | Path) -> Verification:
    """Hold the run to the latest statement that this public SSH key has signed.

    Nothing in the run is opened as a run, so a damaged or missing plan is named like any file.
    """
    folder, public = Path(run).expanduser().absolute(), _public_key(signer)
    if not (statements := sorted((folder / SIGNATURES).glob(f"*{_SUFFIX}"), reverse=True)):
        Run(run)
        return Verification(problem="The run is not signed.")
    if not (content := next(filter(None, (_signed_by(public, s) for s in statements)), None)):
        return Verification(
            problem=f"No statement in {SIGNATURES} has a good signature by {signer}: it was "
            "signed with another key, or changed since."
        )
    try:
        statement = msgspec.json.decode(content, type=_Statement)
    except msgspec.DecodeError as error:
        raise UsageError(f"The signed statement cannot be read: {error}.") from error
    then = {each.name: each.digest.get("sha256") for each in statement.subject}
    now = digests_in(folder)
    return Verification(
        signed_at=statement.predicate.signed_at,
        digest=statement.predicate.run_digest,
        files=len(then),
        changed=[name for name in then if name in now and now[name] != then[name]],
        added=[name for name in now if name not in then],
        removed=[name for name in then if name not in now],
    )


def digests_in(folder: Path) -> dict[str, str]:
    """The SHA-256 of every file in a run but its lock and its signatures, by name."""

    def walk(place: Path) -> Iterator[tuple[str, str]]:
        for path in sorted(place.iterdir()):
            name = os.fsencode(path.relative_to(folder).as_posix()).decode(
                errors="backslashreplace"
            )
            if name in (RUN_LOCK, SIGNATURES):
                continue
            if path.is_dir() and not path.is_symlink():
                yield from walk(path)
            else:
                is_plain = path.is_file() and not path.is_symlink()
                yield name, digest_of_file(path) if is_plain else _NO_FILE

    try:
        return dict(walk(folder))
    except OSError as error:
        raise UsageError(f"Cannot read {error.filename}: {error.strerror}.") from error


def run_digest(run: Run, digests: Mapping[str, str]) -> str:
    """One digest of the evidence. It leaves out pages saved in the run, which may show it."""
    parts = {RUN_MARKER, AUDITS, BLOBS, *run.record.agents}
    lines = (f"{d}  {name}\n" for name, d in digests.items() if name.partition("/")[0] in parts)
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _public_key(signer: str | Path) -> str:
    advice = "Give the signer's public SSH key, such as id_ed25519.pub."
    path = _existing(signer, advice)
    lines = decode_text(path.read_bytes()).strip().splitlines()
    if len(lines) != 1 or _ssh_keygen("-l", "-f", "-", given=lines[0].encode()).returncode:
        raise UsageError(f"{signer} does not hold one public key. {advice}")
    return lines[0]


def _signed_by(public: str, statement: Path) -> bytes | None:
    """The statement's bytes, if this key signed them."""
    if not (statement.is_file() and _signature_of(statement).is_file()):
        return None
    content = statement.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        (allowed := Path(scratch, "allowed")).write_text(f"signer {public}\n", encoding="utf-8")
        options = "-n", _NAMESPACE, "-f", allowed, "-I", "signer", "-s", _signature_of(statement)
        return None if _ssh_keygen("-Y", "verify", *options, given=content).returncode else content


def _signature_of(statement: Path) -> Path:
    return statement.with_name(f"{statement.name}.sig")


def _existing(file: str | Path, advice: str) -> Path:
    if not (path := Path(file).expanduser().absolute()).is_file():
        raise UsageError(f"{file} is no file. {advice}")
    return path


def _ssh_keygen(
    *arguments: str | Path, given: bytes | None = None
) -> subprocess.CompletedProcess[bytes]:
    """With nothing `given`, it keeps the terminal, to ask for a passphrase."""
    if not (program := shutil.which("ssh-keygen")):
        raise UsageError("Signatures need ssh-keygen. Install it: apt install openssh-client")
    return subprocess.run([program, *arguments], input=given, capture_output=True, check=False)
