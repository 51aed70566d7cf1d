"""Turn markdown into sentences that keep what their heading, list or table said of them.

A heading governs its list, table, subheadings, first paragraph and paragraphs with a bold label.
One that names its own cause, such as `Why not X?`, rules out only that cause.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.token import Token

from dayjob.grading.negation import DISMISSED, FALSE_LEAD, SENTENCE_END, spelled_out
from dayjob.grading.spelling import plain

from .rulings import CROSS, Ruling, lone_ruling_in, ruling_in, speaks_against, with_second_thoughts

# Code and HTML are left as text: a whole report may be indented or fenced.
_MARKDOWN = MarkdownIt("js-default").disable(["code", "fence", "backticks", "reference", "link"])
_CITATION = re.compile(r"\[evidence:[^\]\n]{0,200}\]", re.IGNORECASE)
_LEAD_IN = re.compile(r"[^:.]{1,60}:")
_CAUSES = (
    r"(?:alternatives?|hypotheses|causes|explanations|theories|suspects|candidates|possibilities"
    r"|things|others)"
)
_RULED_OUT = re.compile(
    rf"\b(?:rul\w+[ -]out|{DISMISSED}|rejected|{FALSE_LEAD}s?|no (?:evidence|signs?) (?:of|for)"
    r"|not (?:the |a )?(?:root )?(?:causes?|problem|issue|factor)"
    r"|not (?:contribut\w+|involved|responsible|related|to blame|at fault)\W*$"
    r"|(?:it|this) (?:is|was) not"
    r"|why not|did not cause|but (?:is|are|was|were) not\W*$|other things"
    r"|alternatives?|other (?:causes|hypotheses|explanations)"
    rf"|also (?:considered|checked|investigated)|misleading (?:signals?|clues?)"
    rf"|{_CAUSES} (?:i |we )?(?:considered|tested|checked|examined|investigated|evaluated))\b"
)
_LEFT_OPEN = re.compile(
    rf"\b(?:not|cannot|unable to|yet to)(?: yet| be| fully)* (?:rule out|exclude|{DISMISSED})"
    rf"|\b(?:possible|potential|remaining|open) (?:root )?{_CAUSES}\W*$"
)
_NAMES_ITS_CAUSE = re.compile(
    r"\b(?:why not|(?:it|this) (?:is|was) not|ruling out|herring:|ruled out:) (?!.*\bcause)\w"
    r"|\w(?::| -| \(| is| was) ?(?:an? )?(?:ruled out|rejected|red herring|not the cause)"
)
_THE_FINDING = re.compile(
    r"\W*(?:the |actual |real |true )*(?:(?:root )?cause|conclusion|summary|diagnosis|finding)\b"
)
_ADVICE = re.compile(
    r"\b(?:fix(?:es)?|remed\w+|recommend\w+|next steps?|mitigation|follow[ -]ups?|prevention)\b"
)
_WEIGHING = re.compile(rf"\b(?:{_CAUSES}|differential|check\w*|looked|considered|investigat\w+)\b")
_FOR_IT = re.compile(r"\b(?:evidence (?:for|of)|why|how|cause[sd]?|due to)\b")
_LONGEST_LABEL = 6
_AGAINST_COLUMN = re.compile(rf"why (?:it is )?not|{DISMISSED}|rejected|{FALSE_LEAD}")
_CAUSE_COLUMN = re.compile(rf"hypothesis|cause|candidate|suspect|theory|explanation|{_CAUSES}")
_ODDS_COLUMN = re.compile(r"likelihood|probability|plausibility")
_LOW = re.compile(r"\W*(?:(?:very )?low|none|negligible)\b")
_NUMBERING = re.compile(
    r"^[#\s]*(?:\d{1,2}[.)] |(?:hypothesis|candidate|theory|suspect|option|h) ?\w?(?:[:.]| -) )?"
)
_MARKED = re.compile(rf"\W*?(?:{CROSS}|\[(?:{DISMISSED}|rejected)\])\W*")
_LABEL_END = re.compile(rf": | - |[.?] |,? (?:because|since|as) | (?={CROSS})")


def sentences_of(text: str) -> list[str]:
    """Each distinct sentence, in lower case and with contractions spelled out."""
    return [each for each in dict.fromkeys(map(str.strip, _sentences(text))) if each]


@dataclass
class _Block:
    """A heading, paragraph, list item or table row, with the blocks that stand under it."""

    text: str
    depth: int
    is_labelled: bool = False
    ruling: Ruling | None = None
    children: list["_Block"] = field(default_factory=list)


# Depths 1 to 6 are `#` headings. An item is deeper by its indent.
_PLAIN_HEADING, _PARAGRAPH, _ITEM, _DEEPEST = 7, 8, 9, 30


def _sentences(text: str) -> Iterator[str]:
    path, struck = [_Block("", 0)], list[str]()
    for block in _blocks(_CITATION.sub("", text), struck):
        # A paragraph has nothing under it, and ends the list of a heading without `#`.
        while path[-1].depth >= block.depth or path[-1].depth == _PARAGRAPH:
            path.pop()
        if path[-1].depth == _PLAIN_HEADING and path[-1].children and block.depth == _PARAGRAPH:
            path.pop()
        path[-1].children.append(block)
        path.append(block)
    yield from _under(path[0], None, False)
    yield from (Ruling.REJECTED.value + _tidy(each) for each in struck)


def _blocks(text: str, struck: list[str]) -> Iterator[_Block]:
    """Each line is a block, since reports leave out the empty lines between paragraphs."""
    source = text.replace("•", "-").splitlines()
    tokens = _MARKDOWN.parse("\n".join(source))
    columns, cells = list[str](), list[str]()
    for at, token in enumerate(tokens):
        if token.type == "tr_close":
            is_header = tokens[at - 1].type == "th_close"
            columns = cells if is_header else columns
            header = _Block(" | ".join(cells), _ITEM, ruling=Ruling.UPHELD)
            yield header if is_header else _row(cells, columns)
            cells = []
        elif token.type == "inline":
            parent, lines = tokens[at - 1], _lines(token, struck)
            if parent.tag in ("th", "td"):
                cells.append(lines[0].text)
                continue
            if parent.markup.startswith("#"):
                lines[0].depth = len(parent.markup)
            elif parent.type == "heading_open" and "." not in lines[-1].text:
                lines[-1].depth = _PLAIN_HEADING
            if at > 1 and (item := tokens[at - 2]).type == "list_item_open" and item.map:
                # Writers nest by any indent, also one that is too small for Markdown.
                line = source[item.map[0]]
                depth = min(_ITEM + len(line) - len(line.lstrip("> \t")), _DEEPEST)
                lines[0] = _Block(lines[0].text, depth, is_labelled=True)
            yield from lines


def _lines(inline: Token, struck: list[str]) -> list[_Block]:
    """A block for each line. What is struck through goes to `struck` instead."""
    lines: list[list[Token]] = [[]]
    is_struck = False
    for token in inline.children or ():
        if token.tag == "br":
            lines.append([])
        elif token.tag == "s":
            is_struck = token.nesting > 0
            struck += [""] if is_struck else []
        elif is_struck:
            struck[-1] += token.content
        elif token.content or token.tag == "strong":
            lines[-1].append(token)
    return [_line(each) for each in lines]


def _line(tokens: list[Token]) -> _Block:
    text = _tidy("".join(each.content for each in tokens))
    if text.startswith("|"):
        return _row([cell.strip() for cell in text.strip("|").split("|")], [])
    shape = ["bold" if each.tag else "text" for each in tokens if each.content != ":"]
    if _LEAD_IN.fullmatch(text) or (shape == ["bold", "text", "bold"] and len(text) <= 80):
        return _Block(text, _PLAIN_HEADING)
    return _Block(text, _PARAGRAPH, is_labelled=shape[:1] == ["bold"])


def _tidy(words: str) -> str:
    return spelled_out(plain(words.replace("—", " - ").replace("*", "").replace("`", "")))


def _row(cells: list[str], columns: list[str]) -> _Block:
    named = list(zip([*columns, *[""] * len(cells)], cells, strict=False))
    causes = (at for at, (column, _) in enumerate(named) if _CAUSE_COLUMN.search(column))
    at = next(causes, 0)
    at = 0 if ruling_in(cells[at]) or len(cells[at]) < len("oom") else at
    at = 1 if len(cells) > 1 and cells[at].isdigit() else at
    column, cause = named.pop(at)
    rulings = {_ruling_of_cell(*each) for each in named}
    rulings |= {Ruling.REJECTED} if _AGAINST_COLUMN.search(column) else set()
    order = (Ruling.UPHELD, Ruling.REJECTED, Ruling.OPEN)
    ruling = next((each for each in order if each in rulings), None)
    # "OOM: no" would deny what a "No" under "Ruled out?" upholds.
    joint = ". " if ruling is Ruling.UPHELD else ": "
    return _Block(joint.join([cause, *(cell for _, cell in named)]), _ITEM, ruling=ruling)


def _ruling_of_cell(column: str, cell: str) -> Ruling | None:
    if _AGAINST_COLUMN.search(column):
        is_denied = re.match(rf"no\W*$|no[,.]|not yet|n/a|{CROSS}\W*$|-?$", cell)
        return Ruling.UPHELD if is_denied else ruling_in(cell) or Ruling.REJECTED
    return Ruling.REJECTED if _ODDS_COLUMN.search(column) and _LOW.match(cell) else ruling_in(cell)


def _under(parent: _Block, ruling: Ruling | None, is_advice: bool) -> Iterator[str]:
    """A heading governs its items, subheadings and labelled paragraphs, and its first paragraph."""
    for place, block in enumerate(parent.children):
        is_heading = block.depth <= _PLAIN_HEADING
        is_governed = block.depth != _PARAGRAPH or place == 0 or block.is_labelled
        is_new_topic = (is_heading or block.is_labelled) and block.depth < _ITEM
        if is_new_topic and (_THE_FINDING.match(block.text) or _ADVICE.search(block.text[:30])):
            ruling = None
        own = block.ruling or _own_ruling(block) or (ruling if is_governed else None)
        own = own or (Ruling.DOUBTED if _is_argued_against(block, parent, place) else None)
        is_fix = is_advice and not is_heading and (block.depth >= _ITEM or place == 0)
        yield from _said(block.text, own, "fix: " if is_fix else "")
        if is_heading:
            # "We checked these:" leads in to the list of the heading above it.
            handed_on = ruling if block.text.endswith(":") and place == 0 else None
            below = _ruling_of_heading(block.text) or handed_on
            yield from _under(block, below, bool(_ADVICE.search(block.text)))
        else:
            is_title = len(block.text.split()) <= 4 or block.text.endswith(":")
            below = _ruling_of_heading(block.text) if is_title else None
            yield from _under(block, below or ruling, is_fix)


def _is_argued_against(block: _Block, parent: _Block, place: int) -> bool:
    """A title and the items of the finding are claims. A later label may be only a topic."""
    label, reason = _labelled(block.text)
    if len(label.split()) > _LONGEST_LABEL or _FOR_IT.search(label):
        return False
    if block.depth <= _PLAIN_HEADING:
        is_topic = place > 0 and not (parent.depth > 1 and _THE_FINDING.match(parent.text))
        reason = " ".join([reason, *(each.text for each in block.children)])
    else:
        is_topic = block.is_labelled and bool(_WEIGHING.search(parent.text))
    return is_topic and speaks_against(reason)


def _ruling_of_heading(heading: str) -> Ruling | None:
    """What it says of the causes that are listed under it."""
    if _LEFT_OPEN.search(heading):
        return Ruling.OPEN
    is_about_one = _NAMES_ITS_CAUSE.search(heading) and not re.search(_CAUSES, heading)
    return Ruling.REJECTED if _RULED_OUT.search(heading) and not is_about_one else None


def _own_ruling(block: _Block) -> Ruling | None:
    """What the rest of its line, or the lines under it, say of the cause that a block names."""
    if _MARKED.match(block.text):
        return Ruling.REJECTED
    label, reason = _labelled(block.text)
    if _THE_FINDING.match(label):
        return Ruling.UPHELD
    found = []
    if block.is_labelled or block.depth <= _PLAIN_HEADING:
        found += [ruling_in(reason), lone_ruling_in(SENTENCE_END.split(reason)[-1])]
    for place, child in enumerate(block.children):
        if child.depth >= _PARAGRAPH and not child.children:
            is_answer = place == 0 and label.endswith("?")
            found.append((ruling_in if is_answer else lone_ruling_in)(child.text))
            if not child.is_labelled:
                found.append(lone_ruling_in(SENTENCE_END.split(child.text)[-1]))
    return next(filter(None, found), None)


def _labelled(line: str) -> tuple[str, str]:
    """The cause that a line begins with, and what it goes on to say."""
    line = _NUMBERING.sub("", line)
    marked = _MARKED.match(line)
    label, *reason = _LABEL_END.split(line[marked.end() :] if marked else line, maxsplit=1)
    return label, "".join(reason)


def _said(line: str, ruling: Ruling | None, prefix: str) -> Iterator[str]:
    if ruling in (Ruling.REJECTED, Ruling.OPEN):
        label, line = _labelled(line)
        yield ruling.value + label
    elif ruling is Ruling.DOUBTED:
        line = ruling.value + line
    carried = ""
    for sentence in with_second_thoughts(SENTENCE_END.split(line)):
        yield prefix + carried + sentence
        label, colon, _ = (carried + sentence).partition(": ")
        goes_on = colon and sentence.endswith(";") and label.endswith("ruled out")
        carried = Ruling.REJECTED.value if goes_on else ""
