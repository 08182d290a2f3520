"""The search for dead code, which goes on from call to call while the files stay as they are."""

import asyncio
from collections.abc import Collection, Mapping, Sequence

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.threads import Checkpoint, each_in_thread, in_thread
from dsh_tool_lsp.asking.budget import Budget, OutOfTime
from dsh_tool_lsp.asking.gaps import Cause, Found, Gap
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.code.index.index import EVERYTHING
from dsh_tool_lsp.code.languages.record import module_word
from dsh_tool_lsp.code.languages.values import Role, Sort
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.unused.candidates import Candidates, writers_by_name
from dsh_tool_lsp.jobs.unused.doubts import Surroundings, doubt_at_sight
from dsh_tool_lsp.jobs.unused.graph import Candidate, Doubt, alive_among
from dsh_tool_lsp.jobs.unused.sieve import Sieve
from dsh_tool_lsp.meaning.account.account import Account
from dsh_tool_lsp.meaning.account.paths import is_prose
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, Reason, Text, Verdict
from dsh_tool_lsp.meaning.unwritten.pieces import Pieces
from dsh_tool_lsp.meaning.uses import whole_account

_SIFTED_AT_ONCE = 2000
# These cannot mean a name of a module that no other file mentions.
_NEED_ITS_MODULE = (
    *(Reason.UNTYPED, Reason.STRING, Reason.KEY, Reason.EMBEDDED, Reason.LOOKUP, Reason.KINSHIP),
    *(Reason.IMPORT, Reason.ALIAS),
)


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

    async def go_on(self, job: Job, budget: Budget) -> None:
        job = job.aside(budget)
        try:
            await self._read(job)
            surroundings, sieve = Surroundings(job), Sieve(job, self.candidates, self.writers)
            while some := self.candidates.all[self._sifted : self._sifted + _SIFTED_AT_ONCE]:
                await self._sift(job, some, sieve, surroundings)
                self._sifted += len(some)
                await self._settle_all(job, surroundings, [each for each in some if not each.users - {each}])
            await self._settle_all(job, surroundings, self.candidates.all)
            self.is_finished = True
        except OutOfTime:
            pass
        except LspError as error:
            if error.code is not ErrorCode.TIMEOUT:
                raise

    async def _read(self, job: Job) -> None:
        if self._pieces:
            return
        documents, gaps = await job.index.writing([""], EVERYTHING)
        unread = set(self.unread)
        own = [each for each in documents if each.path in unread]
        read, more = await job.index.parsed(own, job.budget)
        _check_time(job, more)
        self.gaps |= gaps | more

        def work(check: Checkpoint) -> Pieces:
            self.candidates = Candidates()
            for document in read:
                self.candidates.add(document)
            names = {word for each in self.candidates.all for word in (each.first.name, module_word(each.first.path))}
            self.writers = writers_by_name(names, documents, check)
            return Pieces((each for each in documents if each.has_syntax), check)

        self._pieces, self.unread = await in_thread(work), []

    async def _sift(self, job: Job, some: Sequence[Candidate], sieve: Sieve, surroundings: Surroundings) -> None:
        def look(candidate: Candidate) -> None:
            assert self._pieces
            doubts = (doubt_at_sight(job, each, self._pieces) for each in candidate.declarations)
            candidate.doubt = candidate.doubt or next(filter(None, doubts), None)

        await each_in_thread(look, some)
        await sieve.sift([each for each in some if each.doubt not in (Doubt.TEST, Doubt.CALLBACK)], job.budget)
        await self._tie_overrides(job, [each for each in some if not each.users - {each}], surroundings)
        job.budget.check()

    async def _tie_overrides(self, job: Job, some: Sequence[Candidate], surroundings: Surroundings) -> None:
        """An override is used by what it overrides, which spares most of them an account."""
        for candidate in some:
            own = candidate.first
            if own.owner and own.owner.bases and own.sort is Sort.FUNCTION and "unshared" not in own.marks:
                classes = surroundings.classes(job.files.document(own.path))
                above = (await classes.lineage([own.owner], sure=True))[1:]
                members = await classes.members_named(own.name, above)
                candidate.users.update(self.candidates.of(each) for each in members if job.files.is_own(each.path))

    async def _settle_all(self, job: Job, surroundings: Surroundings, some: Sequence[Candidate]) -> None:
        """Those that nothing is known to use go first. Many of the others turn out to be alive by them."""
        while True:
            alive = await in_thread(lambda _: alive_among(self.candidates.all))
            waiting = [each for each in some if not (each in alive or each.is_settled or each.doubt)]
            waiting = [each for each in waiting if each.holder is None or each.holder in alive]
            if not waiting:
                return
            open_ones = set(waiting)
            for candidate in [each for each in waiting if open_ones.isdisjoint(each.users - {each})] or waiting[:20]:
                await self._settle(job, surroundings, candidate)

    async def _settle(self, job: Job, surroundings: Surroundings, candidate: Candidate) -> None:
        job.budget.check()
        own, inner = candidate.first, job.aside(job.budget)
        try:
            doubt = await surroundings.doubt(candidate)
            if doubt is None and await self._is_written_elsewhere(inner, candidate):
                await self._take_in(inner, candidate, await whole_account(inner, own))
            if doubt is None and None not in candidate.users and await surroundings.is_handed_over(candidate):
                doubt = Doubt.CALLBACK
            inner.remarks.gaps |= surroundings.classes(job.files.document(own.path)).unanswered
        except LspError as error:
            if error.code is ErrorCode.TIMEOUT:
                raise
            inner.remarks.warn(cause_of(error))
            doubt = None
        _check_time(job, inner.remarks.gaps | job.remarks.gaps)
        self.warnings |= dict.fromkeys(inner.remarks.warnings)
        gaps = {each for each in inner.remarks.gaps if not (each.path and job.selection.excludes(each.path))}
        is_whole = Found((), frozenset(gaps)).is_whole and not inner.remarks.warnings
        self.gaps |= gaps
        candidate.doubt, candidate.is_settled = doubt or (None if is_whole else Doubt.GAP), True

    async def _is_written_elsewhere(self, job: Job, candidate: Candidate) -> bool:
        own = candidate.first
        places = (await job.index.places(own.name, job.files.language_of(own))).items
        return len(places) > len(candidate.declarations) or not own.name.isidentifier()

    async def _take_in(self, job: Job, candidate: Candidate, account: Account) -> None:
        verdicts = account.verdicts | account.by_other_names
        listed = [each for each, verdict in verdicts.items() if isinstance(verdict, Linked | Possible | Text)]
        roles = await job.index.roles(listed, job.budget)
        own = candidate.first
        needs_import = not own.is_member and bool(account.subject.language.modules.keys_of_file(own.path))
        is_reachable = not needs_import or any(path != own.path for path in self.writers[module_word(own.path)])
        for place in listed:
            role, verdict, user = roles[place], verdicts[place], self.candidates.around(place)
            if place.document.language.exposure.only_exports(place.document.text, place.start):
                candidate.is_in_list_of_exports = True
            elif role.imported:
                candidate.importers.update([place.path] if isinstance(verdict, Linked) else [])
            elif isinstance(verdict, Linked):
                if role.text in ("", "a string") or role.embedded:  # a link in a comment keeps nothing alive
                    candidate.users.add(user)
            elif _may_use(place, role, verdict, is_reachable=is_reachable or place.path == own.path):
                candidate.possible_users.add(user)
        for other in await in_thread(lambda _: list(map(job.files.name_at, account.unnamed))):
            if other is None:  # a call that is not written
                candidate.users.add(None)
            elif not (other.role.imported or job.selection.excludes(other.path)):
                candidate.users.add(self.candidates.around(other))
        if own.owner and "structural" in own.owner.marks:  # `make.get = ...` may be what makes a value fit it
            others = await job.index.roles(verdicts.keys() - listed, job.budget)
            candidate.possible_users.update(self.candidates.around(at) for at, role in others.items() if role.assigned)
        if account.modules:
            candidate.possible_users.add(None)


def _may_use(place: Occurrence, role: Role, verdict: Verdict, *, is_reachable: bool) -> bool:
    """A string may be code that a program writes. What no file imports or names is no member of any object."""
    if isinstance(verdict, Possible):
        return is_reachable or verdict.reason not in _NEED_ITS_MODULE
    if role.text == "a comment" or not is_reachable:
        return False
    if role.text == "a string":
        is_documentation = place.document.language.new_names.is_documentation(place.document.text, place.start)
        return not is_documentation and (place.before(1) == "." or place.after(1) == "(")
    return not is_prose(place.path)


def _check_time(job: Job, gaps: Collection[Gap]) -> None:
    if job.budget.is_spent or Gap(Cause.NO_TIME) in gaps:
        raise OutOfTime
