"""Declarations move to another file, with all that they need and all that needs them."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.index.index import Scope
from dsh_tool_lsp.code.index.resolver import Link, Resolver
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import free_uses, names_in
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.moving.declarations.cargo import Cargo, cargo_of
from dsh_tool_lsp.jobs.moving.declarations.cautions import (
    is_patching,
)
from dsh_tool_lsp.jobs.moving.declarations.destination import destination_of
from dsh_tool_lsp.jobs.moving.declarations.importers import Redirection
from dsh_tool_lsp.jobs.moving.declarations.needs import needs_of
from dsh_tool_lsp.jobs.moving.declarations.telling import (
    remark_on_the_move,
    uses_left_behind,
    warn_of_unseen_users,
    what_could_go_along,
)
from dsh_tool_lsp.jobs.moving.declarations.writing import Late, Writing
from dsh_tool_lsp.jobs.moving.paths import Followers, follow_dotted_paths
from dsh_tool_lsp.jobs.reshaping.cycles import how_it_loads
from dsh_tool_lsp.jobs.reshaping.finish import Reshaping, finish, whole
from dsh_tool_lsp.jobs.reshaping.spared import spared_in
from dsh_tool_lsp.meaning.account.verdicts import Linked, Verdict
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.targets.declared import all_own_declarations
from dsh_tool_lsp.meaning.uses import whole_account
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.states.manuscript import Manuscript, Rewrite

_MAX_MODELS = 10


async def move_declarations(job: Job) -> Listing:
    job, files = whole(job), job.files
    await files.feed()
    asked = await all_own_declarations(job, job.arguments)
    cargo = await in_thread(lambda _: cargo_of(files, asked))
    destination = await in_thread(lambda _: destination_of(files, job.arguments.to, cargo))
    is_apart = not cargo.home.language.statements.shares_names_in_folder
    verdicts = await _verdicts_on(job, cargo) if is_apart else {}
    links = (await job.index.importers([cargo.home.path], job.budget.half())).items if is_apart else ()
    writing = await _writing_of(job, cargo, destination, verdicts, links)
    paths = await _dotted_paths(job, writing)
    late, manuscript = await _without_a_cycle(job, writing, paths)
    await warn_of_unseen_users(job, writing, late)
    writers = (await job.index.writers([files.module_word(cargo.home.path)], cargo.home.language)).items

    def reshaping(_: object) -> Reshaping:
        followed = _following(writing, paths, late)
        possible = uses_left_behind(writing, verdicts, links, writers if is_apart else ())
        possible = {place: why for place, why in possible.items() if not any(each.is_settled(place) for each in paths)}
        possible |= {place: why for each in paths for place, why in each.possible.items()}
        remark_on_the_move(job.remarks, writing, manuscript, late)
        names = some_of(list(dict.fromkeys(each.qualified for each in asked)))
        return Reshaping(
            what=f"{names} {'move' if ',' in names else 'moves'} to {files.name_of(destination)}",
            manuscript=manuscript,
            places=len(cargo.spans) + len(writing.redirection.followed) + sum(map(len, followed.values())),
            names=_names_to_keep(writing, verdicts),
            also_checked=list({each.document for each, verdict in verdicts.items() if isinstance(verdict, Linked)}),
            possible=possible,
            taken=sum(each.taken for each in paths),
            can_take_possible=any(each.possible for each in paths),
        )

    return await finish(job, await in_thread(reshaping))


async def _verdicts_on(inquiry: Inquiry, cargo: Cargo) -> dict[Occurrence, Verdict]:
    verdicts: dict[Occurrence, Verdict] = {}
    for name in cargo.names:
        account = await whole_account(inquiry, next(each for each in cargo.declarations if each.name == name))
        verdicts |= account.by_other_names | dict.fromkeys(account.linked, Linked()) | account.verdicts
    return verdicts


async def _writing_of(
    inquiry: Inquiry, cargo: Cargo, destination: str, verdicts: Mapping[Occurrence, Verdict], links: Sequence[Link]
) -> Writing:
    files, family = inquiry.files, cargo.home.language.family

    def redirected(_: object) -> Redirection:
        redirection = Redirection(files, cargo, destination, verdicts)
        redirection.follow_imports(links)
        redirection.follow_qualified(links)
        if os.path.lexists(destination):
            redirection.make_room()
        return redirection

    needs, redirection = await in_thread(lambda _: needs_of(files, cargo, destination)), await in_thread(redirected)
    losing = sorted({cargo.home.path, *redirection.unqualified})
    spared = {path: await spared_in(inquiry, files.document(path)) for path in losing}
    own = await inquiry.index.paths(
        Scope(("of family", family, ""), lambda path: files.language(path).family == family)
    )
    project = await in_thread(lambda _: Resolver(files, own.items))
    model = await in_thread(lambda _: _model_for(files, cargo.home, own.items))
    return Writing(
        files, cargo, destination, not os.path.lexists(destination), needs, redirection, spared, project, model
    )


def _model_for(files: Files, home: Document, paths: Sequence[str]) -> Document:
    """It, or else one of the nearest files, that has imports. It blocks."""
    nearest = sorted(paths, key=lambda path: -len(os.path.commonpath([path, home.path])))[:_MAX_MODELS]
    return next((each for each in chain([home], map(files.document, nearest)) if each.facts.imports), home)


async def _dotted_paths(job: Job, writing: Writing) -> list[Followers]:
    """For each name that moves, in a language whose strings can name it."""
    files, home = job.files, writing.cargo.home
    full_name = partial(home.language.statements.full_name, premises=files.premises)
    old, new = await in_thread(lambda _: (full_name(home.path), full_name(writing.destination)))
    follow = partial(follow_dotted_paths, files, job.index, takes_possible=job.arguments.possible)
    return [await follow(f"{old}.{name}", f"{new}.{name}") for name in writing.cargo.names if old and new]


def _following(writing: Writing, paths: Sequence[Followers], late: Late) -> dict[str, list[Rewrite]]:
    """A test that replaces the name in the old file means that file's calls. It stays while they do. It blocks."""
    stays = writing.is_loaded_by_home(late)
    rewrites: dict[str, list[Rewrite]] = {}
    for path, some in (each for followers in paths for each in followers.rewrites.items()):
        document = writing.files.document(path)
        wanted = (each for each in some if not (stays and is_patching(Occurrence(document, each.start, each.end))))
        rewrites.setdefault(path, []).extend(wanted)
    return rewrites


