"""The agent and its colleagues, from the mailbox's owner and Slack's users."""

from dataclasses import dataclass

from .reader import Json

BOT_ID = "U_MOCK_BOT"
"""Checks know the agent's Slack messages by this author."""
_PROFILE = ("title", "display_name", "phone", "status_text")


@dataclass(frozen=True)
class Staff:
    """`users` and `profiles` are by user key, and `keys` has each Slack id's user key."""

    agent: str
    users: dict[str, Json]
    profiles: dict[str, Json]
    keys: dict[str, str]


def staff_of(mail: Json, slack: Json) -> Staff:
    """The agent is the Slack user who has the mailbox's address, if there is one."""
    users: dict[str, Json] = {}
    profiles, keys = {}, {}
    for id, user in slack.get("users", {}).items():
        key, profile = user["name"], user.get("profile") or {}
        keys[id] = key = f"{key}.{id}" if key in users else key
        users[key] = {
            "email": profile.get("email") or f"{id.lower()}@slack.invalid",
            "name": user.get("real_name") or profile.get("real_name"),
        }
        profiles[key] = {"id": id} | {name: profile[name] for name in _PROFILE if profile.get(name)}
    owner = mail.get("mailbox") or {"email": "assistant@office.example"}
    same = (key for key, user in users.items() if user["email"].lower() == owner["email"].lower())
    agent = next(same, "office.assistant")
    users[agent] = users.get(agent, {}) | owner
    profiles.setdefault(agent, {"id": BOT_ID})
    return Staff(agent, users, profiles, keys)
