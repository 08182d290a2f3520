"""The imports that take a module's default export, and that the server has not linked."""

import os
import re
from collections.abc import Collection, Sequence

from dsh_lsp import Location
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.account.verdicts import Possible, Reason
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.record import stem_of
from dsh_tool_lsp.project.servers import locations_of
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.source.document import Document, Occurrence


async def imports_of(job: Job, module: str, name: str, located: Sequence[Location]) -> dict[Occurrence, Possible]:
    """With the uses of the other names that they give. `name` is the subject's own, which is accounted for already."""
    files, budget = job.files, job.budget.part(0.5)
    seen = {(files.namer.path_of(each.uri), each.range.start.line) for each in located}
    imports = {
        place: given
        for place, given in (await default_imports(job, module)).items()
        if given != name and job.selection.wants(place.document.path) and not _is_seen(place, given, seen)
    }
    await learn_roles(imports, budget)
    places = [each for each in imports if each.role.text not in ("a comment", "a document")]
    answers = await job.servers.definitions(places, budget)
    places = [each for each in places if not _leads_elsewhere(job, locations_of(answers, each), module)]
    uses = [use for each in places if imports[each] for use in each.document.occurrences(imports[each])]
    await learn_roles(uses, budget)
    uses = [each for each in uses if not each.role.text and not each.role.member]
    return dict.fromkeys([*(each for each in places if not imports[each]), *uses], Possible(Reason.DEFAULT))


async def default_imports(job: Job, module: str) -> dict[Occurrence, str]:
    """By the text alone: where each names the module, and the name that it gives, if any."""
    files, language = job.files, job.files.language(module)
    keys = await in_thread(lambda _: language.import_keys(module))
    words = {word for key in keys for word in re.findall(r"\w+", os.path.basename(key))[-1:]}
    documents = await files.holding(words, await files.of_family(language))

    def find(document: Document) -> dict[Occurrence, str]:
        found = () if document.is_bundle else document.language.default_imports(document.path, document.text, keys)
        return {Occurrence(document, *each.place): each.name for each in found}

    return await in_thread(lambda _: {place: name for each in documents for place, name in find(each).items()})


def _is_seen(place: Occurrence, given: str, lines: Collection[tuple[str | None, int]]) -> bool:
    """Whether the server has a reference in this import."""
    document = place.document
    first = document.text.rfind(given, 0, document.text.rfind(" ", 0, place.start)) if given else place.start
    return any((document.path, document.grid.position(max(at, 0)).line) in lines for at in (first, place.start))


def _leads_elsewhere(job: Job, answer: Sequence[Location], module: str) -> bool:
    if not answer:
        return False
    paths = [job.files.namer.path_of(each.uri) or module for each in answer]
    return stem_of(module) not in {job.files.language(path).stub_of(path) or stem_of(path) for path in paths}
