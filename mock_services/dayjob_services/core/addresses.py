"""Address lists, as people type them and as headers hold them.

`email.utils.getaddresses` is not used: what it makes of a malformed list differs between patch
releases of Python, and who got a message must not.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from dayjob_services.core.errors import InvalidError

_LOCAL = r'[^\s\x00-\x1f\x7f<>()\[\],;:"\\@]'
_ADDRESS = re.compile(rf"(?<!{_LOCAL}){_LOCAL}++@[\w-]++(?>(?:\.[\w-]++)*)")
_QUOTED = r'"(?>(?:[^"\\]++|\\.)*)"?'
_ENTRY = re.compile(rf"(?>(?:{_QUOTED}|<[^<>,;]*+>|\([^()]*+\)|[^,;])+)")
_NAMED = re.compile(rf'\s*((?>(?:{_QUOTED}|[^<"]++)*))<\s*+([^<>\s]*+)\s*+>\s*')
_CONTROL = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]+")
_SPECIAL = re.compile(r'[][\\()<>@,:;".]')
_MAX_ADDRESS_CHARACTERS = 254
_MAX_ENTRY_CHARACTERS = 512


class Contact(NamedTuple):
    name: str
    address: str

    def __str__(self) -> str:
        if not self.name or not self.address:
            return self.address or self.name
        name = self.name
        if _SPECIAL.search(name):
            name = '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'
        return f"{name} <{self.address}>"


def one_line(text: str) -> str:
    """Text that cannot start another header."""
    return _CONTROL.sub(" ", text).strip()


def reply_text(error: Exception) -> str:
    """An error as the text of an SMTP or IMAP reply."""
    return one_line(str(error))[:400].encode("ascii", "backslashreplace").decode()


def shown(contacts: Iterable[Iterable[str]]) -> str:
    """Pairs of name and address, as a header lists them."""
    return ", ".join(str(Contact(*contact)) for contact in contacts)


def is_address(text: str) -> bool:
    """Whether the text is exactly one bare address."""
    return len(text) <= _MAX_ADDRESS_CHARACTERS and _ADDRESS.fullmatch(text) is not None


def contacts_in(header: str) -> list[Contact]:
    """Whoever a list names, however malformed. An entry with no address keeps only a name."""
    contacts = []
    for entry in _entries(header):
        if (named := _NAMED.fullmatch(entry)) and is_address(named[2]):
            contacts.append(Contact(_unquoted(named[1]), named[2]))
        else:
            name = _unquoted(_ADDRESS.sub("", entry).strip(" <>()"))
            contacts += [Contact(name, found) for found in _ADDRESS.findall(entry) or [""]]
    return contacts


def addresses_in(text: str) -> list[str]:
    """Each address outside quotation marks, once and in lower case."""
    return list(dict.fromkeys(_ADDRESS.findall(re.sub(_QUOTED, "", text).lower())))


def check_typed(field: str, text: str) -> None:
    """Refuse a list unless each entry is `address` or `Name <address>`."""
    for entry in _entries(text):
        named = _NAMED.fullmatch(entry)
        # An unquoted address in the name is a missing comma: that person would get nothing.
        swallowed = named and _ADDRESS.search(re.sub(_QUOTED, "", named[1].replace(named[2], "")))
        fits = len(entry) <= _MAX_ENTRY_CHARACTERS and not _CONTROL.search(entry)
        if swallowed or not fits or not is_address(named[2] if named else entry):
            raise InvalidError(
                f"{entry[:80]!r} in {field} is not one mail address. Write name@example.com or "
                '"Last, First" <name@example.com>, with commas between addresses.'
            )


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in _ENTRY.findall(text) if entry.strip()]


def _unquoted(name: str) -> str:
    return one_line(re.sub(r'\\(.)|"', lambda match: match[1] or "", name))
