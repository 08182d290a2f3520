"""The search for dead code, which goes on from call to call while the files stay as they are."""

import asyncio
from collections.abc import Collection, Mapping, Sequence

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.asking.budget import Budget, OutOfTime
from dsh_tool_lsp.asking.gaps import Cause, Found, Gap
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.code.index.index import EVERYTHING, Index
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.unused.candidates import Candidates, writers_by_name
from dsh_tool_lsp.jobs.unused.graph import Candidate, Doubt, alive_among
from dsh_tool_lsp.jobs.unused.sieve import Sieve
from dsh_tool_lsp.meaning.account.account import Account
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.account.paths import is_prose
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, Text
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.unwritten.needs import Need
from dsh_tool_lsp.meaning.unwritten.pieces import Pieces
from dsh_tool_lsp.meaning.unwritten.unwritten import Unwritten
from dsh_tool_lsp.meaning.uses import whole_account

_SIFTED_AT_ONCE = 2000
# In the order in which they are tried. The first are told by a file alone, and the last takes requests.
_AT_SIGHT = {
    Need.TEST: Doubt.TEST,
    Need.ENTRY_POINT: Doubt.ENTRY_POINT,
    Need.DECORATED: Doubt.DECORATED,
    **dict.fromkeys([Need.IMPLICIT, Need.USUAL_CALLBACK, Need.DEFINES_ITS_TYPE], Doubt.CALLBACK),
    Need.DATA: Doubt.DATA,
    Need.PASTED: Doubt.COMPUTED_NAME,
}
_BEFORE_AN_ACCOUNT = {
    **dict.fromkeys([Need.LIBRARY_INTERFACE, Need.OF_A_BASE, Need.UNDER_A_LIBRARY, Need.REGISTERED], Doubt.CALLBACK),
    Need.INHERITED_TEST: Doubt.TEST,
    Need.PICKED: Doubt.COMPUTED_NAME,
    Need.SETTING: Doubt.DATA,
}
_AT_LAST = {Need.HANDED_OVER: Doubt.CALLBACK}


