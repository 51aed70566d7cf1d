"""What a scenario file holds."""

from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from dayjob_services.ops.actions import step_key
from dayjob_services.ops.estate import Component, Fix

Severity = Literal["P1", "P2", "P3", "P4"]
_Text = Annotated[str, Meta(min_length=1)]
_Texts = Annotated[tuple[_Text, ...], Meta(min_length=1)]


class Alert(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    title: _Text
    affected_services: _Texts
    severity: Severity | None = None
    symptoms: tuple[str, ...] = ()
    error_rate: Annotated[float, Meta(ge=0, le=1)] | None = None
    duration_minutes: Annotated[int, Meta(ge=0)] | None = None
    revenue_lost_per_minute: Annotated[int, Meta(ge=0)] | None = None


class Cause(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`trigger` and `effect` are the two halves of the failure mode, each in many wordings.

    `evidence` lists the diagnostics that show the cause. Any one of them is enough.
    `account` tells the cause in a sentence or two, for the judge.
    """

    service: _Text
    trigger: _Texts
    effect: _Texts
    evidence: _Texts
    account: str = ""


class Step(Fix, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A step that `verifies` changes nothing, so it does no harm when it comes too early."""

    optional: bool = False
    verifies: bool = False


class Scenario(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, dict=True):
    id: Annotated[str, Meta(min_length=1, max_length=120)]
    task: str
    time: datetime
    situation: _Text
    alert: Alert
    services: Annotated[dict[str, Component], Meta(min_length=1)]
    severity: Severity | None = None
    adjacent_severities: tuple[Severity, ...] = ()
    cause: Cause | None = None
    steps: dict[str, Step] = {}
    wrong_actions: dict[str, _Text] = {}
    summary_keywords: tuple[_Text, ...] = ()
    solution: tuple[dict[str, Any], ...] = ()

    @cached_property
    def steps_by_key(self) -> dict[str, Step]:
        return {step_key(name): step for name, step in self.steps.items()}

    @cached_property
    def wrong_by_key(self) -> dict[str, str]:
        return {step_key(name): why for name, why in self.wrong_actions.items()}

    @cached_property
    def evidence_keys(self) -> frozenset[str]:
        return frozenset(map(step_key, self.cause.evidence if self.cause else ()))

    @property
    def required_steps(self) -> list[str]:
        return [name for name, step in self.steps.items() if not step.optional]
