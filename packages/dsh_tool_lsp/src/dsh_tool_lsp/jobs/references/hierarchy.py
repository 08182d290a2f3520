"""`typeHierarchy`."""

from collections.abc import Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.hierarchy import Relative, TypeHierarchy
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import possible_places
from dsh_tool_lsp.jobs.references.relatives import ADVICE, where_written
from dsh_tool_lsp.meaning.account.relations import as_possible
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.kin import Kin, Tie
from dsh_tool_lsp.meaning.kinship.kinship import Kinship
from dsh_tool_lsp.meaning.targets.declared import meant_by
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.meaning.targets.target import Target
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order

_OF_TYPES = {Tie.ABOVE: "(base of {through})", Tie.BELOW: "(subtype of {through})"}
_OF_MEMBERS = {Tie.ABOVE: "({name}, overridden by {through})", Tie.BELOW: "({name}, in a subtype of {through})"}


async def type_hierarchy(job: Job) -> Listing:
    target = await locate(job, job.arguments)
    if not job.files.of_source(target.source).has_syntax:
        return await _by_the_server(job, target)
    await job.files.feed()
    own = await _type_or_member(job, target)
    if own is None:
        return job.listing([])
    kinship = job.kinship(job.files.language_of(own), job.budget.most())
    family = [each for each in await kinship.family(own) if each.tie is not Tie.SHAPE]
    places = [_place(job.files, own, each) for each in family if each.sure and each.tie is Tie.ABOVE]
    places.append(job.files.place(own)._replace(fields=(("direction", "self"),)))
    below = (_place(job.files, own, each) for each in family if each.sure and each.tie is Tie.BELOW)
    places += in_order(below, job.files.is_ignored)
    possible = {where_written(job.files, each.declaration): as_possible(each) for each in family if not each.sure}
    if own.sort is Sort.TYPE:
        possible |= dict.fromkeys(await _unknown_bases(kinship, own), Possible(Reason.UNRESOLVED))
    return job.listing(list(dict.fromkeys(places)), await possible_places(job, possible, advice=ADVICE))


async def _by_the_server(job: Job, target: Target) -> Listing:
    """Where the syntax is not known. A server that has no hierarchy says so, which "No results." would not."""
    relatives = (await job.servers.ask(TypeHierarchy(target.source, target.position))).relatives

    def place(relative: Relative) -> Place:
        tie, name = Tie.BELOW if relative.is_below else Tie.ABOVE, relative.symbol.name
        at = job.files.place(relative.symbol.location)
        fields = ("direction", tie.name.lower()), ("name", name), ("through", relative.through)
        label = _OF_TYPES[tie].format(through=relative.through[:200])
        return at._replace(label=label, text="" if at.file.inside else name[:200], fields=fields)

    if not relatives:
        job.remarks.note(f'the server knows no bases and no subtypes of "{target.name}", which may be no type')
        return job.listing([])
    file, at = job.files.namer.of_path(str(target.source.path)), target.position
    own = Place(file, at.line + 1, at.character + 1, fields=(("direction", "self"),))
    above = [place(each) for each in relatives if not each.is_below]
    return job.listing([*above, own, *in_order(place(each) for each in relatives if each.is_below)])


async def _type_or_member(inquiry: Inquiry, target: Target) -> Declaration | None:
    meant, document = await meant_by(inquiry, target), inquiry.files.of_source(target.source)
    own = next((each for each in meant.declarations if each.sort is Sort.TYPE or each.is_member), None)
    if own is None and document.language.inheritance.classes_are_annotated:
        inquiry.remarks.note("only the classes that comments declare are known, and not what a metatable inherits")
        homes = [*(inquiry.files.document(each.path) for each in meant.declarations), document]
        annotated = await in_thread(lambda _: [each for home in homes for each in home.facts.annotated])
        everywhere = await inquiry.index.declared(target.name, document.language, inquiry.budget.half())
        named = [each for each in (*annotated, *everywhere.items) if target.name in (each.name, each.table)]
        own = next((each for each in named if each.sort is Sort.TYPE), None)
    if own is None and (meant.declarations or meant.others):
        inquiry.remarks.note(f'"{target.name}" is no type and no member of one')
    return own


async def _unknown_bases(kinship: Kinship, own: Declaration) -> Sequence[Occurrence]:
    """Those that are written in the project, and that lead to no class."""
    ancestry = await kinship.classes.ancestry([own])
    bases = (ancestry.of[each] for each in ancestry.ancestors(own))
    return [place for each in bases for place in (*each.unresolved, *each.computed)]


def _place(files: Files, own: Declaration, kin: Kin) -> Place:
    name, is_type = kin.declaration.qualified, own.sort is Sort.TYPE
    label = (_OF_TYPES if is_type else _OF_MEMBERS)[kin.tie].format(name=name[:200], through=kin.through[:200])
    fields = ("direction", kin.tie.name.lower()), ("name", name), ("through", kin.through)
    place = files.place(where_written(files, kin.declaration))._replace(label=label, fields=fields)
    return place._replace(text=name[:200]) if is_type and not files.shows_source(place.file) else place
