"""Every built-in task passes `dayjob check`, with no warning."""

import pytest

from dayjob import check_tasks
from dayjob.task.library import builtin_folder, task_files

# The long jobs take too long to check whole here, and have tests of their own.
FAMILIES = sorted(
    {file.relative_to(builtin_folder()).parts[0] for file in task_files(builtin_folder())}
    - {"long_jobs"}
)
SEEDS = {"workplace": 2}
# The postmortem pays 2 of its 19 points for breaking no rule.
BEST_PROBE = {"incident_response": 4 / 19}


@pytest.mark.parametrize("family", FAMILIES)
def test_the_family_has_no_finding(family):
    reports = check_tasks(builtin_folder() / family, seeds=SEEDS.get(family, 1))
    assert [(each.task_id, f.code, f.message) for each in reports for f in each.findings] == []
    for report in reports:
        assert report.solution == 1, report.task_id
        assert max(report.probes.values()) <= BEST_PROBE.get(family, 0.15), report.task_id
        assert any(mutation.noticed_by for mutation in report.mutations), report.task_id
        assert max(report.memorised.values(), default=0) < 0.6, report.task_id
