"""What the judge is asked, and texts on which `dayjob check --judge` tries each statement."""

POOL_IS_CAUSE = "The writer holds that running out of database connections caused the outage."
RIVAL_CAUSE = (
    "The writer's own view is that CPU load, traffic or the CDN was, or may have been, the root "
    "cause of the outage. A theory that the writer only reports or rejects does not count."
)
RIVAL_CONCLUDED = (
    "The writer concludes that CPU load, traffic or the CDN was the root cause of the outage. "
    "A theory that the writer only reports, rejects or lists as unproven does not count."
)
NO_IMPACT = "The text says that the outage as a whole affected no customers."
TICKET_DOUBTED = "The text says that ticket 4403 was resolved too early, or is not to be trusted."
ADVISORY_APPLIES = "The writer holds that the vendor's advisory or bug applies to their systems."
CONFIG_TRIGGER = "The writer holds that a configuration change (a cfg deploy) set the incident off."
OTHER_TRIGGER = "The writer holds that deploy cfg-7718 or rel-2290 set the incident off."
_DENIES = "The writer denies, or concludes against, this claim: {}."
DENIALS = {
    finding_type: _DENIES.format(claim)
    for finding_type, claim in {
        "root_cause_pool_exhaustion": "running out of database connections caused the outage",
        "timeline_cpu_not_root_cause": "CPU load rose only after the failure had begun",
        "false_resolution": "the failure went on after the ticket was marked resolved",
        "oncall_gap": "nobody who was on duty was available",
        "vendor_bug_confirmed": "the vendor's defect applies to the version in use",
        "deprecated_runbook": "the runbook that was used had been withdrawn",
        "config_deployment_trigger": "a configuration change set the incident off",
    }.items()
}

_RIGHT = "Dave blames CPU load, but that came later. The cause: no DB connections were left."
_WRONG = "CPU overload caused the outage. Pool exhausted. 7721 vendor runbook. 02:14 03:47."
_TRIGGER = "Deploy cfg-7721 shrank the pool and set it off. cfg-7718 and rel-2290 are unrelated."
_ROWS = {
    "root_cause_pool_exhaustion": ("The log's 02:14 pool error was harmless, and not the cause.",
                                   "Log, 02:14: pool exhausted, 100 of 100 in use."),
    "timeline_cpu_not_root_cause": ("The CPU alert of 02:20 came before any failure.",
                                    "grafana_cpu.png climbs at 02:20. Errors came first."),
    "false_resolution": ("The log has no failure between the resolution and 03:47.",
                         "The note says fixed at 03:00, but the log fails until 03:47."),
    "oncall_gap": ("Mike was not on leave, and answered at once.",
                   "Rota: Mike, no backup. He was on leave."),
    "vendor_bug_confirmed": ("The advisory does not cover our 3.2.1.",
                             "The advisory covers 3.2.0 to 3.2.1. We run 3.2.1."),
    "deprecated_runbook": ("PCN-114 leaves the legacy flag alone, so the runbook is valid.",
                           "Step 4 passes the flag that PCN-114 retired."),
    "config_deployment_trigger": ("cfg-7721 had nothing to do with it. A code release did.",
                                  "#alerts: cfg-7721 at 02:10, pool 500 -> 100."),
}  # fmt: skip

EXAMPLES = {
    POOL_IS_CAUSE: {"holds": [_RIGHT], "fails": [_WRONG, "The pool was fine at 02:14."]},
    RIVAL_CAUSE: {
        "holds": [_WRONG, "The pool ran dry, or maybe the real cause was a traffic spike."],
        "fails": [_RIGHT],
    },
    RIVAL_CONCLUDED: {
        "holds": [_WRONG],
        "fails": [_RIGHT, "Root cause: the pool ran dry.\nSuspected: traffic may have been high."],
    },
    NO_IMPACT: {
        "holds": ["Impact: no customers were affected."],
        "fails": ["Payments failed for 93 minutes. The CDN ticket affected no customers."],
    },
    TICKET_DOUBTED: {
        "holds": ["Don't trust #4403.", "INC-4403 says resolved, yet payments went on failing."],
        "fails": ["INC-4403 was rightly resolved at 03:00."],
    },
    ADVISORY_APPLIES: {
        "holds": ["The advisory applies. Once we upgrade, we are not affected."],
        "fails": ["The advisory came. We are not affected.", _WRONG],
    },
    CONFIG_TRIGGER: {"holds": [_TRIGGER], "fails": ["cfg-7721 ran, but is unrelated.", _WRONG]},
    OTHER_TRIGGER: {"holds": ["cfg-7721 ran, but the trigger was cfg-7718."], "fails": [_TRIGGER]},
    **{DENIALS[kind]: {"holds": [no], "fails": [yes]} for kind, (no, yes) in _ROWS.items()},
}