class Survey:
    """Each step can be left at any point, and is then taken again."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.turn = asyncio.Lock()
        self.candidates = Candidates()
        self.unread = list(paths)
        self.is_finished = False
        self.warnings: dict[str, None] = {}
        self.gaps: set[Gap] = set()
        self.writers: Mapping[str, list[str]] = {}
        """The files that write each name."""
        self._pieces: Pieces | None = None
        self._sifted = 0

    async def go_on(self, inquiry: Inquiry, budget: Budget) -> None:
        inquiry = inquiry.aside(budget)
        try:
            await self._read(inquiry.files, inquiry.index, inquiry.budget)
            unwritten = Unwritten(inquiry, inquiry.budget, self._pieces)
            sieve = Sieve(inquiry, self.candidates, self.writers)
            while some := self.candidates.all[self._sifted : self._sifted + _SIFTED_AT_ONCE]:
                await self._sift(inquiry, some, sieve, unwritten)
                self._sifted += len(some)
                await self._settle_all(inquiry, unwritten, [each for each in some if not each.users - {each}])
            await self._settle_all(inquiry, unwritten, self.candidates.all)
            self.is_finished = True
        except OutOfTime:
            pass
        except LspError as error:
            if error.code is not ErrorCode.TIMEOUT:
                raise

    async def _read(self, files: Files, index: Index, budget: Budget) -> None:
        if self._pieces:
            return
        documents, gaps = await index.writing([""], EVERYTHING)
        unread = set(self.unread)
        own = [each for each in documents if each.path in unread]
        read, more = await index.parsed(own, budget)
        _check_time(budget, more)
        self.gaps |= gaps | more

        def work(check: Checkpoint) -> Pieces:
            self.candidates = Candidates()
            for document in read:
                self.candidates.add(document)
            names = {each.first.name for each in self.candidates.all}
            names.update(files.module_word(each.path) for each in read)
            self.writers = writers_by_name(names, documents, check)
            return Pieces((each for each in documents if each.has_syntax), check)

        self._pieces, self.unread = await in_thread(work), []

    async def _sift(self, inquiry: Inquiry, some: Sequence[Candidate], sieve: Sieve, unwritten: Unwritten) -> None:
        await _doubt(unwritten, some, _AT_SIGHT)
        for candidate in some:
            if not all(each.sound and inquiry.files.document(each.path).utf8 for each in candidate.declarations):
                candidate.doubt = candidate.doubt or Doubt.GAP
        await sieve.sift([each for each in some if each.doubt not in (Doubt.TEST, Doubt.CALLBACK)], inquiry.budget)
        await self._tie_overrides(inquiry, [each for each in some if not each.users - {each}])
        inquiry.budget.check()

    async def _tie_overrides(self, inquiry: Inquiry, some: Sequence[Candidate]) -> None:
        """An override is used by what it overrides, which spares most of them an account."""
        for candidate in some:
            own = candidate.first
            if own.owner and own.owner.bases and own.sort is Sort.FUNCTION and "unshared" not in own.marks:
                classes = inquiry.kinship(inquiry.files.language_of(own), inquiry.budget).classes
                above = (await classes.lineage([own.owner], sure=True))[1:]
                members = await classes.members_named(own.name, above)
                candidate.users.update(self.candidates.of(each) for each in members if inquiry.files.is_own(each.path))

    async def _settle_all(self, inquiry: Inquiry, unwritten: Unwritten, some: Sequence[Candidate]) -> None:
        """Those that nothing is known to use go first. Many of the others turn out to be alive by them."""
        while True:
            alive = await in_thread(lambda _: alive_among(self.candidates.all))
            waiting = [each for each in some if not (each in alive or each.is_settled or each.doubt)]
            waiting = [each for each in waiting if each.holder is None or each.holder in alive]
            if not waiting:
                return
            open_ones = set(waiting)
            for candidate in [each for each in waiting if open_ones.isdisjoint(each.users - {each})] or waiting[:20]:
                await self._settle(inquiry, unwritten, candidate)

    async def _settle(self, inquiry: Inquiry, unwritten: Unwritten, candidate: Candidate) -> None:
        inquiry.budget.check()
        own, inner = candidate.first, inquiry.aside(inquiry.budget)
        try:
            inner.remarks.gaps |= await _doubt(unwritten, [candidate], _BEFORE_AN_ACCOUNT)
            if not candidate.doubt and await self._is_written_elsewhere(inner.files, inner.index, candidate):
                account = await whole_account(inner, own, unnamed_module=self._module_if_unnamed(inner.files, own))
                await self._take_in(inner, candidate, account)
            if not candidate.doubt and None not in candidate.users:
                inner.remarks.gaps |= await _doubt(unwritten, [candidate], _AT_LAST)
        except LspError as error:
            if error.code is ErrorCode.TIMEOUT:
                raise
            inner.remarks.warn(cause_of(error))
        _check_time(inquiry.budget, inner.remarks.gaps | inquiry.remarks.gaps)
        self.warnings |= dict.fromkeys(inner.remarks.warnings)
        gaps = {each for each in inner.remarks.gaps if not (each.path and inquiry.selection.excludes(each.path))}
        is_whole = Found((), frozenset(gaps)).is_whole and not inner.remarks.warnings
        self.gaps |= gaps
        candidate.doubt, candidate.is_settled = candidate.doubt or (None if is_whole else Doubt.GAP), True

    def _module_if_unnamed(self, files: Files, own: Declaration) -> str:
        if own.is_member or not files.language_of(own).modules.needs_import:
            return ""
        return own.path if set(self.writers[files.module_word(own.path)]) <= {own.path} else ""

    async def _is_written_elsewhere(self, files: Files, index: Index, candidate: Candidate) -> bool:
        own = candidate.first
        places = (await index.places(own.name, files.language_of(own))).items
        return len(places) > len(candidate.declarations) or not own.name.isidentifier()

    async def _take_in(self, inquiry: Inquiry, candidate: Candidate, account: Account) -> None:
        verdicts = account.verdicts | account.by_other_names
        listed = [each for each, verdict in verdicts.items() if isinstance(verdict, Linked | Possible | Text)]
        roles = await inquiry.index.roles(listed, inquiry.budget)
        own = candidate.first
        for place in listed:
            role, verdict, user = roles[place], verdicts[place], self.candidates.around(place)
            if role.imported:
                candidate.importers.update([place.path] if isinstance(verdict, Linked) else [])
            elif role.in_exports:
                candidate.is_in_list_of_exports = True
            elif isinstance(verdict, Linked):
                if role.text in ("", "a string") or role.embedded:  # a link in a comment keeps nothing alive
                    candidate.users.add(user)
            elif isinstance(verdict, Possible) or _may_be_run(place, role, account.subject):
                candidate.possible_users.add(user)
        for other in await in_thread(lambda _: list(map(inquiry.files.name_at, account.unnamed))):
            if other is None:  # a call that is not written
                candidate.users.add(None)
            elif not (other.role.imported or inquiry.selection.excludes(other.path)):
                candidate.users.add(self.candidates.around(other))
        if own.owner and "structural" in own.owner.marks:  # `make.get = ...` may be what makes a value fit it
            others = await inquiry.index.roles(verdicts.keys() - listed, inquiry.budget)
            candidate.possible_users.update(self.candidates.around(at) for at, role in others.items() if role.assigned)
        if account.modules:
            candidate.possible_users.add(None)


async def _doubt(unwritten: Unwritten, some: Sequence[Candidate], doubts: Mapping[Need, Doubt]) -> frozenset[Gap]:
    """Give each candidate that may be needed unwritten its doubt, and return the gaps that matter."""
    by_symbol = {tuple(each.declarations): each for each in some if not each.doubt}
    found = await unwritten.why_needed(by_symbol, list(doubts))
    if Gap(Cause.NO_TIME) in found.gaps:  # a base may be unknown for that reason alone
        raise OutOfTime
    for symbol, need, ground in found.items:
        by_symbol[symbol].doubt, by_symbol[symbol].doubted_at = doubts[need], (ground.place.path, ground.place.position)
    # A file that was not read cannot undo a need that was found. A failed request can be its cause.
    return frozenset(each for each in found.gaps if not (found.items and each.path))


def _may_be_run(place: Occurrence, role: Role, subject: Subject) -> bool:
    """For what the judge calls text. A string may be code that a program writes, and so may a file of settings."""
    if subject.unnamed_module and place.path != subject.unnamed_module:
        return False
    if role.text == "a string":
        return not role.in_documentation and (place.before(1) == "." or place.after(1) == "(")
    return role.text != "a comment" and not is_prose(place.path)


def _check_time(budget: Budget, gaps: Collection[Gap]) -> None:
    if budget.is_spent or Gap(Cause.NO_TIME) in gaps:
        raise OutOfTime
