"""`typeHierarchy`. It comes from the classes in the text, and from the server where none names its interfaces."""

from collections.abc import Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.account.verdicts import Possible, Reason
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Declaration, Sort
from dsh_tool_lsp.operations.annotated import Kin, annotated_kin
from dsh_tool_lsp.operations.declared import declaration_at, meant_by
from dsh_tool_lsp.operations.implementations import (
    ADVICE,
    in_other_builds,
    is_written_in_the_text,
    servers_implementations,
    warn_if_cut_short,
    where_written,
)
from dsh_tool_lsp.operations.possible import possible_places
from dsh_tool_lsp.operations.target import locate, target_at
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order
from dsh_tool_lsp.source.document import Occurrence
from dsh_tool_lsp.symbols.lineage import Lineage, Relative

_LABELS = {
    ("above", True): "(base of {through})",
    ("below", True): "(subtype of {through})",
    ("above", False): "({name}, overridden by {through})",
    ("below", False): "({name}, in a subtype of {through})",
}


async def type_hierarchy(job: Job) -> Listing:
    target = await locate(job)
    await job.files.feed()
    meant = await meant_by(job, target)
    if (language := job.files.of_source(target.source).language).classes_are_annotated:
        return await _of_annotations(job, language, target.name, next(iter(meant.declarations), None))
    own = next((each for each in meant.declarations if each.sort is Sort.TYPE or each.is_member), None)
    if own is None:
        if meant.declarations or meant.others:
            job.remarks.note(f'"{target.name}" is no type and no member of one')
        return job.listing([])
    lineage, is_type = Lineage(job, own), own.sort is Sort.TYPE
    above, below = await lineage.above(), await lineage.below(by_shape=False)
    warn_if_cut_short(job, lineage)
    if not is_written_in_the_text(job, target) and job.files.namer.of_path(own.path).inside:
        for relative in await _from_the_server(job, own):
            is_above = _is_interface(relative.declaration) and not _is_interface(own)
            (above if is_above else below).append(relative)
        known = {each.declaration for each in below}
        below += [each for each in await in_other_builds(job, lineage, own) if each.declaration not in known]
    places = [_place(job, each, "above", is_type) for each in above if each.sure]
    places.append(job.place(job.files.occurrence_of(own))._replace(fields=(("direction", "self"),)))
    places += in_order((_place(job, each, "below", is_type) for each in below if each.sure), job.files.is_ignored)
    possible = {
        where_written(job, each.declaration): Possible(each.reason) for each in (*above, *below) if not each.sure
    }
    if is_type:
        possible |= dict.fromkeys(
            _lost_bases(job, lineage, [own, *(each.declaration for each in above)]), Possible(Reason.UNRESOLVED)
        )
    return job.listing(list(dict.fromkeys(places)), await possible_places(job, possible, advice=ADVICE))


async def _of_annotations(job: Job, language: Language, name: str, own: Declaration | None) -> Listing:
    found, possible = await annotated_kin(job, language, name, own)
    is_type = not (own and own.sort is Sort.FUNCTION)
    places = [_place_of(job, each, is_type) for each in found]
    return job.listing(places, await possible_places(job, possible, advice="too: a metatable may make them kin"))


def _is_interface(declaration: Declaration) -> bool:
    return "interface" in (declaration.kind, declaration.owner.kind if declaration.owner else "")


async def _from_the_server(job: Job, own: Declaration) -> list[Relative]:
    """Such a server answers in both directions: with the types of an interface, and the interfaces of a type."""
    locations = await servers_implementations(job, target_at(job, job.files.occurrence_of(own))) or ()
    names = await in_thread(lambda _: list(filter(None, map(job.files.name_at, locations))))
    found = [await declaration_at(job, each) for each in names]
    through = own.qualified if own.sort is Sort.TYPE or not _is_interface(own) else ".".join(own.containers)
    return [Relative(each, through, True) for each in found if each and each != own]


def _lost_bases(job: Job, lineage: Lineage, classes: Sequence[Declaration]) -> list[Occurrence]:
    """The bases that are written in the project, and that lead to no class."""
    lost = lineage.hierarchy.lost
    return [place for each in classes if job.files.namer.of_path(each.path).inside for place in lost.get(each, ())]


def _place(job: Job, relative: Relative, direction: str, is_type: bool) -> Place:
    declaration = relative.declaration
    return _place_of(
        job, Kin(where_written(job, declaration), declaration.qualified, direction, relative.through), is_type
    )


def _place_of(job: Job, kin: Kin, is_type: bool) -> Place:
    if kin.direction == "self":
        return job.place(kin.place)._replace(fields=(("direction", "self"),))
    label = _LABELS[kin.direction, is_type].format(name=kin.name[:200], through=kin.through[:200])
    fields = ("direction", kin.direction), ("name", kin.name), ("through", kin.through)
    place = job.place(kin.place)._replace(label=label, fields=fields)
    shows_source = place.file.inside or job.options.follow_dependencies
    return place._replace(text=kin.name[:200]) if is_type and not shows_source else place
