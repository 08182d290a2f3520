"""`planRename`: a patch for the symbol and all that goes with it. Nothing is applied."""

import asyncio
import os
from collections.abc import Sequence

from attrs import evolve

from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.text import counted, words
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import Arguments, invalid
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence, by_document
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.offer import offer
from dsh_tool_lsp.jobs.possible import possible_places
from dsh_tool_lsp.jobs.renaming.conflicts import Conflicts, refuse_what_is_no_name
from dsh_tool_lsp.jobs.renaming.edits import Places, new_text, renamed_places
from dsh_tool_lsp.jobs.renaming.family import Family, family_of_symbol
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.kinship import Kinship
from dsh_tool_lsp.meaning.targets.declared import meant_by
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.meaning.unwritten.needs import Need
from dsh_tool_lsp.meaning.unwritten.unwritten import Unwritten
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.states.change import Change, TextEdit


async def plan_rename(job: Job) -> Listing:
    """`within` and `exclude` narrow only what is taken in on request, since half a rename is of no use."""
    await job.files.feed()
    own, name = await _symbol(job), job.arguments.new_name
    whole = evolve(job, selection=Selection((), (), job.files.base), options=evolve(job.options, possible_uses=True))
    language = job.files.language_of(own)
    name = language.names.bare(name)
    refuse_what_is_no_name(name, own, language)
    kinship = whole.kinship(language, job.budget.half())
    family, places = await _all_that_goes_along(whole, own, name, kinship)
    _refuse_shared_imports(job.files, own, places)
    if places.servers_refusal:
        _refuse_what_a_library_dictates(family)
    elif family.of_libraries:
        job.remarks.warn(f"it will no longer implement {_named(family)}, which code may ask for while it runs")
    needs = [Need.PASTED] if family.of_libraries else [Need.HANDED_OVER, Need.PASTED]
    await _warn_of_unwritten_uses(whole, own, needs)
    conflicts = Conflicts(job.files, job.index, job.budget, name, family.members, places.sure)
    await conflicts.refuse(job.kinship(language, job.budget.half()))
    chosen = await in_thread(lambda _: _chosen(job.files, job.selection, job.arguments, places))
    edited = await in_thread(lambda _: _edits(chosen, places, own, name))
    change = Change(edited, moved=await _moves(job.files, family, name))
    if mentions := len(places.mentions - chosen):
        cure = "" if job.arguments.mentions else f"; {job.terms.argument('mentions')} takes in comments and documents"
        job.remarks.note(f"it is left {counted(mentions, 'time')} in strings, comments or documents{cure}")
    left = {each: why for each, why in places.possible.items() if each not in chosen}
    advice = f"that the patch leaves alone; {job.terms.argument('possible')} takes them in"
    possible = await possible_places(whole, left, advice=advice)
    return await offer(job.files, job.remarks, job.terms, change, f"{own.qualified} becomes {name}", possible)


async def _warn_of_unwritten_uses(inquiry: Inquiry, own: Declaration, needs: Sequence[Need]) -> None:
    unwritten = Unwritten(inquiry, inquiry.budget.half())
    for need in needs:
        found = await unwritten.why_needed([(own,)], [need])
        for each in found.items:
            inquiry.remarks.warn(f"{own.name} {each.ground.words}; that would not follow")
        if not found.items:
            inquiry.remarks.gaps |= found.gaps


async def _all_that_goes_along(
    inquiry: Inquiry, own: Declaration, name: str, kinship: Kinship
) -> tuple[Family, Places]:
    """A member that the server renames too has a family of its own, and so on."""
    linked: list[Declaration] = []
    while True:
        family = await family_of_symbol(inquiry.files, own, kinship, linked)
        if not inquiry.files.language_of(own).inheritance.implicit_interfaces:
            _refuse_what_a_library_dictates(family)
        places = await renamed_places(inquiry, family, name)
        roles = await inquiry.index.roles(places.sure if own.is_member else (), inquiry.budget.half())
        members = (role.declaration for role in roles.values() if role.declaration and role.declaration.is_member)
        more = [each for each in members if each.owner and each.owner.name and each not in (*family.members, *linked)]
        more = [each for each in more if each.name == own.name and inquiry.files.is_own(each.path)]
        if not more or own.sort is Sort.TYPE:
            return family, places
        linked += sorted(more)


