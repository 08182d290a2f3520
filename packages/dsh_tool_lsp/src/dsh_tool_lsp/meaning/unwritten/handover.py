"""The members that a library may use of an object that it is given, though the object's class names no base of it.

The evidence is a call that takes the object, and a library that writes the member's name near the called function. A
library's file may be too large to parse, so it is read by its indentation.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from dsh_lsp import Location
from dsh_lsp.kit.threads import each_in_thread, in_thread, joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.account.evidence import receiver_of
from dsh_tool_lsp.meaning.kinship.classes import Classes

_SAMPLES, _MAX_CALLS, _NEAR_CHARACTERS = 3, 400, 1000
_ASSIGNED_TO = re.compile(r"([\w$]+)\s*(?::|(?::[^=\n]*)?=\s*(?:new\s)?)\s*(?:\w+\.)*\Z")
_CALLEE = re.compile(r"([\w$]+)(?:<[^()]*>)?\Z")
_END_OF_AN_ARGUMENT = re.compile(r"\s*[,)\]}]")
_BLOCK = re.compile(r"([ \t]*).*(?:\n(?:\1(?:[ \t]|\)).*|\r?$))*", re.MULTILINE)
_HEAD = re.compile(r"^[ \t]*(?:[a-z]+ )*(_*[A-Z]\w*)", re.MULTILINE)
_TYPE_NAME = re.compile(r"\b_*[A-Z]\w*")
_UNINDENTED = re.compile(r"^\w", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^[ \t]*[*/#].*", re.MULTILINE)
_CALLED = re.compile(r"\.(\w+)\(")
_MEMBER = re.compile(r"\.(\w+)|(\w+)\??[(:<]")


class Whereabouts(NamedTuple):
    """Where code may hold an object that has the members of a class."""

    names: Collection[str]
    """Those of the class and its heirs."""
    kin: Sequence[Declaration]
    """The project's classes in whose bodies `self` may be such an object."""
    writers: Sequence[Document]
    """The files that may write one of the names."""


async def whereabouts_of(job: Job, classes: Classes, owner: Declaration) -> Whereabouts:
    family = [owner, *await classes.heirs([owner])]
    names = {each.name for each in family} - {""}
    kin = [each for each in (*family, *await classes.lineage([owner])) if job.files.is_own(each.path)]
    return Whereabouts(names, kin, (await job.index.writers(names, job.files.language_of(owner))).items)


class Handovers:
    def __init__(self, job: Job, classes: Classes, budget: Budget) -> None:
        self._job, self._classes, self._budget = job, classes, budget
        self._takers: dict[Declaration, dict[str, str]] = {}
        self._heads: dict[Document, dict[str, list[int]]] = {}

    async def taker_of(self, member: Declaration) -> str | None:
        """The name of a library's function that is given the member's object, and knows a member of that name."""
        owner = member.owner
        if not (owner and owner.name and self._job.files.language_of(member).blind_spots.untyped_receivers):
            return None
        if owner not in self._takers:
            self._takers[owner] = await self._by_member_name(await self._calls_that_take(owner))
        return self._takers[owner].get(member.name)

    async def _calls_that_take(self, owner: Declaration) -> list[Occurrence]:
        job, language = self._job, self._job.files.language_of(owner)
        names, kin, writers = await whereabouts_of(job, self._classes, owner)

        def in_file(document: Document) -> Iterator[Occurrence]:
            places = [place for name in names for place in document.occurrences(name)]
            places += variables_of(names, document)
            if own := [each for each in kin if each.path == document.path]:
                receivers = (place for name in language.names.own_receivers for place in document.occurrences(name))
                places += (at for at in receivers if any(each.holds(at.path, at.start) for each in own))
            return filter(None, map(_callee_of_argument, places))

        documents = dict.fromkeys([*(job.files.document(each.path) for each in kin), *writers])
        callees = await joined_in_thread(in_file, documents)
        roles = await job.index.roles(await in_thread(lambda _: _samples(callees)), self._budget)
        return [place for place, role in roles.items() if role.called or role.constructed]

    async def _by_member_name(self, calls: Sequence[Occurrence]) -> dict[str, str]:
        answers = await self._job.servers.definitions(calls, self._budget)
        self._classes.unanswered |= answers.gaps(calls)
        foreign = {at: each.name for each in calls for at in answers.at(each) if self._job.files.are_foreign([at])}
        known = await each_in_thread(self._members_known_to, foreign)
        return {name: foreign[at] for at, names in known.items() for name in names}

    def _members_known_to(self, function: Location) -> set[str]:
        """Those that it writes, those of the types that it names, and those that its class calls. It blocks."""
        path = self._job.files.path_of(function)
        if path is None:
            return set()
        document = self._job.files.document(path)
        start, end = document.grid.span(function.range.start.line)
        own = _block_at(document, start)
        types = self._types_named_in(document, own)
        bases = self._types_named_in(document, " ".join(each.partition("\n")[0] for each in types))
        known = {"".join(match) for block in (own, *types, *bases) for match in _MEMBER.findall(block)}
        top = max((each.start() for each in _UNINDENTED.finditer(document.text, 0, end)), default=0)
        return known.union(_CALLED.findall(_COMMENT_LINE.sub("", _block_at(document, top))))

    def _types_named_in(self, document: Document, text: str) -> list[str]:
        if document not in self._heads:
            heads = self._heads[document] = {}
            for match in _HEAD.finditer(document.text):
                heads.setdefault(match[1], []).append(match.start())
        starts = (start for name in set(_TYPE_NAME.findall(text)) for start in self._heads[document].get(name, ()))
        return [_block_at(document, start) for start in starts]


