"""Slack: from its seed into the service, and back in the shape that checks read."""

from datetime import UTC, datetime

from dayjob.task.context import Context

from .people import BOT_ID, Staff
from .reader import Json
from .story_time import StoryTime


class SlackSeed:
    """One for each episode, since it remembers which message came from which of the seed's."""

    def __init__(self, seed: Json, staff: Staff, time: StoryTime) -> None:
        self._seed, self._staff, self._time = seed, staff, time
        self._channels: dict[str, Json] = seed.get("channels", {})
        self._messages: dict[str, list[Json]] = seed.get("messages", {})
        self._ids = {key: profile["id"] for key, profile in staff.profiles.items()}
        self._origins: dict[str, tuple[str, Json]] = {}

    async def load(self, ctx: Context) -> None:
        """The agent is in every conversation, as the benchmark's own can use them all."""
        for id, channel in self._channels.items():
            if _is_direct(channel):
                place = ",".join(f"@{key}" for key in self._people_in(id))
            else:
                place = f"#{channel['name']}"
                about = ((channel.get(part) or {}).get("value") for part in ("topic", "purpose"))
                await ctx.slack.create_channel(
                    place,
                    self._people_in(id) if channel.get("members") else None,
                    " | ".join(dict.fromkeys(filter(None, about))),
                    channel.get("is_private", False),
                )
            await self._load_messages(ctx, id, place)

    async def _load_messages(self, ctx: Context, id: str, place: str) -> None:
        posted: dict[str, str] = {}
        for message in sorted(self._messages.get(id, ()), key=lambda each: float(each["ts"])):
            ts = posted[message["ts"]] = await ctx.slack.post(
                place,
                self._key(message["user"]),
                message["text"],
                posted.get(message.get("thread_ts", "")),
                datetime.fromtimestamp(float(message["ts"]), UTC),
            )
            self._origins[ts] = id, message
            for reaction in message.get("reactions") or ():
                for user in dict.fromkeys(reaction.get("users", ())):
                    await ctx.slack.react(place, self._key(user), ts, reaction["name"])

    async def state(self, ctx: Context) -> Json | None:
        """Seeded messages keep their ts, channel and order. None if there never were any."""
        channels = dict(self._channels)
        kept: dict[tuple[str, str], Json] = {}
        added: dict[str, list[Json]] = {}
        for conversation in await ctx.slack.get_conversations():
            for message in conversation["messages"]:
                if origin := self._origins.get(message["ts"]):
                    id, seeded = origin
                    kept[id, seeded["ts"]] = seeded | {"text": message["typed"]}
                else:
                    channel = self._channel_of(conversation)
                    channels[channel["id"]] = channel
                    added.setdefault(channel["id"], []).append(self._new(message, conversation))
        if not (self._seed or added):
            return None
        messages = {
            id: [kept[id, each["ts"]] for each in seeded if (id, each["ts"]) in kept]
            for id, seeded in self._messages.items()
        }
        messages |= {id: [*messages.get(id, ()), *new] for id, new in added.items()}
        return {"users": {}, **self._seed, "channels": channels, "messages": messages}

    def _new(self, message: Json, conversation: Json) -> Json:
        author = message["from"]
        parent = next((m for m in conversation["messages"] if m["ts"] == message["thread"]), None)
        return {
            "type": "message",
            "user": BOT_ID if author == self._staff.agent else self._ids.get(author, author),
            "text": message["typed"] or message["text"],
            "ts": self._ts(message),
            **({"thread_ts": self._ts(parent)} if parent else {}),
        }

    def _ts(self, message: Json) -> str:
        if origin := self._origins.get(message["ts"]):
            return str(origin[1]["ts"])
        return f"{int(self._time.for_checks(message['time']).timestamp())}.{message['ts'][-6:]}"

    def _channel_of(self, conversation: Json) -> Json:
        """The seed's channel for one of ours, or else a new one."""
        name, members = conversation["name"], conversation["members"]
        others = [key for key in members if key != self._staff.agent] or members
        ids = [self._ids.get(key, key) for key in others]
        direct = {id: each for id, each in self._channels.items() if _is_direct(each)}
        if name:
            named = (each for id, each in self._channels.items() if id not in direct)
            found = [each for each in named if each["name"].lower() == name]
        else:
            found = [each for each in direct.values() if [each.get("user")] == ids]
            found += [each for id, each in direct.items() if self._people_in(id) == sorted(members)]
        if found:
            return found[0]
        is_im, is_group = not name and len(ids) == 1, not name and len(ids) > 1
        return {
            "id": f"C_{name}" if name else f"{'D' if is_im else 'G'}000000{''.join(ids)}",
            "name": name or (others[0] if is_im else f"mpdm-{'--'.join(others)}-1"),
            "is_channel": bool(name),
            "is_im": is_im,
            "is_mpim": is_group,
            "is_private": conversation["private"],
            **({"user": ids[0]} if is_im else {"members": [BOT_ID, *ids]}),
        }

    def _people_in(self, id: str) -> list[str]:
        channel = self._channels[id]
        authors = (message["user"] for message in self._messages.get(id, ()))
        named = {channel.get("user"), *(channel.get("members") or ()), *authors}
        keys = self._staff.keys
        return sorted({self._staff.agent, *(keys[each] for each in keys if each in named)})

    def _key(self, id: str) -> str:
        return self._staff.keys.get(id, id)


def _is_direct(channel: Json) -> bool:
    return bool(channel.get("is_im") or channel.get("is_mpim"))
