"""From a name such as `Cart.total` to the one symbol that it means. It never guesses."""

import difflib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from dsh_lsp import LspError, Source
from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.text import printable
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.arguments import invalid
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.occurrences.resolve import Resolver
from dsh_tool_lsp.symbols.declared import Declared, Document
from dsh_tool_lsp.symbols.search import Search, outline_of, whole

_SEPARATOR = re.compile(r"\.|::|->|\\|(?<=\w):")
_ROOTS = ("crate", "self")
_MAX_LISTED = 20


def parts_of(symbol: str) -> list[str]:
    """`(*Cart).Total()` is taken for `Cart.Total`."""
    return [part for part in _SEPARATOR.split(re.sub(r"[(*)]", "", symbol)) if part] or [symbol]


def is_qualified_by(declared: Declared, qualifiers: Sequence[str], root: Path) -> bool:
    """They end its containers; those left over may name its module or package."""
    wanted = [name for name in qualifiers if name not in _ROOTS]
    inner = min(len(wanted), len(declared.containers))
    if inner and tuple(wanted[-inner:]) != declared.containers[-inner:]:
        return False
    modules = iter(Path(root.name, relative(os.path.splitext(declared.path)[0], root)).parts)
    return all(name in modules for name in wanted[: len(wanted) - inner])


async def declarations_named(job: Job) -> list[Declared]:
    """The declarations of one symbol, the fullest first, or an error that lists the choices."""
    symbol = job.arguments.symbol or ""
    *qualifiers, name = parts_of(symbol)
    source = job.read(job.arguments.file_path) if job.arguments.file_path else None
    wants, job.wants = job.wants, bool  # `within` narrows the answer, not the question
    try:
        named = await (_in_file(job, source, name) if source else Search(job, name).everywhere())
        matches = [each for each in named if is_qualified_by(each, qualifiers, job.root)]
        if not matches:
            with suppress(LspError):
                outlined = await (outline_of(job, source) if source else Search(job, name).in_outlines())
                named = [each for each in outlined if each.name == name] or named
            matches = [each for each in named if is_qualified_by(each, qualifiers, job.root)]
        if not matches:
            raise invalid(await _not_found(job, source, named))
    finally:
        job.wants = wants
    # A constructor may bear its class's name, and a nested function is meant only if nothing else is.
    matches = [each for each in matches if each.containers[-1:] != (name,) or qualifiers] or matches
    groups = await _symbols(job, [each for each in matches if not each.role.is_local] or matches)
    if len(groups) > 1:
        listed = _listed(job, sorted((group[0] for group in groups), key=lambda each: each.key))
        raise invalid(
            f'"{symbol}" names {len(groups)} symbols; qualify it, or give the file_path and line of one:{listed}'
        )
    [group] = groups
    if group[0].role.conditional and 1 < len(group) <= _MAX_LISTED:  # the server can say little of a twin that is off
        known = {other.key for _, other in await _links(job, group)}
        return sorted(group, key=lambda each: each.key not in known)
    return group


async def _in_file(job: Job, source: Source, name: str) -> list[Declared]:
    """A name that the file only imports is taken too."""

    def written() -> list[Declared] | None:
        document = Document(job, str(source.path), source.text, source.language_id)
        return list(document.written(whole(name), imports=True)) if document.tree else None

    found = await in_thread(lambda _: written())
    if own := [each for each in found or () if not each.role.imported]:
        return own
    with suppress(*([] if found is None else [LspError])):
        return [each for each in await outline_of(job, source) if each.name == name] or (found or [])[:1]
    return (found or [])[:1]


