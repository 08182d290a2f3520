"""`findUnused`: the declarations that can be deleted."""

import os
from collections import Counter
from collections.abc import Collection

from attrs import evolve

from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.selection import Selection, named_among
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.leads import lead_of
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.unused.graph import Candidate, Withheld, alive_among, dead_among, withheld
from dsh_tool_lsp.jobs.unused.patch import deletion_of
from dsh_tool_lsp.jobs.unused.survey import Survey
from dsh_tool_lsp.meaning.symbols.outline import declaration_places
from dsh_tool_lsp.meaning.unwritten.boundary import Boundary
from dsh_tool_lsp.render.body import Silence
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order

_NONE = Silence("No unused declarations.", "No unused declaration was found in what could be seen.")
_NONE_SURE = Silence("No declaration is surely unused.", _NONE.unproved)
_MAX_WARNINGS = 3


async def unused(job: Job) -> Listing:
    arguments = job.arguments
    job.files.enter(arguments.file_paths)
    key = "unused", job.files.workspace, job.files.base, arguments.file_paths, arguments.within, arguments.exclude
    survey = await job.memory.unfinished.get(key)
    if not isinstance(survey, Survey):
        feed = job.files.subscribe()
        await feed.take()
        survey = Survey(*await _paths(job))
        job.memory.unfinished.keep(key, survey, [feed])
    everywhere = Selection((), arguments.exclude, job.files.base)
    inner = evolve(job, selection=everywhere, options=evolve(job.options, possible_uses=True))
    async with survey.turn:
        await survey.go_on(inner, job.budget.most())
        listing, dead = await in_thread(lambda _: _listing(job, survey))
        if arguments.patch and (patch := await deletion_of(job, survey, dead)):
            return patch
        return listing


async def _paths(job: Job) -> tuple[list[str], list[str]]:
    """The files whose declarations are in question, and those of them that are asked about."""
    paths = [each for each in (await job.index.paths(job.index.served)).items if job.files.is_own(each)]
    chosen = [each for name in job.arguments.file_paths for each in named_among(paths, name, job.files.base)] or paths
    counted_ones = [each for each in paths if not job.selection.excludes(each) and not os.path.islink(each)]
    return counted_ones, list(filter(job.selection.wants, chosen))


def _listing(job: Job, survey: Survey) -> tuple[Listing, dict[Candidate, bool]]:
    """With those of it that are surely dead, and whether each is exported."""
    alive, kinds = alive_among(survey.wanted), job.arguments.kind
    all_dead, boundary = dead_among(survey.wanted, alive), Boundary(job.options, job.files.workspace)
    asked = [each for each in survey.asked if not kinds or each.first.kind in kinds]
    dead = set(asked) & all_dead
    unlisted = all_dead - dead
    dead = {each for each in dead if not _goes_with_another(survey, each, unlisted)}
    places = [place for each in dead for place in _dead_places(job.files, survey, boundary, each, dead)]
    places = in_order([*places, *_dead_blocks(job.files, survey, all_dead, kinds)])
    held = sorted(
        filter(None, (withheld(each, alive) for each in asked if each in alive)), key=lambda each: each.unlikeliness
    )
    doubts = Counter(each.doubt for each in held)
    if job.arguments.possible and job.arguments.patch:
        job.remarks.note(f"the patch takes only what is sure; {job.terms.operation('planDelete')} takes any other")
    elif job.arguments.possible:
        places += (_doubtful_place(job.files, each) for each in held)
    elif doubts:
        counts = ", ".join(f"{count} {doubt.value}" for doubt, count in doubts.most_common())
        job.remarks.note(f"with no sure use, and not listed: {counts}; {job.terms.argument('possible')} lists them")
    imported = sum(bool(each.importers or each.is_in_list_of_exports) for each in dead)
    if imported and not job.arguments.patch:
        job.remarks.note(f"{imported} of them {'is' if imported == 1 else 'are'} still imported or exported by name")
    if not survey.is_finished:
        unsettled = sum(each not in alive and each not in dead for each in asked)
        left = counted(unsettled, "declaration") if survey.asked else "the files"
        job.remarks.warn(f"not settled in time: {left}; {job.terms.again}")
    for warning in list(survey.warnings)[:_MAX_WARNINGS]:
        job.remarks.warn(warning)
    job.remarks.gaps |= survey.gaps
    listing = Listing(places, (), _NONE_SURE if doubts else _NONE, job.terms)
    listing.more_fields["withheld"] = {doubt.name.lower(): count for doubt, count in doubts.items()}
    return listing, {each: _is_offered(job.files, survey, boundary, each) for each in dead}


