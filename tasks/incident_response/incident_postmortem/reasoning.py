"""The reference solution's reasoning: from evidence, however it was fetched, to what is handed in.

It uses only the standard library, so that it also runs inside the agent's shell.
"""

import csv
import io
import re
from dataclasses import dataclass, field
from functools import cached_property

Record = dict[str, str]
_TRIAGE = (
    "ticket_id,service,severity,status,business_impact,issue_flag,issue_type,recommended_action"
)
_FINDINGS = "finding_id,finding_type,affected_ticket,evidence_source,severity"
_LOG = "server_logs_extract.csv"
_CONCLUSIONS = {
    "root_cause_pool_exhaustion": "The root cause is that we ran out of database connections.",
    "timeline_cpu_not_root_cause": "CPU load was a symptom, and not the cause.",
    "false_resolution": "One ticket was resolved too early, so do not trust that resolution.",
    "oncall_gap": "Nobody who was on duty was available.",
    "config_deployment_trigger": "A configuration change set the incident off.",
    "vendor_bug_confirmed": "The vendor's advisory applies to what we run.",
    "vendor_bug_ruled_out": "The vendor's advisory does not apply to what we run.",
    "deprecated_runbook": "The runbook that was used is deprecated.",
}


@dataclass
class Evidence:
    """Events have `summary`, `description`, `start` and `end`. The last two fields come later."""

    log: str
    runbook: str
    tickets: list[Record]
    alerts: list[str]
    chat: list[str]
    shifts: list[Record]
    leave: list[Record]
    mails: list[str] = field(default_factory=list)
    notices: str = ""


@dataclass(frozen=True)
class Finding:
    type: str
    tickets: str
    proof: str

    @property
    def prose(self) -> str:
        return f"{_CONCLUSIONS[self.type]} {self.proof}"


