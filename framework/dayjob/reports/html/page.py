"""The frame and style that every HTML page shares."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dayjob.reports import figures
from dayjob.reports.escaping import visible

_HOME = "dayjob.reports.html"
_MAX_CHARACTERS = 30_000


def render_page(
    package: str, template: str, *, script: str = "", live: bool = False, **values: Any
) -> str:
    """Fill a template from `package`'s `templates` folder. It should extend `page.html`.

    Every value is escaped. Besides, the browser is told to run only `script` and local files, and
    to fetch nothing from a network. A `live` page may ask its own server, and load no script.
    """
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    scripts = f"'sha256-{digest}'" if script else "'none'"
    if script:
        scripts += "; connect-src 'self'" if live else " 'self' file:"
    policy = (
        f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src {scripts}; "
        "base-uri 'none'; form-action 'none'"
    )
    page = templates(package).get_template(template)
    return page.render(
        values, policy=policy, script=Markup(script), style=Markup(asset("page.css"))
    )


def asset(name: str, package: str = _HOME) -> str:
    return (files(package) / "templates" / name).read_text(encoding="utf-8")


@cache
def templates(package: str = _HOME) -> Environment:
    """The templates of `package`, with the report's own behind them."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(_HOME)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    for name in (
        "amount",
        "at_most",
        "clean_score",
        "counted",
        "dollars",
        "interval",
        "out_of",
        "percent",
        "violation_rate",
        "weight",
    ):
        environment.filters[name] = getattr(figures, name)
    environment.filters["cut"] = cut
    return environment


def cut(text: str) -> str:
    more = len(text) - _MAX_CHARACTERS
    return text if more <= 0 else f"{text[:_MAX_CHARACTERS]}\n… {more:,} more characters"