async def _without_a_cycle(inquiry: Inquiry, writing: Writing, paths: Sequence[Followers]) -> tuple[Late, Manuscript]:
    """The first arrangement that loads."""

    def written(late: Late, _: object) -> Manuscript:
        return writing.manuscript(late, _following(writing, paths, late))

    faults = []
    for late in Late if writing.cargo.home.language.statements.imports_in_functions else [Late.NONE]:
        manuscript = await in_thread(partial(written, late))
        faults.append((await how_it_loads(inquiry, manuscript.change())).fault)
        if not faults[-1]:
            return late, manuscript
    raise invalid(f"the move would keep a module from loading: {faults[-1]}{what_could_go_along(writing)}")


def _names_to_keep(writing: Writing, verdicts: Mapping[Occurrence, Verdict]) -> list[Occurrence]:
    """Its uses, what it uses, and what its imports might hide in its new file. It blocks."""
    cargo = writing.cargo
    if cargo.home.language.statements.shares_names_in_folder:
        return []  # only an import's name depends on the file, and one that is missing or taken is an error
    uses = [each for each, verdict in verdicts.items() if isinstance(verdict, Linked) and not each.role.text]
    inside = (filter(cargo.holds, free_uses(cargo.home, name)) for name in sorted(names_in(cargo.home, cargo.spans)))
    used = [first for some in inside if (first := next(some, None))]
    if writing.is_new:
        return [*uses, *used]
    there = writing.files.document(writing.destination)
    return [
        *uses,
        *used,
        *(each for name in (*cargo.names, *writing.needs.names) if name for each in free_uses(there, name)),
    ]
