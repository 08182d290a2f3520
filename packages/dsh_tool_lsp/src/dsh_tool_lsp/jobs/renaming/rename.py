"""`planRename`: a patch for the symbol and all that goes with it. Nothing is applied."""

import os
import re
from collections.abc import Mapping

from attrs import evolve

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.internal.paths import relative
from dsh_lsp.internal.repositories import repository_of
from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Occurrence, by_document
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import possible_places
from dsh_tool_lsp.jobs.renaming.conflicts import Conflicts, refuse_what_is_no_name
from dsh_tool_lsp.jobs.renaming.edits import Places, new_text, renamed_places
from dsh_tool_lsp.jobs.renaming.family import Family, family_of_symbol
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.kinship.kinship import Kinship
from dsh_tool_lsp.meaning.targets.declared import meant_by
from dsh_tool_lsp.meaning.targets.target import locate
from dsh_tool_lsp.meaning.unwritten.handover import why_handed_over
from dsh_tool_lsp.meaning.unwritten.pieces import files_that_may_paste
from dsh_tool_lsp.render.body import NO_RESULTS
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.states.applying import SavedPatch, save_patch
from dsh_tool_lsp.states.patch import FileChange, change_of, diff_of

# A method with such a name, as `next` or `String`, may well be the project's own idea.
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*")


async def plan_rename(job: Job) -> Listing:
    """`within` and `exclude` narrow only what is taken in on request, since half a rename is of no use."""
    await job.files.feed()
    own, name = await _symbol(job), job.arguments.new_name
    whole = evolve(job, selection=Selection((), (), job.files.base), options=evolve(job.options, possible_uses=True))
    language = job.files.language_of(own)
    name = language.names.bare(name)
    refuse_what_is_no_name(name, own, language)
    kinship = Kinship(whole, language, job.budget.half())
    family, places = await _all_that_goes_along(whole, own, name, kinship)
    _refuse_shared_imports(job, own, places)
    if places.servers_refusal:
        _refuse_what_a_library_dictates(family)
    elif family.of_libraries:
        job.remarks.warn(f"it will no longer implement {_named(family)}, which code may ask for while it runs")
    elif why := await why_handed_over(whole, [own]):
        job.remarks.warn(f"{own.name} {why}")
    if pasting := await files_that_may_paste(whole, own, kinship.classes):
        job.remarks.warn(f"code in {job.files.some_of(pasting)} may paste {own.name} together, and would not follow")
    await Conflicts(whole, name, family.members, places.sure).refuse(Kinship(whole, language, job.budget.half()))
    edited = await in_thread(lambda _: _chosen(job, places))
    edits = await in_thread(lambda _: {each: new_text(each, places, own, name) for each in edited})
    return await _answer(job, whole, own, name, places, edits, await _moves(job, family, name))


async def _all_that_goes_along(job: Job, own: Declaration, name: str, kinship: Kinship) -> tuple[Family, Places]:
    """A member that the server renames too has a family of its own, and so on."""
    linked: list[Declaration] = []
    while True:
        family = await family_of_symbol(job, own, kinship, linked)
        if not job.files.language_of(own).inheritance.implicit_interfaces:
            _refuse_what_a_library_dictates(family)
        places = await renamed_places(job, family, name)
        roles = await job.index.roles(places.sure if own.is_member else (), job.budget.half())
        members = (role.declaration for role in roles.values() if role.declaration and role.declaration.is_member)
        more = [each for each in members if each.owner and each.owner.name and each not in (*family.members, *linked)]
        more = [each for each in more if each.name == own.name and job.files.is_own(each.path)]
        if not more or own.sort is Sort.TYPE:
            return family, places
        linked += sorted(more)


async def _symbol(job: Job) -> Declaration:
    target = await locate(job)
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
        holders = await Kinship(job, language, job.budget.half()).holders_of(own)
        return min(holders, default=own)
    spellings = " ".join([own.name, *job.files.of_source(target.source).language.names.spellings(own.name)])
    if language.names.bare(target.name).lower() not in re.findall(r"[\w$#]+", spellings.lower()):
        cause = f"is another name for {own.qualified} at {job.place(own)}"
        raise invalid(f'"{target.name}" {cause}; rename that, or edit the import')
    is_implicit = own.sort is Sort.FUNCTION and language.calling.is_implicit(own)
    if is_implicit and not _PLAIN_WORD.fullmatch(own.name):
        raise invalid(f"{own.qualified} is called by the language or its library, which dictates the name")
    if is_implicit and own.is_member:
        job.remarks.warn(f"the language or its library may call a method named {own.name}, and would no longer")
    return own


