import os
import shutil
import tempfile

import pytest

from dayjob.sandbox import detect, unavailable_reason

# No test may reach a real provider, whatever the developer's shell holds.
for _name in [name for name in os.environ if name.endswith(("_API_KEY", "_BASE_URL"))]:
    del os.environ[_name]

# The tasks that tests run must not count as ones that the developer has named.
_STATE = tempfile.TemporaryDirectory(prefix="dayjob-state-")
os.environ["XDG_STATE_HOME"] = _STATE.name


@pytest.fixture
def bubblewrap():
    """For a test that needs the sandbox. In CI its absence is a failure."""
    if detect() != "bubblewrap":
        (pytest.fail if os.environ.get("CI") else pytest.skip)(unavailable_reason())


@pytest.fixture(scope="module")
def browser():
    """One for each module: Playwright keeps an event loop running, which async tests mind."""
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