def _goes_with_another(survey: Survey, member: Candidate, others: set[Candidate]) -> bool:
    """Whether it is written inside one of them. Alone, it could not always be deleted."""
    return not any(others.isdisjoint(survey.candidates.holding(each)) for each in member.declarations)


def _dead_blocks(files: Files, survey: Survey, dead: set[Candidate], kinds: Collection[str]) -> list[Place]:
    """A block that adds to a dead type is listed whole, as nothing of it can stay."""
    blocks = [
        _with_its_lead(files, block)
        for block, extended in survey.candidates.extended_by.items()
        if block.path in survey.asked_paths and extended in dead and (not kinds or extended.first.kind in kinds)
    ]
    fields = ("exported", False), ("used_by_dead_code", True)
    places = declaration_places(files, blocks)
    return [each._replace(label="(goes with its type)", fields=(*each.fields, *fields)) for each in places]


def _dead_places(
    files: Files, survey: Survey, boundary: Boundary, candidate: Candidate, dead: set[Candidate]
) -> list[Place]:
    """`dead` are those that are listed. A member goes with its class."""
    outermost = [each for each in candidate.declarations if dead.isdisjoint(survey.candidates.holding(each))]
    users = [each for each in candidate.all_users if each and each is not candidate and not _lies_in(each, candidate)]
    has_users, unlisted = bool(users), [files.occurrence_of(each.first) for each in users if each not in dead]
    is_exported = _is_offered(files, survey, boundary, candidate)
    used = f"used only by dead code, see {files.some_lines(unlisted)}" if unlisted else "used only by dead code"
    labels = [*(["exported"] if is_exported else []), *([used] if has_users else [])]
    label = f"({', '.join(labels)})" if labels else ""
    fields = ("exported", is_exported), ("used_by_dead_code", has_users)
    places = declaration_places(files, [_with_its_lead(files, each) for each in outermost])
    return [each._replace(label=label, fields=(*each.fields, *fields)) for each in places]


def _with_its_lead(files: Files, declaration: Declaration) -> Declaration:
    """Its comments and attributes must go with it, or they would fall to the next declaration."""
    home = files.document(declaration.path)
    return evolve(declaration, lines=(home.grid.position(lead_of(declaration, home)).line, declaration.lines[1]))


def _lies_in(candidate: Candidate, other: Candidate) -> bool:
    return candidate.holder is not None and (candidate.holder is other or _lies_in(candidate.holder, other))


def _is_offered(files: Files, survey: Survey, boundary: Boundary, candidate: Candidate) -> bool:
    return not boundary.is_closed(candidate.first.path) and _is_exported(files, survey, candidate)


def _is_exported(files: Files, survey: Survey, candidate: Candidate) -> bool:
    for each in candidate.declarations:
        exposure, sight, owner = files.language_of(each).exposure, files.sight_of(each), each.owner
        if exposure.is_exported(sight, candidate.importers):
            return True
        is_public = owner and exposure.goes_with_its_class(sight)
        if owner and is_public and exposure.is_exported(files.sight_of(owner), survey.writers.get(owner.name, ())):
            return True
    return candidate.is_in_list_of_exports


def _doubtful_place(files: Files, held: Withheld) -> Place:
    """Its own line is the place of a doubt that names no other."""
    [place] = declaration_places(files, [held.candidate.first])
    reason, spot = held.doubt.name.lower(), held.spot
    label, fields = f"not sure: {reason.replace('_', ' ')}", [("reason", reason)]
    if spot and (spot.path, spot.position) != (held.candidate.first.path, held.candidate.first.position):
        name = files.name_of(spot.path) if files.is_own(spot.path) else os.path.basename(spot.path)
        label += f", see {name}:{spot.position.line + 1}"
        fields.append(("ground", f"{files.name_of(spot.path)}:{spot.position.line + 1}"))
    return place._replace(label=f"({label})", fields=(*place.fields, *fields))
