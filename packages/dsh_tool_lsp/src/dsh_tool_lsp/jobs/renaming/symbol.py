"""Which declaration a rename is about, and whether its name is the project's to choose."""

from dsh_lsp import Location
from dsh_lsp.kit.text import words
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.patterns import bound_at
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.targets.declared import meant_by
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.meaning.targets.target import Target, explain_miss, occurrence_of
from dsh_tool_lsp.meaning.unwritten.needs import Need
from dsh_tool_lsp.meaning.unwritten.unwritten import Unwritten


async def symbol_to_rename(job: Job) -> Declaration:
    """For a constructor, its class."""
    target = await locate(job, job.arguments)
    if not target.name:
        raise invalid(f"only a name can be renamed: {explain_miss(target)}")
    meant = await meant_by(job, target)
    own = next(iter(meant.declarations), None) or await in_thread(lambda _: _bound(job.files, target, meant.others))
    language = job.files.language_of(own)
    if not job.files.is_own(own.path):
        raise invalid(f'"{own.name}" is declared outside the workspace, or by an installed package: {own.path}')
    if own.is_constructor or own.name.startswith("~"):
        holders = await job.kinship(language, job.budget.half()).holders_of(own)
        return min(holders, default=own)
    spellings = job.files.of_source(target.source).language.names.spellings(own.name)
    own_words = {word.lower() for each in (own.name, *spellings) for _, word in words(each)}
    if language.names.bare(target.name).lower() not in own_words:
        asked = await occurrence_of(job.files, job.index, job.budget, target)
        if asked and asked.role.reserved:  # a server leads from `return` to its function
            raise invalid(f'"{target.name}" is a word of the language; give the position of a name')
        cause = f"is another name for {own.qualified} at {job.files.place(own)}"
        raise invalid(f'"{target.name}" {cause}; rename that, or edit the import')
    await _heed_the_language(job, own)
    return own


async def _heed_the_language(job: Job, own: Declaration) -> None:
    """It calls `__len__` and reads `__slots__` by those names."""
    is_special = job.files.language_of(own).new_names.is_special(own.name, own)
    if own.sort is Sort.FUNCTION:
        is_implicit = bool((await Unwritten(job, job.budget).why_needed([(own,)], [Need.IMPLICIT])).items)
    else:
        is_implicit = is_special
    if (is_special and not own.is_member) or (is_implicit and not await _may_be_its_own_idea(job, own)):
        raise invalid(f"{own.qualified} is used by the language or its library, which dictates the name")
    if is_implicit and own.is_member:
        job.remarks.warn(f"the language or its library may use a member named {own.name}, and would no longer")


def _bound(files: Files, target: Target, definitions: list[Location]) -> Declaration:
    """For a name whose definitions are at no declaration that the syntax knows. It blocks."""
    if files.are_foreign(definitions):
        raise invalid(f'"{target.name}" is declared outside the workspace, or by an installed package')
    for place in (files.occurrence_at(each, target.name) for each in definitions):
        if place and (bound := bound_at(place)):
            return bound
    as_a_file = "it may be a module or a component, which is renamed by moving its file"
    raise invalid(f'no declaration of "{target.name}" is known; {as_a_file if definitions else "it does not resolve"}')


async def _may_be_its_own_idea(inquiry: Inquiry, own: Declaration) -> bool:
    """A plain word such as `next` may be the project's own, and so may a method of one of its interfaces."""
    name, language = own.name, inquiry.files.language_of(own)
    if name.isalpha() and name[1:] == name[1:].lower():
        return True
    if not language.inheritance.implicit_interfaces or language.new_names.is_special(name, own):
        return False
    namesakes = await inquiry.kinship(language, inquiry.budget.half()).classes.named(name)
    return any("abstract" in each.marks for each in namesakes)
