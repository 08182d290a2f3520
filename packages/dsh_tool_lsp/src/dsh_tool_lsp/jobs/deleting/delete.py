"""`planDelete`: a proved patch that removes declarations which nothing uses. Nothing is applied."""

from collections.abc import Collection, Iterator, Sequence

from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.reshaping.deletion import Deletion
from dsh_tool_lsp.jobs.reshaping.finish import finish, whole
from dsh_tool_lsp.jobs.reshaping.usage import usage_of
from dsh_tool_lsp.meaning.account.verdicts import Possible
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.signatures import are_twins
from dsh_tool_lsp.meaning.targets.declared import all_own_declarations
from dsh_tool_lsp.meaning.unwritten.needs import Need
from dsh_tool_lsp.meaning.unwritten.unwritten import Unwritten
from dsh_tool_lsp.render.listing import Listing

_MAX_NAMED = 12
_NEEDS = (
    *(Need.DECLARED_ENTRY, Need.ENTRY_POINT, Need.IMPLICIT, Need.DECORATED, Need.DEFINES_ITS_TYPE, Need.PASTED),
    *(Need.OF_A_BASE, Need.LIBRARY_INTERFACE, Need.REGISTERED, Need.PICKED, Need.LOADED, Need.HANDED_OVER),
    Need.DATA,
)


async def plan_delete(job: Job) -> Listing:
    job, files = whole(job), job.files
    await files.feed()
    asked = await all_own_declarations(job, job.arguments)
    await in_thread(lambda _: _refuse_what_cannot_go(files, asked))
    symbols = {own: await _declarations_of(job, own) for own in asked}
    usages = [await usage_of(job, own) for own in {some[0] for some in symbols.values()}]
    sure = [place for each in usages for place in each.sure]
    going = {each for some in symbols.values() for each in some}
    going |= await in_thread(lambda _: set(_additions_to(going, sure)))
    deletion = await in_thread(lambda _: Deletion(files, going))
    what = some_of(list(dict.fromkeys(each.qualified for each in asked)))
    await in_thread(lambda _: _refuse_while_used(files, deletion, sure, what))
    possible = {place: why for each in usages for place, why in each.possible.items()}
    left = await in_thread(lambda _: _left_alone(deletion, possible, takes_possible=job.arguments.possible))
    await _warn_of_needs(job, list(dict.fromkeys(symbols.values())))
    if mentions := await in_thread(
        lambda _: [one for each in usages for one in each.mentions if not deletion.holds(one)]
    ):
        job.remarks.note(f"its name is left in strings, comments or documents: {files.some_lines(mentions)}")
    users = sorted({each.document for each in (*sure, *left)}, key=lambda each: each.path)
    reshaping = await deletion.reshaping(job, f"{what} {'are' if ',' in what else 'is'} deleted", users)
    can_take = await in_thread(lambda _: any(each.role.imported or each.role.in_exports for each in left))
    return await finish(job, reshaping._replace(possible=left, can_take_possible=can_take))


def _refuse_what_cannot_go(files: Files, asked: Sequence[Declaration]) -> None:
    """It blocks."""
    for own in asked:
        home = files.document(own.path)
        if own.sort is Sort.PARAMETER:
            raise invalid(f"{own.name} is a parameter, which goes by a change of its function's signature")
        if own.sort is Sort.NAMESPACE:
            raise invalid(f"{own.qualified} is a module or a namespace; name the declarations in it")
        if not (home.has_syntax and (own.sound or home.tree().is_whole_around(own.offset))):
            raise invalid(f"the syntax of {own.qualified} cannot be read, at {files.place(own)}")


async def _declarations_of(inquiry: Inquiry, own: Declaration) -> tuple[Declaration, ...]:
    """With its prototypes, its stubs and its twins, and the overloads that are one function with it."""
    language = inquiry.files.language_of(own)
    namesakes = [] if own.scope else (await inquiry.index.declared(own.name, language, inquiry.budget.half())).items
    alike = (
        each for each in namesakes if are_twins(own, each, language) and each.containers[-1:] == own.containers[-1:]
    )
    return tuple(sorted({own, *alike}))


def _additions_to(going: Collection[Declaration], uses: Sequence[Occurrence]) -> Iterator[Declaration]:
    """The methods of a type that are written outside it, and the blocks that add to it. It blocks."""
    types = {each.name for each in going if each.sort is Sort.TYPE}
    for place in (each for each in uses if each.name in types):
        for each in (one for one in place.document.facts.declarations if one.holds(place.path, place.start)):
            is_a_block = each.kind == "extension" and each.offset == place.start
            is_a_method = each.containers[-1:] == (place.name,) and not each.owner and place.start < each.offset
            yield from [each] if is_a_block or is_a_method else ()


def _refuse_while_used(files: Files, deletion: Deletion, sure: Sequence[Occurrence], what: str) -> None:
    """An override is no use, but a call that may reach one is. It blocks."""
    if others := deletion.bystanders():
        at = files.place(others[0])
        raise invalid(f'one statement declares "{others[0].name}" too, at {at}; delete both, or split it first')
    uses = [
        each for each in deletion.take_entries(sure) if not (each.role.declaration and each.role.declaration.is_member)
    ]
    uses = [each for each in uses if each.role.text in ("", "a string") or each.role.embedded]
    if uses:
        lines = list(dict.fromkeys(f"{each.file.name}:{each.line}" for each in sorted(map(files.place, uses))))
        raise invalid(f"{what} cannot go, with {counted(len(uses), 'use')} left: {some_of(lines, _MAX_NAMED)}")


def _left_alone(
    deletion: Deletion, possible: dict[Occurrence, Possible], *, takes_possible: bool
) -> dict[Occurrence, Possible]:
    """It blocks."""
    rest = deletion.take_own_exports(possible)
    return {each: possible[each] for each in (deletion.take_entries(rest) if takes_possible else rest)}


async def _warn_of_needs(inquiry: Inquiry, symbols: Sequence[tuple[Declaration, ...]]) -> None:
    found = await Unwritten(inquiry, inquiry.budget.half()).why_needed(symbols, _NEEDS)
    for symbol, _, ground in found.items:
        inquiry.remarks.warn(f"{symbol[0].name} {ground.told(inquiry.files, symbol)}")
    inquiry.remarks.gaps |= found.gaps