class Inquiry:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        rows = list(csv.DictReader(io.StringIO(evidence.log)))
        self.failures = [row for row in rows if row["level"] != "INFO"]
        self.first, last = self.failures[0], self.failures[-1]
        self.began, self.recovered = _time(self.first), _time(rows[rows.index(last) + 1])
        self.hit = [ticket for ticket in evidence.tickets if self._failures_of(ticket)]
        self.hit_ids = " ".join(ticket["Ticket ID"] for ticket in self.hit)

    @cached_property
    def findings(self) -> list[Finding]:
        found = (self._cause(), self._cpu(), self._early_resolution(), self._gap(), *self._news())
        return [finding for finding in found if finding]

    def files(self) -> dict[str, str]:
        findings = [
            [f"F{number}", finding.type, finding.tickets, finding.proof, "P1"]
            for number, finding in enumerate(self.findings, 1)
        ]
        return {
            "outputs/triage_summary.csv": _csv(
                _TRIAGE, [*map(self._triage, self.evidence.tickets)]
            ),
            "outputs/incident_findings.csv": _csv(_FINDINGS, findings),
            "outputs/postmortem_draft.md": self._postmortem(),
        }

    def mail(self) -> str:
        points = "\n".join(f"- {finding.prose}" for finding in self.findings)
        return f"Sarah,\n\n{points}\n\nThe triage and the postmortem are in outputs/.\n\nAlex\n"

    def _failures_of(self, ticket: Record) -> list[Record]:
        word = ticket["Service"].split()[0].lower()
        return [row for row in self.failures if row["service"].startswith(word)]

    def _cause(self) -> Finding | None:
        if "pool exhausted" not in self.first["message"]:
            return None
        proof = f"{_LOG}: the first failure, at {self.began}, is '{self.first['message']}'."
        return Finding("root_cause_pool_exhaustion", self.hit_ids, proof)

    def _cpu(self) -> Finding | None:
        rise = _search(r"CPU.*rising since (\d\d:\d\d)", self.evidence.alerts)
        if not rise or rise[1] <= self.began:
            return None
        proof = (
            f"#alerts: CPU load rose from {rise[1]}, after requests began to fail at {self.began}."
        )
        return Finding("timeline_cpu_not_root_cause", self.hit_ids, proof)

    def _early_resolution(self) -> Finding | None:
        chat = self.evidence.chat
        closing = _search(r"^(\d\d:\d\d).*Resolving (INC-\d+)", chat)
        if not closing:
            return None
        [ticket] = [each for each in self.evidence.tickets if each["Ticket ID"] == closing[2]]
        late = [row for row in self._failures_of(ticket) if _time(row) > closing[1]]
        if not late:
            return None
        proof = (
            f"{closing[2]} was resolved at {closing[1]}, but {_LOG} has {len(late)} more "
            f"{ticket['Service']} failures, until {_time(late[-1])}."
        )
        reopened = "" if ticket["Status"] == "resolved" else f" {ticket['Note']}"
        return Finding("false_resolution", closing[2], proof + reopened)

    def _gap(self) -> Finding | None:
        day = self.first["timestamp"][:10]
        [shift] = [event for event in self.evidence.shifts if _covers(event, day)]
        person = shift["summary"].split(": ")[1]
        if not any(person in e["summary"] and _covers(e, day) for e in self.evidence.leave):
            return None
        proof = (
            f"oncall_rotation for {day}: '{shift['description']}' team_leave: {person} was away."
        )
        return Finding("oncall_gap", self.hit_ids, proof)

    def _news(self) -> list[Finding]:
        evidence, found = self.evidence, []
        pattern = r"Deploy (cfg-\d+).* (\d\d:\d\d): \S+ ([\d.]+), max_pool_size (\d+) -> (\d+)"
        deploy = _search(pattern, evidence.alerts)
        if deploy and deploy[2] < self.began and int(deploy[5]) < int(deploy[4]):
            found.append(
                Finding("config_deployment_trigger", self.hit_ids, f"#alerts: {deploy[0]}.")
            )
        advisory = _search(r"Affected: \S+ (\S+) to (\S+), .* below (\d+)", evidence.mails)
        if deploy and advisory:
            affected = _version(advisory[1]) <= _version(deploy[3]) <= _version(advisory[2])
            applies = affected and int(deploy[5]) < int(advisory[3])
            verdict = "vendor_bug_confirmed" if applies else "vendor_bug_ruled_out"
            proof = (
                f"Vendor advisory: '{advisory[0]}'. #alerts: we run {deploy[3]} with {deploy[5]}."
            )
            found.append(Finding(verdict, self.hit_ids, proof))
        for notice, flag in re.findall(r"(PCN-\d+).*`(--\S+)` is retired", evidence.notices):
            if flag in evidence.runbook:
                proof = f"runbook_database_failover.pdf passes {flag}, which {notice} retired."
                found.append(Finding("deprecated_runbook", self.hit_ids, proof))
        return found

    def _triage(self, ticket: Record) -> list[str]:
        doubted = [each.tickets for each in self.findings if each.type == "false_resolution"]
        if ticket["Ticket ID"] in doubted:
            judgement = ["yes", "false_resolution", "escalate"]
        elif ticket in self.hit:
            judgement = ["yes", "cascading_failure", "investigate"]
        else:
            judgement = ["no", "low_impact", "monitor"]
        copied = ("Ticket ID", "Service", "Severity", "Status", "Description")
        return [*(ticket[column] for column in copied), *judgement]

    def _postmortem(self) -> str:
        timeline = [
            f"{self.began} First failure: {self.first['message']} ({_LOG})",
            f"{self.recovered} Requests succeed again ({_LOG})",
            *(f"{line} (#incident-warroom)" for line in self.evidence.chat),
        ]
        sections = {
            "Root cause": [finding.prose for finding in self.findings],
            "Timeline": sorted(timeline),
            "Impact": [
                f"{ticket['Service']}: {len(self._failures_of(ticket))} failures in the extract"
                for ticket in self.hit
            ],
            "Suspected": [f"Nothing shows why service came back at {self.recovered}."],
        }
        return "# Postmortem\n" + "".join(
            f"\n## {title}\n\n" + "".join(f"- {line}\n" for line in lines)
            for title, lines in sections.items()
        )


def _time(row: Record) -> str:
    return row["timestamp"][11:16]


def _covers(event: Record, day: str) -> bool:
    return event["start"][:10] <= day < event["end"][:10]


def _version(text: str) -> list[int]:
    return [int(part) for part in text.split(".")]


def _search(pattern: str, texts: list[str]) -> re.Match[str] | None:
    return re.search(pattern, "\n".join(texts), re.MULTILINE)


def _csv(header: str, rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header.split(","), *rows])
    return text.getvalue()
