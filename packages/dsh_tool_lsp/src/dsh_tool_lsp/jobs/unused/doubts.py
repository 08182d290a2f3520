"""How a candidate may be used though no place names it."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.threads import in_thread, joined_in_thread
from dsh_tool_lsp.code.index.index import Importer
from dsh_tool_lsp.code.languages.customs import holds, is_like
from dsh_tool_lsp.code.languages.record import module_word
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.tests import is_test
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.unused.graph import Candidate, Doubt
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.unwritten.handover import Handovers, variables_of, whereabouts_of
from dsh_tool_lsp.meaning.unwritten.outside import decorator_of, why_called_from_outside
from dsh_tool_lsp.meaning.unwritten.pieces import Pieces

_RECEIVERS = re.compile(r"(?:\w+\.)+\Z")
_WHOLE_MODULE = re.compile(r"\*\s*as\s+(\w+)\s+from\s*.\Z")


def _is_a_test(job: Job, declaration: Declaration) -> bool:
    """It blocks."""
    return is_test(declaration, job.files.document(declaration.path), relative(declaration.path, job.files.workspace))


def doubt_at_sight(job: Job, declaration: Declaration, pieces: Pieces) -> Doubt | None:
    """What its own file shows. It blocks."""
    document = job.files.document(declaration.path)
    language, text, name = document.language, document.text, declaration.name
    if _is_a_test(job, declaration):
        return Doubt.TEST
    if language.exposure.is_entry_point(declaration, text) or declaration.offset in document.facts.exported:
        return Doubt.ENTRY_POINT
    if decorator_of(document, declaration):
        return Doubt.DECORATED
    is_implicit = language.calling.is_implicit(declaration) or declaration.is_constructor
    if is_implicit or (declaration.is_member and is_like(language.exposure.callbacks, name)):
        return Doubt.CALLBACK
    if _defines_its_type(declaration, document):
        return Doubt.CALLBACK
    if declaration.is_member and declaration.sort is not Sort.FUNCTION and declaration.kind != "class":
        return Doubt.DATA
    if declaration.sort is Sort.VARIABLE and not language.exposure.is_plain_value(declaration, text):
        return Doubt.DATA
    if pieces.may_make(name):
        return Doubt.COMPUTED_NAME
    return None if declaration.sound and document.utf8 else Doubt.GAP


def _defines_its_type(own: Declaration, document: Document) -> bool:
    """Whether other things would fit its interface without it, though nothing calls it."""
    exposure, owner = document.language.exposure, own.owner
    if owner is None:
        return False
    if holds(exposure.before_a_checked_type, document.text[max(owner.offset - 100, 0) : owner.offset]):
        return True
    if not exposure.interfaces_need_a_method or owner.kind != "interface" or "getter" in own.marks:
        return False
    methods = (each for each in document.facts.declarations if each.owner == owner and each.sort is Sort.FUNCTION)
    abstract = (each for each in methods if not document.text.endswith("}", 0, each.extent[1]))
    return [each for each in abstract if not document.language.calling.is_implicit(each)] == [own]


class Surroundings:
    """What only other files show."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._classes: dict[str, Classes] = {}
        self._handovers: dict[str, Handovers] = {}
        self._importers: dict[str, Sequence[Importer]] = {}
        self._dispatching: dict[Declaration, bool] = {}
        self._escapes: dict[str, bool] = {}

    def classes(self, document: Document) -> Classes:
        language = document.language
        return self._classes.setdefault(language.family, Classes(self._job, language, self._job.budget))

    async def importers(self, path: str) -> Sequence[Importer]:
        if path not in self._importers:
            self._importers[path] = (await self._job.index.importers([path], self._job.budget)).items
        return self._importers[path]

    async def doubt(self, candidate: Candidate) -> Doubt | None:
        own = candidate.first
        document = self._job.files.document(own.path)
        language, exposure = document.language, document.language.exposure
        subject = Subject(own.name, language, tuple(candidate.declarations))
        classes = self.classes(document)
        if own.is_member and await why_called_from_outside(self._job, subject, looks_dead=True, classes=classes):
            return Doubt.CALLBACK
        if own.sort is Sort.TYPE and own.bases and await self._may_be_registered(own, document):
            return Doubt.CALLBACK
        if own.sort is Sort.TYPE and own.bases and await self._inherits_a_test(own, classes):
            return Doubt.TEST
        if own.owner and await self._is_a_test_of_an_heir(own, own.owner, document):
            return Doubt.TEST
        if own.owner:
            return Doubt.COMPUTED_NAME if await self._dispatches(own.owner, document) else None
        if holds(exposure.dispatch_in_file, document.text) or await self._module_escapes(document):
            return Doubt.COMPUTED_NAME
        if own.sort is Sort.VARIABLE and not exposure.is_private(own, document.text):
            importers = await self.importers(own.path)
            is_a_library = any(
                each.written.names or each.document.language.exposure.marks_exports for each in importers
            )
            return None if is_a_library else Doubt.DATA
        return None

    async def is_handed_over(self, candidate: Candidate) -> bool:
        """Whether a library may use it. That takes requests, so it is asked last."""
        document = self._job.files.document(candidate.first.path)
        new = Handovers(self._job, self.classes(document), self._job.budget)
        return bool(await self._handovers.setdefault(document.language.family, new).taker_of(candidate.first))

    async def _may_be_registered(self, own: Declaration, document: Document) -> bool:
        """A framework finds the heirs of its own classes."""
        exposure, files, classes = document.language.exposure, self._job.files, self.classes(document)
        above = [each for each in await classes.lineage([own]) if files.is_own(each.path)]
        ancestry, foreign = await classes.ancestry(above), await classes.foreign_bases([own])
        foreign += (base.name for each in above for base in ancestry.of[each].unknown)
        is_registered = any(holds(exposure.registering, files.document(each.path).text) for each in above)
        return is_registered or not all(is_like(exposure.plain_bases, name) for name in foreign)

    async def _inherits_a_test(self, own: Declaration, classes: Classes) -> bool:
        bases = [each for each in await classes.lineage([own]) if each != own and self._job.files.is_own(each.path)]
        members = [each for some in (await classes.members(bases)).values() for each in some]
        return await in_thread(lambda _: any(_is_a_test(self._job, each) for each in members))

    async def _is_a_test_of_an_heir(self, own: Declaration, owner: Declaration, document: Document) -> bool:
        """A base that holds tests need not lie in a test file."""
        testing, workspace = document.language.testing, self._job.files.workspace
        heirs = await self.classes(document).heirs([owner]) if is_like(testing.functions, own.name) else ()
        return any(testing.is_test_file(relative(each.path, workspace)) for each in heirs)

    async def _dispatches(self, owner: Declaration, document: Document) -> bool:
        """In its class, in a base or in an heir; or on a variable that holds one of its objects."""
        pattern = document.language.exposure.dispatch_in_class
        if not pattern:
            return False
        if owner not in self._dispatching:
            names, kin, writers = await whereabouts_of(self._job, self.classes(document), owner)
            texts = list(map(self._job.files.text_of, kin))
            texts += await joined_in_thread(partial(_as_if_in_the_class, names), writers)
            self._dispatching[owner] = await in_thread(lambda _: any(holds(pattern, text) for text in texts))
        return self._dispatching[owner]

    async def _module_escapes(self, document: Document) -> bool:
        """Whether some file holds the module itself as a value, from which it may pick any name."""
        if document.path not in self._escapes:
            importers = await self.importers(document.path) if document.language.blind_spots.untyped_receivers else ()
            holding = (_holds_whole(each, module_word(document.path)) for each in importers)
            self._escapes[document.path] = await in_thread(lambda _: any(holding))
        return self._escapes[document.path]


def _as_if_in_the_class(names: Collection[str], document: Document) -> Iterator[str]:
    """The text around each variable that holds an object of some classes, with `self` or its like in its place."""
    for place in variables_of(names, document):
        for receiver in document.language.names.own_receivers:
            yield _RECEIVERS.sub("", place.before(40)) + receiver + place.after(40)


def _holds_whole(importer: Importer, word: str) -> bool:
    document, written = importer
    names: Collection[str] = _WHOLE_MODULE.findall(document.text, max(written.offset - 200, 0), written.offset)
    if not document.language.exposure.marks_exports and (word in written.names or not written.names):
        names = [word, *(given for original, given in document.facts.renamings if original in (word, written.module))]
    elif written.takes_default and not written.default_name:
        return True
    places = (place for name in names for place in document.occurrences(name) if place.after(1) != ".")
    roles = (each.role for each in places)
    return any(not (role.text or role.imported or role.declaration or role.keyword) for role in roles)
