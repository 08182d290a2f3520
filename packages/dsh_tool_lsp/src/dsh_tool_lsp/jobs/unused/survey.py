"""The search for dead code, which goes on from call to call while the files stay as they are."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.asking.budget import Budget, OutOfTime
from dsh_tool_lsp.asking.gaps import Cause, Found, Gap
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.code.index.index import EVERYTHING, Index
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.unused.candidates import Candidates, is_well_read, spot_of, writers_by_name
from dsh_tool_lsp.jobs.unused.crowds import Crowds
from dsh_tool_lsp.jobs.unused.graph import KEEP_THEIR_CLASS, Candidate, Doubt, Spot, alive_among
from dsh_tool_lsp.jobs.unused.outstanding import outstanding_for
from dsh_tool_lsp.jobs.unused.sieve import Sieve
from dsh_tool_lsp.jobs.unused.texts import may_be_run
from dsh_tool_lsp.meaning.account.account import Account
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, Text
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.unwritten.needs import Need
from dsh_tool_lsp.meaning.unwritten.pieces import Pieces
from dsh_tool_lsp.meaning.unwritten.unwritten import Unwritten
from dsh_tool_lsp.meaning.uses import whole_account

_SIFTED_AT_ONCE = 2000
# In the order in which they are tried. The first are told by a file alone, and the last takes most requests.
_AT_SIGHT = {
    Need.TEST: Doubt.TEST,
    Need.IMPLICIT: Doubt.IMPLICIT,
    **dict.fromkeys([Need.DECLARED_ENTRY, Need.ENTRY_POINT], Doubt.ENTRY_POINT),
    Need.DECORATED: Doubt.DECORATED,
    **dict.fromkeys([Need.PROTOCOL, Need.DEFINES_ITS_TYPE], Doubt.CALLBACK),
    Need.DATA: Doubt.DATA,
    Need.PASTED: Doubt.COMPUTED_NAME,
}
_BEFORE_AN_ACCOUNT = {
    **dict.fromkeys([Need.LIBRARY_INTERFACE, Need.OF_A_BASE, Need.UNDER_A_LIBRARY, Need.REGISTERED], Doubt.CALLBACK),
    Need.INHERITED_TEST: Doubt.TEST,
    Need.PICKED: Doubt.COMPUTED_NAME,
}
_AT_LAST = {Need.LOADED: Doubt.LOADED, Need.HANDED_OVER: Doubt.HANDED_OVER}
_NOT_SIFTED = (Doubt.TEST, Doubt.IMPLICIT)


class Survey:
    """Each step can be left at any point, and is then taken again.

    All the project's declarations are candidates, whichever files are asked about. So the verdict on one is the same
    in any call. Those of other files are looked into only where one that is asked about hangs on them.
    """

    def __init__(self, paths: Collection[str], asked: Collection[str]) -> None:
        self.turn = asyncio.Lock()
        self.candidates = Candidates()
        self.asked: list[Candidate] = []
        self.wanted: dict[Candidate, None] = {}
        """Those that are asked about, and all that they have been found to hang on."""
        self.is_finished = False
        self.warnings: dict[str, None] = {}
        self.gaps: set[Gap] = set()
        self.writers: Mapping[str, list[str]] = {}
        """The files that write each name."""
        self._paths, self.asked_paths = set(paths), set(asked)
        self._pieces: Pieces | None = None
        self._crowds = Crowds(self.candidates)
        self._sifted = 0

    async def go_on(self, inquiry: Inquiry, budget: Budget) -> None:
        inquiry = inquiry.aside(budget)
        try:
            await self._read(inquiry.files, inquiry.index, inquiry.budget)
            unwritten = Unwritten(inquiry, inquiry.budget, self._pieces)
            sieve = Sieve(inquiry, self.candidates, self.writers)
            while await self._step(inquiry, sieve, unwritten):
                pass
            await sieve.sift(self._doubted_code(), inquiry.budget, is_thorough=True)
            while await self._step(inquiry, sieve, unwritten):
                pass
            self.is_finished = True
        except OutOfTime:
            pass
        except LspError as error:
            if error.code is not ErrorCode.TIMEOUT:
                raise

    async def _step(self, inquiry: Inquiry, sieve: Sieve, unwritten: Unwritten) -> bool:
        """The cheapest work that is left. Return whether there was any."""
        if some := list(islice(self.wanted, self._sifted, self._sifted + _SIFTED_AT_ONCE)):
            await self._sift(inquiry, some, sieve, unwritten)
            self._sifted += len(some)
        alive = await in_thread(lambda _: alive_among(self.wanted))
        sifted = set(islice(self.wanted, self._sifted))
        outstanding = await in_thread(
            lambda _: outstanding_for([each for each in self.asked if each in sifted], sifted, alive)
        )
        self.wanted |= dict.fromkeys(outstanding.further)
        is_growing = self._sifted < len(self.wanted)
        waiting = outstanding.without_users or ([] if is_growing else outstanding.next_to_settle)
        for candidate in waiting:
            await self._settle(inquiry, unwritten, candidate, alive)
        return is_growing or bool(waiting)

    def _doubted_code(self) -> list[Candidate]:
        """Fields are too many, and their names too common."""
        doubted = (each for each in self.asked if each.doubt and each.doubt not in _NOT_SIFTED)
        return [each for each in doubted if each.first.sort is not Sort.VARIABLE]

    async def _read(self, files: Files, index: Index, budget: Budget) -> None:
        if self._pieces:
            return
        documents, gaps = await index.writing([""], EVERYTHING)
        read, more = await index.parsed([each for each in documents if each.path in self._paths], budget)
        _check_time(budget, more)
        self.gaps |= gaps | {each for each in more if each.path in self.asked_paths}

        def work(check: Checkpoint) -> Pieces:
            candidates = Candidates()
            for document in read:
                check()
                candidates.add(document)
            candidates.tie_to_their_types()
            names = {*candidates.named, *(files.module_word(each.path) for each in read)}
            self.writers = writers_by_name(names, documents, check)
            self.candidates, self._crowds = candidates, Crowds(candidates)
            self.asked = [
                each for each in candidates.all if any(one.path in self.asked_paths for one in each.declarations)
            ]
            self.wanted = dict.fromkeys(self.asked)
            return Pieces((each for each in documents if each.has_syntax), check)

        self._pieces = await in_thread(work)

    async def _sift(self, inquiry: Inquiry, some: Sequence[Candidate], sieve: Sieve, unwritten: Unwritten) -> None:
        await _doubt(unwritten, some, _AT_SIGHT)
        for candidate in await in_thread(lambda _: [each for each in some if not is_well_read(inquiry.files, each)]):
            candidate.doubt = candidate.doubt or Doubt.GAP
        await sieve.sift([each for each in some if each.doubt not in _NOT_SIFTED], inquiry.budget)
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

    async def _settle(
        self, inquiry: Inquiry, unwritten: Unwritten, candidate: Candidate, alive: set[Candidate]
    ) -> None:
        """First its users are found. Only if none of those proves to be alive is the dearest doubt looked for."""
        inquiry.budget.check()
        inner, is_last = inquiry.aside(inquiry.budget), candidate.has_all_users
        try:
            if is_last:
                inner.remarks.gaps |= await _doubt(unwritten, [candidate], _AT_LAST)
            else:
                await self._find_users(inner, unwritten, candidate, alive)
        except LspError as error:
            if error.code is ErrorCode.TIMEOUT:
                raise
            inner.remarks.warn(cause_of(error))
        _check_time(inquiry.budget, inner.remarks.gaps | inquiry.remarks.gaps)
        self.warnings |= dict.fromkeys(inner.remarks.warnings)
        gaps = {each for each in inner.remarks.gaps if not (each.path and inquiry.selection.excludes(each.path))}
        is_whole = Found((), frozenset(gaps)).is_whole and not inner.remarks.warnings
        self.gaps |= gaps
        candidate.doubt = candidate.doubt or (None if is_whole else Doubt.GAP)
        candidate.has_all_users, candidate.is_settled = True, is_last

    async def _find_users(
        self, inquiry: Inquiry, unwritten: Unwritten, candidate: Candidate, alive: set[Candidate]
    ) -> None:
        members = [each for each in self.candidates.inside(candidate) if each not in self.wanted]
        await _doubt(unwritten, members, _AT_SIGHT)
        self.wanted |= dict.fromkeys(each for each in members if each.doubt in KEEP_THEIR_CLASS)
        inquiry.remarks.gaps |= await _doubt(unwritten, [candidate], _BEFORE_AN_ACCOUNT)
        if candidate.doubt or await self._crowds.settle(inquiry, candidate, alive):
            return
        if await self._is_written_elsewhere(inquiry.files, inquiry.index, candidate):
            unnamed_module = self._module_if_unnamed(inquiry.files, candidate.first)
            account = await whole_account(inquiry, candidate.first, unnamed_module=unnamed_module)
            await self._take_in(inquiry, candidate, account)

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
        sight = await in_thread(lambda _: inquiry.files.sight_of(own))
        is_hidden_from_examples = account.subject.language.exposure.is_hidden_from_examples(sight)
        for place in listed:
            role, verdict, user = roles[place], verdicts[place], self.candidates.around(place)
            if role.imported:
                candidate.importers.update([place.path] if isinstance(verdict, Linked) else [])
            elif role.in_exports:
                candidate.is_in_list_of_exports = True
            elif isinstance(verdict, Linked):
                if role.text in ("", "a string") or role.embedded:  # a link in a comment keeps nothing alive
                    candidate.users.add(user)
            elif role.embedded and role.text == "a comment" and is_hidden_from_examples:
                continue
            elif isinstance(verdict, Possible) or may_be_run(place, role, account.subject):
                candidate.possible_users.setdefault(user, spot_of(place))
        for other in await in_thread(lambda _: list(map(inquiry.files.name_at, account.unnamed))):
            if other is None:  # a call that is not written
                candidate.users.add(None)
            elif not (other.role.imported or inquiry.selection.excludes(other.path)):
                candidate.users.add(self.candidates.around(other))
        if own.owner and "structural" in own.owner.marks:  # `make.get = ...` may be what makes a value fit it
            others = await inquiry.index.roles(verdicts.keys() - listed, inquiry.budget)
            assigned = (place for place, role in others.items() if role.assigned)
            candidate.possible_users |= {self.candidates.around(each): spot_of(each) for each in assigned}
        if account.modules:
            candidate.doubt = Doubt.ENTRY_POINT


async def _doubt(unwritten: Unwritten, some: Sequence[Candidate], doubts: Mapping[Need, Doubt]) -> frozenset[Gap]:
    """Give each candidate that may be needed unwritten its doubt, and return the gaps that matter."""
    by_symbol = {tuple(each.declarations): each for each in some if not each.doubt}
    found = await unwritten.why_needed(by_symbol, list(doubts))
    if Gap(Cause.NO_TIME) in found.gaps:  # a base may be unknown for that reason alone
        raise OutOfTime
    for symbol, need, ground in found.items:
        by_symbol[symbol].doubt, by_symbol[symbol].doubted_at = (
            doubts[need],
            Spot(ground.place.path, ground.place.position),
        )
    # A file that was not read cannot undo a need that was found. A failed request can be its cause.
    return frozenset(each for each in found.gaps if not (found.items and each.path))


def _check_time(budget: Budget, gaps: Collection[Gap]) -> None:
    if budget.is_spent or Gap(Cause.NO_TIME) in gaps:
        raise OutOfTime