def _named(family: Family) -> str:
    return some_of(list(dict.fromkeys(each.qualified for each in family.of_libraries)))


def _refuse_what_a_library_dictates(family: Family) -> None:
    if family.of_libraries:
        own = family.members[0].qualified
        raise invalid(f"{own} overrides or implements {_named(family)} of a library, which dictates the name")


def _refuse_shared_imports(job: Job, own: Declaration, places: Places) -> None:
    for place in (each for each, why in places.possible.items() if why.reason is Reason.NAMESAKE):
        cause = f"one import brings in both, as at {job.place(place)}, and would have to be split"
        raise invalid(f'a function and a type share the name "{own.name}"; {cause}')


def _chosen(job: Job, places: Places) -> set[Occurrence]:
    """Those that go into the patch. What cannot is left among the possible ones."""

    def can_be_patched(place: Occurrence) -> bool:
        document = place.document
        is_plain = document.utf8 and not document.is_bundle and not holds_secrets(document.path)
        return is_plain and job.files.is_own(document.path) and not os.path.islink(document.path)

    def is_prose(place: Occurrence) -> bool:
        rules = place.document.language.new_names
        return place.role.text != "a string" or rules.is_documentation(place.document.text, place.start)

    wanted = set[Occurrence]()
    if job.arguments.possible:
        wanted.update(each for each, why in places.possible.items() if why.reason is not Reason.GENERATED)
    if job.arguments.mentions:
        wanted.update(filter(is_prose, places.mentions))
    chosen = set(filter(can_be_patched, places.sure | {each for each in wanted if job.selection.wants(each.path)}))
    places.possible |= dict.fromkeys(places.sure - chosen, Possible(Reason.UNPATCHED))
    return chosen


async def _moves(job: Job, family: Family, name: str) -> dict[str, str]:
    files, moves = await job.files.all(), dict[str, str]()
    for each in family.members:
        document = job.files.document(each.path)
        moves |= document.language.new_names.moves(each, name, document.text, files)
    for old, new in moves.items():
        if os.path.lexists(new) and not os.path.samefile(old, new):
            raise invalid(f'"{name}" collides with the file {job.files.name_of(new)}')
    return moves


async def _answer(
    job: Job,
    whole: Job,
    own: Declaration,
    name: str,
    places: Places,
    edits: Mapping[Occurrence, str],
    moves: Mapping[str, str],
) -> Listing:
    top, by_file = repository_of(job.files.workspace) or job.files.workspace, by_document(edits)
    ignored = await job.files.ignored_among(each.path for each in by_file)

    def write(_: object) -> tuple[list[FileChange], SavedPatch]:
        changes = []
        for document, some in by_file.items():
            own_edits, new_path = {each: edits[each] for each in some}, moves.get(document.path, document.path)
            changes.append(change_of(document, own_edits, new_path, top, is_quoted=document.path not in ignored))
        only_moved = moves.keys() - {each.path for each in by_file}
        changes += (FileChange(relative(path, top), relative(moves[path], top)) for path in only_moved)
        return changes, save_patch(changes, top)

    try:
        changes, saved = await in_thread(write)
    except OSError as error:
        raise LspError(ErrorCode.UNAVAILABLE, f"the patch could not be written: {error}") from None
    summary = f"{own.qualified} becomes {name} at {counted(len(edits), 'place')} in {counted(len(by_file), 'file')}"
    summary += f", and {counted(len(moves), 'file')} {'moves' if len(moves) == 1 else 'move'}." if moves else "."
    if ignored:
        job.remarks.note(f"git ignores {job.files.some_of(ignored)}, so the patch changes that without quoting it")
    if left := len(places.mentions - edits.keys()):
        cure = "" if job.arguments.mentions else f"; {job.terms.argument('mentions')} takes in comments and documents"
        job.remarks.note(f"it is left {counted(left, 'time')} in strings, comments or documents{cure}")
    possible = {each: why for each, why in places.possible.items() if each not in edits}
    advice = f"that the patch leaves alone; {job.terms.argument('possible')} takes them in"
    listing = Listing([], await possible_places(whole, possible, advice=advice), NO_RESULTS, job.terms)
    listing.more_fields |= {"total": len(edits), "files": len(by_file), "moved": len(moves), "folder": str(top)}
    listing.more_fields |= {"patch": diff_of(changes), "patch_file": str(saved.path)}
    listing.more_fields |= {"command": saved.command, "needs_command": not saved.is_plain}
    listing.head = [summary, f"Nothing has changed yet. To apply it: {saved.command}"]
    listing.about = {job.files.namer.of_path(each.path) for each in by_file}
    return listing
