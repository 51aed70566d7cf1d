"""Slack's Web API."""

from collections.abc import Callable
from functools import partial

from dayjob_services.core import (
    ForbiddenError,
    HttpApi,
    InvalidError,
    LostReplyError,
    NotFoundError,
    RateLimitedError,
    Request,
    Response,
    ServiceError,
    TooLargeError,
    UnavailableError,
    UnsupportedError,
)
from dayjob_services.slack.members import slack_id
from dayjob_services.slack.rest.arguments import MAX_PAGE, Arguments, continuation
from dayjob_services.slack.rest.attempts import attempted_post
from dayjob_services.slack.rest.objects import TEAM, TEAM_URL, Json, Objects
from dayjob_services.slack.rules import Page, SlackRules

_KINDS = {"public_channel", "private_channel", "im", "mpim"}
_NO_PAGES = {"count": 100, "total": 0, "page": 1, "pages": 0}
_NO_MATCHES = {"total": 0, "matches": [], "paging": _NO_PAGES}


def web_api(rules: SlackRules) -> HttpApi:
    handle = _Methods(rules).handle
    return HttpApi(rules.world, rules.service, handle, _refuse, partial(attempted_post, rules))


def _refuse(error: ServiceError) -> Response:
    """Slack answers a refusal with status 200, unless it is overloaded."""
    if isinstance(error, RateLimitedError):
        return Response.json({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": "1"})
    if isinstance(error, LostReplyError):
        return Response.json({"ok": False, "error": "request_timeout"}, 504)
    if isinstance(error, UnavailableError):
        return Response.json({"ok": False, "error": "service_unavailable"}, 503)
    bad_request = isinstance(error, InvalidError | TooLargeError)
    code = error.code or ("invalid_arguments" if bad_request else "internal_error")
    metadata = {"messages": [f"[ERROR] {error}"]}
    return Response.json({"ok": False, "error": code, "response_metadata": metadata})


class _Methods:
    def __init__(self, rules: SlackRules) -> None:
        self._rules, self._show = rules, Objects(rules)
        self._methods: dict[str, Callable[[Arguments], Json]] = {
            "api.test": lambda _: {},
            "auth.test": self._identify,
            "bots.info": self._bot,
            "chat.delete": self._delete,
            "chat.getPermalink": self._permalink,
            "chat.postMessage": self._post,
            "chat.update": self._update,
            "conversations.create": self._create,
            "conversations.history": self._history,
            "conversations.info": self._channel,
            "conversations.invite": self._invite,
            "conversations.join": self._join,
            "conversations.list": self._channels,
            "conversations.members": self._members,
            "conversations.open": self._open,
            "conversations.replies": self._replies,
            "conversations.setPurpose": partial(self._set_topic, field="purpose"),
            "conversations.setTopic": self._set_topic,
            # Nobody can upload or pin, so both lists are truly empty.
            "files.list": lambda _: {"files": [], "paging": _NO_PAGES},
            "pins.list": self._pins,
            "reactions.add": self._react,
            "reactions.get": self._reactions,
            "reactions.remove": partial(self._react, remove=True),
            "search.all": lambda given: self._search(given) | {"files": _NO_MATCHES},
            "search.messages": self._search,
            "team.info": lambda _: {"team": {"id": TEAM, "name": "Office", "domain": "office"}},
            "users.conversations": partial(self._channels, joined=True),
            "users.info": self._user,
            "users.list": self._users,
            "users.lookupByEmail": self._user_by_email,
            "users.profile.get": self._profile,
        }

    def handle(self, request: Request) -> Response:
        name = request.path.lstrip("/").removeprefix("api/")
        if name not in self._methods:
            raise UnsupportedError(
                f"{name[:80]} is not supported here. These are: {', '.join(self._methods)}.",
                code="unknown_method",
            )
        arguments = Arguments(request)
        token = request.headers.get("authorization") or arguments.text("token", "")
        if not token and name != "api.test":
            raise ForbiddenError("Send a token. Any token works.", code="not_authed")
        return Response.json({"ok": True, **self._methods[name](arguments)})

    def _identify(self, _: Arguments) -> Json:
        me = self._rules.get_user(self._rules.agent.key)
        team = {"url": TEAM_URL, "team": "Office", "team_id": TEAM}
        return {**team, "user": me.key, "user_id": me.id}

    def _users(self, given: Arguments) -> Json:
        members, more = given.page(self._rules.list_users())
        return {"members": list(map(self._show.user, members)), **more}

    def _user(self, given: Arguments) -> Json:
        return {"user": self._show.user(self._rules.get_user(given.text("user")))}

    def _profile(self, given: Arguments) -> Json:
        member = self._rules.get_user(given.text("user", self._rules.agent.key))
        return {"profile": self._show.user(member)["profile"]}

    def _bot(self, given: Arguments) -> Json:
        wanted = given.text("bot")
        for each in self._rules.list_users():
            if each.is_bot and slack_id("B", each.key) == wanted:
                bot = {"id": wanted, "name": each.name, "user_id": each.id, "deleted": False}
                return {"bot": bot}
        raise NotFoundError("No bot has this id. Use a message's bot_id.", code="bot_not_found")

    def _pins(self, given: Arguments) -> Json:
        self._rules.get_channel(given.text("channel"))
        return {"items": []}

    def _user_by_email(self, given: Arguments) -> Json:
        try:
            return {"user": self._show.user(self._rules.get_user(given.text("email")))}
        except NotFoundError as error:
            raise NotFoundError(str(error), code="users_not_found") from None

    def _channels(self, given: Arguments, joined: bool = False) -> Json:
        kinds = {kind.strip() for kind in (given.text("types", "") or "public_channel").split(",")}
        if kinds - _KINDS:
            raise InvalidError(f"types are {', '.join(sorted(_KINDS))}.", code="invalid_types")
        channels = [each for each in self._rules.list_channels() if each.kind in kinds]
        if joined:
            user = self._rules.members.get(given.text("user", self._rules.agent.key))
            channels = [each for each in channels if user.key in each.members]
        shown, more = given.page(channels)
        return {"channels": list(map(self._show.channel, shown)), **more}

    def _channel(self, given: Arguments) -> Json:
        return {"channel": self._show.channel(self._rules.get_channel(given.text("channel")))}

    def _members(self, given: Arguments) -> Json:
        keys, more = given.page(self._rules.get_channel(given.text("channel")).members)
        return {"members": list(map(self._show.user_id, keys)), **more}

    def _create(self, given: Arguments) -> Json:
        name, private = given.text("name"), given.flag("is_private")
        channel = self._rules.create_channel(name, [self._rules.agent.key], private=private)
        return {"channel": self._show.channel(channel)}

    def _open(self, given: Arguments) -> Json:
        if not given.text("users", ""):
            return self._channel(given)
        return {"channel": self._show.channel(self._rules.open_conversation(given.text("users")))}

    def _invite(self, given: Arguments) -> Json:
        channel = self._rules.invite(given.text("channel"), given.text("users").split(",", 1000))
        return {"channel": self._show.channel(channel)}

    def _join(self, given: Arguments) -> Json:
        channel = self._rules.invite(given.text("channel"), [self._rules.agent.key])
        return {"channel": self._show.channel(channel)}

    def _set_topic(self, given: Arguments, field: str = "topic") -> Json:
        channel = self._rules.set_topic(given.text("channel"), given.text(field), field)
        return {"channel": self._show.channel(channel)}

    def _history(self, given: Arguments) -> Json:
        (after, before), limit = given.span(), given.number("limit", 100, MAX_PAGE)
        page = self._rules.read_channel(
            given.text("channel"), limit, after, given.cursor() or before
        )
        rest = self._rules.messages.position(page.messages[0]) if page.total > limit else None
        messages = self._messages(page)[::-1]
        return {"messages": messages, "has_more": rest is not None, **continuation(rest)}

    def _replies(self, given: Arguments) -> Json:
        (after, before), limit = given.span(), given.number("limit", MAX_PAGE, MAX_PAGE)
        page = self._rules.read_thread(
            given.text("channel"), given.text("ts"), limit, given.cursor() or after, before
        )
        rest = self._rules.messages.position(page.messages[-1]) if page.total > limit else None
        messages = self._messages(page)
        return {"messages": messages, "has_more": rest is not None, **continuation(rest)}

    def _messages(self, page: Page) -> list[Json]:
        return [self._show.message(each, page.replies.get(each.id, ())) for each in page.messages]

    def _search(self, given: Arguments) -> Json:
        query, count = given.text("query", ""), given.number("count", 20, 100)
        number = given.number("page", 1, 10**6)
        skip = (number - 1) * count
        page = self._rules.search(query, count, skip, given.text("sort_dir", "") == "asc")
        pages = -(-page.total // count)
        messages = {
            "total": page.total,
            "matches": list(map(self._show.match, page.messages)),
            "paging": {"count": count, "total": page.total, "page": number, "pages": pages},
            "pagination": {
                "total_count": page.total,
                "page": number,
                "per_page": count,
                "page_count": pages,
                "first": skip + 1,
                "last": skip + len(page.messages),
            },
        }
        return {"query": query, "messages": messages}

    def _post(self, given: Arguments) -> Json:
        message = self._rules.post(
            given.text("channel"),
            given.body(),
            given.text("thread_ts", "") or None,
            broadcast=given.flag("reply_broadcast"),
        )
        shape = self._show.message(message)
        return {"channel": message.channel, "ts": shape["ts"], "message": shape}

    def _update(self, given: Arguments) -> Json:
        message = self._rules.edit(given.text("channel"), given.text("ts"), given.body())
        shape = self._show.message(message)
        return {
            "channel": message.channel,
            "ts": shape["ts"],
            "text": shape["text"],
            "message": shape,
        }

    def _delete(self, given: Arguments) -> Json:
        message = self._rules.delete(given.text("channel"), given.text("ts"))
        return {"channel": message.channel, "ts": self._rules.messages.ts(message)}

    def _permalink(self, given: Arguments) -> Json:
        message = self._rules.get_message(given.text("channel"), given.text("message_ts"))
        return {"channel": message.channel, "permalink": self._show.permalink(message)}

    def _react(self, given: Arguments, remove: bool = False) -> Json:
        self._rules.react(
            given.text("channel"), given.text("timestamp"), given.text("name"), remove
        )
        return {}

    def _reactions(self, given: Arguments) -> Json:
        message = self._rules.get_message(given.text("channel"), given.text("timestamp"))
        shape = self._show.message(message)
        return {"type": "message", "channel": message.channel, "message": shape}