async def why_handed_over(job: Job, members: Sequence[Declaration]) -> str | None:
    """It completes a sentence that begins with their name. They are of one language."""
    own = [each for each in members if each.owner and job.files.is_own(each.path)]
    if not own:
        return None
    budget = job.budget.little()
    handovers = Handovers(job, Classes(job, job.files.language_of(own[0]), budget), budget)
    for member in own:
        if taker := await handovers.taker_of(member):
            return f"may be used by {taker[:100]} of a library, which is given its object and knows that name"
    return None


def variables_of(classes: Collection[str], document: Document) -> list[Occurrence]:
    """The places of the variables that a file assigns an object of some classes, or gives the type of one."""
    named = (place for name in classes for place in document.occurrences(name))
    variables = {match[1] for each in named if (match := _ASSIGNED_TO.search(each.before(100)))}
    return [place for name in sorted(variables) for place in document.occurrences(name)]


def _samples(callees: Sequence[Occurrence]) -> list[Occurrence]:
    """A few of those that are written alike. One might be a declaration."""
    alike: dict[tuple[str, str], list[Occurrence]] = {}
    for each in dict.fromkeys(callees):
        alike.setdefault((receiver_of(each), each.name), []).append(each)
    return [each for some in alike.values() for each in some[:_SAMPLES]][:_MAX_CALLS]


def _block_at(document: Document, line_start: int) -> str:
    """A line, with those that are indented below it."""
    match = _BLOCK.match(document.text, line_start)
    return match[0] if match else ""


def _callee_of_argument(place: Occurrence) -> Occurrence | None:
    """For a name, or a call of one, that is a whole argument or lies in a literal that is."""
    after = place.after(_NEAR_CHARACTERS)
    closing = _unmatched(after[1:], "(") if after.startswith("(") else None
    if not _END_OF_AN_ARGUMENT.match(after, 0 if closing is None else closing + 2):
        return None
    distance = _unmatched(place.before(_NEAR_CHARACTERS)[::-1], ")")
    if distance is None:
        return None
    bracket = place.start - distance - 1
    callee = _CALLEE.search(place.document.text, max(bracket - 100, 0), bracket)
    return Occurrence(place.document, *callee.span(1)) if callee else None


def _unmatched(text: str, opening: str) -> int | None:
    """The index of the first round bracket that closes one which the text has not opened."""
    depth = 0
    for match in re.finditer(r"[()]", text):
        depth += 1 if match[0] == opening else -1
        if depth < 0:
            return match.start()
    return None
