"""Why code outside the project may use a symbol, where no search of the project can see it."""

import asyncio
import re

from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.kinship.classes import Classes

_MAY_DECORATE = re.compile(r"(?m)(?:^[ \t]*#?\[|(?:^|[\s(])@)")


async def why_called_from_outside(
    job: Job, subject: Subject, *, looks_dead: bool, classes: Classes | None = None
) -> str | None:
    """It completes a sentence that begins with the name. A weak reason is given only for what `looks_dead`."""
    calling = subject.language.calling
    own = [each for each in subject.declarations if job.files.is_own(each.path) and each.scope is None]
    functions = [each for each in own if each.sort is Sort.FUNCTION]
    if any(calling.is_implicit(each) and (each.is_member or not each.containers) for each in functions):
        return "is called without its name being written, by the language or through a library's interface"
    members = [each for each in own if each.is_member and "unshared" not in each.marks and not each.is_constructor]
    classes = classes or Classes(job, subject.language, job.budget.half())
    if members and (why := await _by_its_bases(job, classes, members, looks_dead=looks_dead)):
        return why
    for each in own:
        may_be_taken = each.is_member or each.sort is Sort.FUNCTION
        if may_be_taken and (decorator := await asyncio.to_thread(decorator_of, job.files.document(each.path), each)):
            return f"is taken by the decorator {decorator[:100]}, which may have it called from elsewhere"
    if looks_dead and any(each.is_member and calling.may_serve_a_library(each) for each in functions):
        return "may be called without its name being written here, through a library's interface"
    return None


async def _by_its_bases(job: Job, classes: Classes, members: list[Declaration], *, looks_dead: bool) -> str | None:
    if all(each.owner and not each.owner.bases for each in members):
        return None
    holders, name = sorted(await classes.holders(members)), members[0].name
    above, ancestry = await classes.lineage(holders), await classes.ancestry(holders)
    for member in await classes.members_named(name, [each for each in above if not job.files.is_own(each.path)]):
        return f"overrides or implements {member.qualified} of a library, which may use it"
    for base in (base for each in above for base in ancestry.of[each].unknown):
        return f"may be used by {base.name[:100]}, a base of its class that is not known"
    named = await classes.foreign_bases(holders)
    plain = job.files.language(members[0].path).exposure.plain_bases
    if looks_dead and (base_name := next((each for each in named if not is_like(plain, each)), None)):
        return f"may be used by {base_name}, a library's base of its class"
    return None


def decorator_of(document: Document, declaration: Declaration) -> str | None:
    """One that may hand it to somebody. It blocks."""
    if not _MAY_DECORATE.search(document.text[max(declaration.extent[0] - 2000, 0) : declaration.offset]):
        return None
    plain = document.language.calling.plain_decorators
    names = document.decorators_of(declaration)
    return next((name for name in names if not re.fullmatch(plain, re.split(r"\W+", name)[-1])), None)
