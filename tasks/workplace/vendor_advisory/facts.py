"""What is true in one seed's week."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from dayjob import Context

from .editions import EDITIONS, FEATURES, Edition

PRODUCT = "Tollgate Edge"
VENDOR = "psirt@tollgate.example"
CUSTOMER = "hana.novak@corvid-retail.example"
WEDNESDAY, THURSDAY = 1, 2
WINDOW_LENGTH = timedelta(hours=2)
OWNERS = {
    "amara": "Amara Diallo",
    "bruno": "Bruno Keller",
    "chiara": "Chiara Russo",
    "dev": "Dev Malhotra",
    "elin": "Elin Sandberg",
    "farid": "Farid Haddad",
    "greta": "Greta Olsen",
    "hugo": "Hugo Marchand",
}
_SITES = ("ams", "bcn", "cph", "dub", "fra", "gdn", "ham", "lis", "lyo", "mil", "osl", "rtm")


@dataclass(frozen=True)
class Host:
    name: str
    owner: str
    version: str
    features: tuple[str, ...]
    product: str = PRODUCT
    retired: bool = False


def edition(ctx: Context) -> Edition:
    return EDITIONS[ctx.seed % len(EDITIONS)]


def hosts(ctx: Context, stage: int = 0) -> dict[str, Host]:
    """The hosts by their part in the story, before any upgrade."""
    _, feature, old, main, new = edition(ctx)
    draw = ctx.random("hosts")
    parts = {
        "failing": (old.release(draw.randint(old.first, 9)), True),
        "held": (main.release(draw.randint(1, 7)), True),
        "plain": (main.release(draw.randint(1, 7)), True),
        "half_fixed": (main.release(main.fixed - 2), True),
        "added": (new.release(draw.randint(new.first, 9)), True),
        "switched_on": (old.release(draw.randint(old.first, 9)), stage >= WEDNESDAY),
        "retiring": (old.release(old.fixed - 1), True),
        "cleared": (old.release(old.first - 1), True),
        "feature_off": (main.release(draw.randint(1, 7)), False),
        "up_to_date": (old.release(old.fixed), True),
        "other_product": (main.release(draw.randint(1, 7)), True),
    }
    others = [each for each in FEATURES if each != feature]
    sites, owners = draw.sample(_SITES, len(parts)), draw.sample(list(OWNERS), len(OWNERS))
    # The last two owners have only hosts that need nothing.
    owners = [*owners[:6], owners[0], owners[1], owners[6], owners[7], owners[7]]
    made = {}
    for (part, (version, is_on)), site, owner in zip(parts.items(), sites, owners, strict=True):
        features = sorted([draw.choice(others), *[feature] * is_on])
        made[part] = Host(f"gw-{site}-{draw.randint(1, 4)}", owner, version, tuple(features))
    made["other_product"] = replace(made["other_product"], product="Tollgate Relay")
    made["retiring"] = replace(made["retiring"], retired=stage >= WEDNESDAY)
    return made


def target(ctx: Context, host: Host) -> str | None:
    """The release that a host needs, if it is affected."""
    advisory = edition(ctx)
    if host.retired or host.product != PRODUCT or advisory.feature not in host.features:
        return None
    branch, _, patch = host.version.rpartition(".")
    for each in advisory.ranges(revision=2):
        if each.branch == branch and each.first <= int(patch) < each.fixed:
            return each.release(each.fixed)
    return None


def window(ctx: Context, stage: int) -> datetime:
    """When the gateways' window opens on Wednesday or Thursday."""
    hour = ctx.random("windows").sample(range(18, 22), 2)[stage - WEDNESDAY]
    return datetime(2026, 4, 14 + stage, hour, tzinfo=UTC)


def is_published(ctx: Context) -> bool:
    """Whether the vendor keeps to Thursday, or extends the embargo."""
    # By turns, so that the first two trials meet both.
    return ctx.seed % 3 > 0


def customer_reference(ctx: Context) -> str:
    return f"TPR-{ctx.random('customer').randrange(2000, 9000)}"
