"""How each seed tells the incident. The task's texts and files are written as seed 0 tells it."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from dayjob import Context

_TIME_OF_THE_NIGHT = r"(?<![\d:])0[2-6]:\d\d"
# Far enough that no time of seed 0 is accepted, and never before 01:00.
_SHIFTS = (*range(-60, -9), *range(10, 171))
_ENGINEERS = ("Tomas Varga", "Imran Qureshi", "Lena Hartwig", "Owen Pritchard", "Yuki Morita")


@dataclass(frozen=True)
class Story:
    """The night is `shift` minutes later, and `swaps` replaces names, ids and versions."""

    shift: int = 0
    swaps: dict[str, str] = field(default_factory=dict)

    def tell(self, text: str) -> str:
        """A text of seed 0, as it reads in this story."""
        changing = "|".join([_TIME_OF_THE_NIGHT, *map(re.escape, self.swaps)])
        return re.sub(changing, lambda old: self.swaps.get(old[0]) or self.time(old[0]), text)

    def time(self, clock: str, later: int = 0) -> str:
        """A time of seed 0, or so many minutes after it, as HH:MM in this story."""
        moved = datetime.strptime(clock, "%H:%M") + timedelta(minutes=self.shift + later)
        return f"{moved:%H:%M}"


def story_of(ctx: Context) -> Story:
    if ctx.seed == 0:
        return Story()
    random = ctx.random("story")
    engineer, deploy = random.choice(_ENGINEERS), random.randrange(5100, 7700)
    series = f"{random.randint(4, 6)}.{random.randint(0, 9)}"
    swaps = {
        "Mike Chen": engineer,
        "Mike": engineer.split()[0],
        "cfg-7721": f"cfg-{deploy}",
        "cfg-7718": f"cfg-{deploy - random.randint(1, 9)}",
        "max_pool_size 500": f"max_pool_size {random.choice((300, 400, 600, 800))}",
        **{f"3.2.{patch}": f"{series}.{patch}" for patch in range(3)},
    }
    return Story(random.choice(_SHIFTS), swaps)