async def _symbol(job: Job) -> Declaration:
    target = await locate(job, job.arguments)
    meant = await meant_by(job, target)
    if not meant.declarations:
        if job.files.are_foreign(meant.others):
            raise invalid(f'"{target.name}" is declared outside the workspace, or by an installed package')
        as_a_file = "it may be a module or a component, which is renamed by moving its file"
        cause = as_a_file if meant.others else "it does not resolve"
        raise invalid(f'no declaration of "{target.name}" is known; {cause}')
    own = meant.declarations[0]
    language = job.files.language_of(own)
    if not job.files.is_own(own.path):
        raise invalid(f'"{own.name}" is declared outside the workspace, or by an installed package: {own.path}')
    if own.is_constructor or own.name.startswith("~"):
        holders = await job.kinship(language, job.budget.half()).holders_of(own)
        return min(holders, default=own)
    spellings = job.files.of_source(target.source).language.names.spellings(own.name)
    own_words = {word.lower() for each in (own.name, *spellings) for _, word in words(each)}
    if language.names.bare(target.name).lower() not in own_words:
        cause = f"is another name for {own.qualified} at {job.files.place(own)}"
        raise invalid(f'"{target.name}" {cause}; rename that, or edit the import')
    is_implicit = bool((await Unwritten(job, job.budget).why_needed([(own,)], [Need.IMPLICIT])).items)
    if is_implicit and not _is_a_plain_word(own.name):
        raise invalid(f"{own.qualified} is called by the language or its library, which dictates the name")
    if is_implicit and own.is_member:
        job.remarks.warn(f"the language or its library may call a method named {own.name}, and would no longer")
    return own


def _is_a_plain_word(name: str) -> bool:
    """A method with such a name, as `next` or `String`, may well be the project's own idea."""
    return name.isalpha() and name[1:] == name[1:].lower()


def _named(family: Family) -> str:
    return some_of(list(dict.fromkeys(each.qualified for each in family.of_libraries)))


def _refuse_what_a_library_dictates(family: Family) -> None:
    if family.of_libraries:
        own = family.members[0].qualified
        raise invalid(f"{own} overrides or implements {_named(family)} of a library, which dictates the name")


def _refuse_shared_imports(files: Files, own: Declaration, places: Places) -> None:
    for place in (each for each, why in places.possible.items() if why.reason is Reason.NAMESAKE):
        cause = f"one import brings in both, as at {files.place(place)}, and would have to be split"
        raise invalid(f'a function and a type share the name "{own.name}"; {cause}')


def _chosen(files: Files, selection: Selection, arguments: Arguments, places: Places) -> set[Occurrence]:
    """Those that go into the patch. What cannot is left among the possible ones."""

    def can_be_patched(place: Occurrence) -> bool:
        document = place.document
        is_plain = document.utf8 and not document.is_bundle and not holds_secrets(document.path)
        return is_plain and files.is_own(document.path) and not os.path.islink(document.path)

    def is_prose(place: Occurrence) -> bool:
        return place.role.text != "a string" or place.role.in_documentation

    wanted = set[Occurrence]()
    if arguments.possible:
        wanted.update(each for each, why in places.possible.items() if why.reason is not Reason.GENERATED)
    if arguments.mentions:
        wanted.update(filter(is_prose, places.mentions))
    chosen = set(filter(can_be_patched, places.sure | {each for each in wanted if selection.wants(each.path)}))
    places.possible |= dict.fromkeys(places.sure - chosen, Possible(Reason.UNPATCHED))
    return chosen


def _edits(chosen: set[Occurrence], places: Places, own: Declaration, name: str) -> dict[str, list[TextEdit]]:
    """By file. It blocks."""
    return {
        document.path: [TextEdit(*each.span, new_text(each, places, own, name)) for each in some]
        for document, some in by_document(chosen).items()
    }


async def _moves(files: Files, family: Family, name: str) -> dict[str, str]:
    listed, moves = await files.all(), dict[str, str]()
    for each in family.members:
        if each.sort in (Sort.TYPE, Sort.NAMESPACE):
            sight = await asyncio.to_thread(files.sight_of, each)
            moves |= files.language_of(each).new_names.moves(sight, name, listed)
    for old, new in moves.items():
        if os.path.lexists(new) and not os.path.samefile(old, new):
            raise invalid(f'"{name}" collides with the file {files.name_of(new)}')
    return moves
