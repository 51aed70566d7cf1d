"""The files in input/, redone for a story other than seed 0's."""

import io
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from dayjob import Context
from dayjob.task.recorded_calls import Generated

from .story import Story

LOG = "server_logs_extract.csv"
RECORDING, MINUTES = "incident_bridge_call.mp4", "incident_bridge_call.txt"
# In pixels: where each chart's time axis begins, where all end, and the rows of its labels.
CHARTS = {"grafana_cpu.png": 60, "grafana_latency.png": 51, "cloudwatch_errors.png": 51}
_AXIS_END, _LABELS_TOP, _LABELS_BOTTOM = 875, 460, 477
_MINUTES = """Incident bridge, Sunday 15 March, 03:05. Minutes by Nora.

Dave says that CPU on the API nodes shot up at about 02:15, and took everything else down.
The gateway returned 502s from around 02:16. Payments, checkout and search followed.
He started the failover from the runbook at 02:45, and it finished at 03:00.
CPU came down, so he has resolved INC-4403. He has not seen a payment go through himself.
He plans to write this up as a CPU overload.
It was Mike's weekend, but the pager got no answer. Dave happened to be awake.
I asked for a timeline with evidence for every line, from the dashboards and not from memory.
"""


async def retell(ctx: Context, story: Story) -> None:
    """Speech cannot be made anew for each seed, so minutes take the place of the recording."""
    folder = ctx.task_dir / "assets/input"
    await ctx.fs.write_file(f"input/{LOG}", story.tell((folder / LOG).read_text(encoding="utf-8")))
    labels = tuple(story.time("02:00", later) for later in range(0, 121, 10))
    for name in CHARTS:
        chart = Generated.of(_relabelled(folder / name, labels), name, labels)
        await ctx.fs.write_file(f"input/{name}", chart)
    await ctx.fs.delete_file(f"input/{RECORDING}")
    await ctx.fs.write_file(f"input/{MINUTES}", story.tell(_MINUTES))


@lru_cache(maxsize=64)
def _relabelled(chart: Path, labels: tuple[str, ...]) -> bytes:
    with Image.open(chart) as original:
        image = original.convert("RGB")
    draw, font, start = ImageDraw.Draw(image), ImageFont.load_default(14), CHARTS[chart.name]
    draw.rectangle((0, _LABELS_TOP, image.width, _LABELS_BOTTOM), fill="white")
    step = (_AXIS_END - start) / (len(labels) - 1)
    for number, label in enumerate(labels):
        draw.text((start + number * step, _LABELS_TOP + 3), label, "black", font, anchor="mt")
    image.save(saved := io.BytesIO(), "PNG", compress_level=3)
    return saved.getvalue()
