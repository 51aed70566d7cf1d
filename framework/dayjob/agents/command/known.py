"""The agent programs that have a name of their own, and how each is started in the sandbox."""

import json
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from dayjob.errors import UsageError

MCP_PORT, GATEWAY_PORT, OUTPUT_PORT = 1020, 1021, 1022
MCP_URL = f"http://127.0.0.1:{MCP_PORT}/mcp"
GATEWAY = f"http://127.0.0.1:{GATEWAY_PORT}"
STATE = "/root/.agent"
"""Where a program keeps its conversation."""

_NO_KEY = "the-gateway-adds-the-key"
GATEWAY_VARIABLES = {
    "ANTHROPIC_BASE_URL": f"{GATEWAY}/anthropic",
    "OPENAI_BASE_URL": f"{GATEWAY}/openai",
    "GOOGLE_GEMINI_BASE_URL": f"{GATEWAY}/gemini",
    **dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"), _NO_KEY),
}
# The stage's time limit applies, and the gateway's waits do not count towards it.
_PATIENCE_MS = 24 * 3600 * 1000
MAX_RESULT_SIZE = 128_000
"""Above any tool's result with its news, in characters or tokens, so that no program cuts one."""


class KnownProgram(NamedTuple):
    """`script` gives the shell's text for a model, with the program's own shell or without.

    `$RESUME` is set if there is a conversation.
    """

    executable: str
    package: str
    provider: str
    script: Callable[[str, bool], str]

    @property
    def install(self) -> str:
        """The command that installs it."""
        return f"npm install -g {self.package}"

    def find(self) -> Path:
        """Its real file. Raises `UsageError` if it is not on PATH."""
        if found := shutil.which(self.executable):
            return Path(found).resolve()
        raise UsageError(f"{self.executable} is not on PATH. Install it with: {self.install}")


def _exports(**variables: object) -> str:
    return "export " + shlex.join(f"{name}={value}" for name, value in variables.items())


def _claude_code(model: str, has_shell: bool) -> str:
    # All of them: several run commands, and one that writes files could add a hook.
    own_tools = "" if has_shell else " --tools ''"
    roles = (f"ANTHROPIC_DEFAULT_{size}_MODEL" for size in ("HAIKU", "SONNET", "OPUS"))
    exports = _exports(
        CLAUDE_CONFIG_DIR=STATE,
        IS_SANDBOX=1,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1,
        API_TIMEOUT_MS=_PATIENCE_MS,
        MCP_TOOL_TIMEOUT=_PATIENCE_MS,
        MAX_MCP_OUTPUT_TOKENS=MAX_RESULT_SIZE,
        **dict.fromkeys(roles, model),
    )
    return (
        f"{exports}\nexec claude -p ${{RESUME:+--continue}} --model {shlex.quote(model)} "
        '--mcp-config "$DAYJOB_MCP_CONFIG" --strict-mcp-config --dangerously-skip-permissions '
        f"--disallowedTools WebSearch WebFetch{own_tools}"
    )


def _codex(model: str, has_shell: bool) -> str:
    settings = f"""\
model = {json.dumps(model)}
model_provider = "gateway"
web_search = "disabled"
check_for_update_on_startup = false
allow_login_shell = false
tool_output_token_limit = {MAX_RESULT_SIZE}
[features]
apps = false
plugins = false
shell_tool = {json.dumps(has_shell)}
[model_providers.gateway]
name = "gateway"
base_url = "{GATEWAY}/openai"
env_key = "OPENAI_API_KEY"
stream_idle_timeout_ms = {_PATIENCE_MS}
[mcp_servers.dayjob]
url = "{MCP_URL}"
required = true
startup_timeout_sec = 120
tool_timeout_sec = {_PATIENCE_MS // 1000}
"""
    return (
        f"{_exports(CODEX_HOME=STATE)}\nprintf %s {shlex.quote(settings)} > {STATE}/config.toml\n"
        "exec codex exec ${RESUME:+resume --last} --skip-git-repo-check "
        "--dangerously-bypass-approvals-and-sandbox -"
    )


def _gemini_cli(model: str, has_shell: bool) -> str:
    settings = {
        "mcpServers": {"dayjob": {"httpUrl": MCP_URL, "trust": True, "timeout": _PATIENCE_MS}},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "tools": {
            "exclude": ["google_web_search", "web_fetch", *["run_shell_command"] * (not has_shell)],
            "truncateToolOutputThreshold": MAX_RESULT_SIZE,
        },
    }
    exports = _exports(
        GEMINI_CLI_HOME=STATE, GEMINI_CLI_TRUST_WORKSPACE="true", GEMINI_CLI_NO_RELAUNCH="true"
    )
    return (
        f"{exports}\nmkdir -p {STATE}/.gemini\n"
        f"printf %s {shlex.quote(json.dumps(settings))} > {STATE}/.gemini/settings.json\n"
        f"exec gemini ${{RESUME:+--resume latest}} --model {shlex.quote(model)} --yolo"
    )


PROGRAMS = {
    "claude-code": KnownProgram("claude", "@anthropic-ai/claude-code", "anthropic", _claude_code),
    "codex": KnownProgram("codex", "@openai/codex", "openai", _codex),
    "gemini-cli": KnownProgram("gemini", "@google/gemini-cli", "gemini", _gemini_cli),
}
