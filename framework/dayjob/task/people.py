"""A short way to declare a task's people."""

from email.utils import parseaddr


def people(domain: str, /, **names: str) -> dict[str, dict[str, dict[str, str]]]:
    """The value of `env_config["email"]`. The first person is the agent.

    `sam="Sam Reed"` has the address `sam@domain`, and `sam="Sam Reed <s@acme.example>"` its own.
    """
    users = {}
    for key, given in names.items():
        name, address = parseaddr(given) if "@" in given else (given, f"{key}@{domain}")
        users[key] = {"email": address, "name": name} if name else {"email": address}
    return {"users": users}