async def _symbols(job: Job, matches: list[Declared]) -> list[list[Declared]]:
    """Overloads, a stub, and a declaration with its definition are one symbol."""
    groups: dict[object, list[Declared]] = {}
    for each in matches:
        home = os.path.dirname(each.path) if each.path.endswith(".go") else re.sub(r"(\.d)?\.\w+$", "", each.path)
        block = each.role.owner if each.path.endswith(".rs") else None  # each trait's `fmt` is its own
        groups.setdefault((home, each.containers[-1:], block, each.role.declares == "type"), []).append(each)
    if 1 < len(groups) <= _MAX_LISTED:
        group_of = {each.key: key for key, group in groups.items() for each in group}
        for one, other in await _links(job, matches):
            first, second = group_of[one.key], group_of[other.key]
            if first != second and one.containers[-1:] == other.containers[-1:]:
                groups[first] += groups.pop(second)
                group_of |= {each.key: first for each in groups[first]}
    return [sorted(group, key=_fullness) for group in groups.values()]


def _fullness(declared: Declared) -> tuple[bool, int]:
    return declared.path.endswith((".pyi", ".d.ts", ".h", ".hpp")), declared.lines[0] - declared.lines[1]


async def _links(job: Job, matches: list[Declared]) -> list[tuple[Declared, Declared]]:
    """Each pair in which the server gives one as the definition of the other."""
    by_key, links = {each.key: each for each in matches}, []
    for server in job.lsp.servers.values():
        asked, files = [], []
        for each in matches:
            with suppress(LspError):
                if job.lsp.server_for(each.path) is server:
                    files.append((job.lsp.read(each.path, workspace=job.root), [each.position]))
                    asked.append(each)
        for each, places in zip(asked, await Resolver(job, server, job.root, 20).definitions(files), strict=True):
            keys = (
                (job.namer.path_of(at.uri) or "", at.range.start.line, at.range.start.character) for at in places or ()
            )
            links += [(each, by_key[key]) for key in keys if key in by_key]
    return links


async def _not_found(job: Job, source: Source | None, named: list[Declared]) -> str:
    symbol, failures = job.arguments.symbol or "", "".join(f". Note that {text}" for text in job.warnings)
    with suppress(LspError):
        named = named or await _spelt_alike(job, source, parts_of(symbol))
    where = job.arguments.file_path or "the workspace"
    nearest = (
        f". The nearest names are:{_listed(job, named[:8])}" if named else "; give the file_path and line of a use"
    )
    return f'no "{symbol[:200]}" is declared in {where}{failures}{nearest}'


async def _spelt_alike(job: Job, source: Source | None, parts: list[str]) -> list[Declared]:
    """Among the members of its qualifier, else in the file, else anywhere."""
    name = parts[-1]
    if len(parts) > 1:
        homes = {str(source.path)} if source else {each.path for each in await Search(job, parts[-2]).everywhere()}
        outlines = [await outline_of(job, job.lsp.read(path, workspace=job.root)) for path in sorted(homes)[:5]]
        members = [each for outline in outlines for each in outline if is_qualified_by(each, parts[:-1], job.root)]
        if close := _closest(name, members):
            return close
    size = max(len(name) // 3, 2)  # a slip of the hand leaves a third of the name as it was
    pieces = [name[:size], name[(len(name) - size) // 2 :][:size], name[-size:]]
    near = await (outline_of(job, source) if source else Search(job, name, pieces, seconds=2).everywhere())
    return await in_thread(lambda _: _closest(name, near))


def _closest(name: str, declarations: Sequence[Declared]) -> list[Declared]:
    names = difflib.get_close_matches(name.lower(), {each.name.lower() for each in declarations}, n=5, cutoff=0.6)
    return [each for close in names for each in declarations if each.name.lower() == close]


def _listed(job: Job, declarations: Sequence[Declared]) -> str:
    places = [each.place(job) for each in declarations[:_MAX_LISTED]]
    lines = [printable(f"{place.file.name}:{place.line}:{place.character}: {place.text}") for place in places]
    more = [f"and {len(declarations) - _MAX_LISTED} more"] * (len(declarations) > _MAX_LISTED)
    return "".join(f"\n{line}" for line in lines + more)
