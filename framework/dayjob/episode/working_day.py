"""The hours of one stage, for a task in which the agent's actions take story time."""

from datetime import datetime, timedelta

from dayjob.task.definition import WorkingDay
from dayjob_services.core import World

_LAST_CALL = timedelta(minutes=30)


class Hours:
    """From now until the day's closing time next comes."""

    def __init__(self, day: WorkingDay, world: World) -> None:
        self._world, start = world, world.clock.now
        self.per_action = timedelta(seconds=day.seconds_per_action)
        ends = datetime.combine(start.date(), day.closing_time, start.tzinfo)
        self.ends = ends if ends > start else ends + timedelta(days=1)
        self.actions = (self.ends - start) // self.per_action
        self.reminded = False

    @property
    def are_over(self) -> bool:
        return self._world.clock.now >= self.ends

    @property
    def guide(self) -> str:
        return (
            f"Your working day ends at {self.ends:%H:%M}. From then on you can do nothing more "
            "today, even if you only waited until then. Each tool call, and each request that "
            f"your own code makes to a service, takes {self.per_action.total_seconds():g} seconds "
            "of office time."
        )

    def reminders(self) -> list[str]:
        """One notice near the end, since no tool's answer shows the time."""
        if self.reminded or self.ends - self._world.clock.now > _LAST_CALL:
            return []
        self.reminded = True
        return [f"It is {self._world.clock.now:%H:%M}. Your day ends at {self.ends:%H:%M}."]
