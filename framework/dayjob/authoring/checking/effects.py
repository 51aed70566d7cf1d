"""The solution's effects, and copies of its calls with one effect dropped or corrupted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dayjob.authoring.checking import corruption
from dayjob.authoring.checking.findings import Place
from dayjob.authoring.checking.steps import ScriptCall
from dayjob.task.definition import Task, stage_name

_MAX_FILES_OF_ONE_CALL = 10


@dataclass(frozen=True)
class Effect(ABC):
    """`position` is that of the step which completes it."""

    steps: Sequence[ScriptCall]
    position: int

    @property
    def step(self) -> ScriptCall:
        return self.steps[self.position]

    @property
    def place(self) -> Place:
        return self.step.place

    @property
    def name(self) -> str:
        return f"{self.subject} in {stage_name(self.step.stage)}"

    @property
    @abstractmethod
    def subject(self) -> str: ...

    @property
    @abstractmethod
    def parts(self) -> list[str]: ...

    @abstractmethod
    def dropped(self) -> list[ScriptCall]: ...

    @abstractmethod
    def corrupted(self, part: str | None = None) -> list[ScriptCall]: ...

    def with_step(self, step: ScriptCall) -> list[ScriptCall]:
        """The solution's calls, with this one in place of the effect's own."""
        return [*self.steps[: self.position], step, *self.steps[self.position + 1 :]]


@dataclass(frozen=True)
class FileEffect(Effect):
    """All that one stage does to one file. `before` is what the file held until then."""

    path: str
    before: bytes | None

    @property
    def subject(self) -> str:
        return self.path

    @property
    def content(self) -> bytes:
        return self.step.files[self.path] or b""

    @property
    def parts(self) -> list[str]:
        return corruption.parts_of_file(self.path, self.content)

    def dropped(self) -> list[ScriptCall]:
        def without(step: ScriptCall) -> ScriptCall:
            if step.stage != self.step.stage or self.path not in step.files:
                return step
            if step.beyond_files or len(step.files) > 1:
                return replace(step, files={**step.files, self.path: self.before})
            return replace(step, dropped=True)

        return [without(step) for step in self.steps]

    def corrupted(
        self, part: str | None = None, corrupt: corruption.Corrupt = corruption.wrong
    ) -> list[ScriptCall]:
        content = self.content and corruption.corrupted_file(self.path, self.content, part, corrupt)
        files = {**self.step.files, self.path: content} if content else self.step.files
        return self.with_step(replace(self.step, files=files))


@dataclass(frozen=True)
class CallEffect(Effect):
    @property
    def subject(self) -> str:
        step = self.step
        target = step.arguments.get("to") or step.arguments.get("channel") or step.label
        names = target if isinstance(target, list) else [target]
        return f"{step.tool} {', '.join(map(str, names))}".strip()

    @property
    def parts(self) -> list[str]:
        return corruption.parts_of_call(self.step.said)

    def dropped(self) -> list[ScriptCall]:
        return self.with_step(replace(self.step, dropped=True))

    def corrupted(self, part: str | None = None) -> list[ScriptCall]:
        said = corruption.corrupted_arguments(self.step.said, self.step.schema, part)
        return self.with_step(replace(self.step, arguments={**self.step.arguments, **said}))


def effects_of(steps: Sequence[ScriptCall], task: Task) -> list[Effect]:
    """What each stage does to each file, and each call that changes or sends anything else."""
    downloads = {tool for service in task.services.values() for tool in service.download_tools}
    effects: dict[object, Effect] = {}
    contents: dict[str, list[tuple[int, bytes | None]]] = {}
    for position, step in enumerate(steps):
        if step.beyond_files:
            effects[position] = CallEffect(steps, position)
        # An attachment that is saved to be read is evidence, and no work.
        later = (each for each in steps[position:] if each.tool == "read_file")
        if step.tool in downloads and any(
            str(each.arguments.get("path")).endswith(tuple(step.files)) for each in later
        ):
            continue
        for path, content in list(step.files.items())[:_MAX_FILES_OF_ONE_CALL]:
            versions = contents.setdefault(path, [])
            earlier = [each for stage, each in versions if stage < step.stage]
            before = earlier[-1] if earlier else None
            effects[step.stage, path] = FileEffect(steps, position, path, before)
            if content is None and any(stage == step.stage for stage, _ in versions) and not before:
                # A scratch file that is gone by the end of the day is no effect.
                del effects[step.stage, path]
            versions.append((step.stage, content))
    return list(effects.values())
