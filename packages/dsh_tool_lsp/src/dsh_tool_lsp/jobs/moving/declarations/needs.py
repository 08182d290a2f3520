"""What moved code needs of the file that it leaves, and how its new file gets that. All of it blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.index.resolver import Resolver
from dsh_tool_lsp.code.languages.statements import Taken, Taking
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import binds, free_uses, marked, names_in, top_declarations, top_imports
from dsh_tool_lsp.code.source.statements import ImportItem, import_items, marks_of
from dsh_tool_lsp.jobs.moving.declarations.cargo import Cargo, offered_as
from dsh_tool_lsp.jobs.reshaping.dropping import uses_of

_ONLY_TYPES = ("interface", "type")


class Requirement(NamedTuple):
    """An import that some code must have."""

    name: str
    taken: Taken
    uses: Sequence[Occurrence]
    """In today's files."""
    is_of_home: bool = False
    """Whether it is taken from the file that the code leaves."""

    @property
    def is_only_a_type(self) -> bool:
        return self.taken.is_for_types or all(map(is_a_type, self.uses))


def is_a_type(use: Occurrence) -> bool:
    """A string or a comment uses a name only as that."""
    return use.role.as_type or bool(use.role.text)


class Needs(NamedTuple):
    imports: list[Requirement]
    at_hand: list[tuple[ImportItem, list[Occurrence]]]
    """What the old file imports from the new one, which needs no import there."""

    @property
    def names(self) -> set[str]:
        return {each.name for each in self.imports} | {item.taken.name or item.bound for item, _ in self.at_hand}


def needs_of(files: Files, cargo: Cargo, destination: str) -> Needs:
    home, needs = cargo.home, Needs([], [])
    statements, resolver = home.language.statements, Resolver(files, [destination])
    written, code = names_in(home, cargo.spans), "".join(home.text[slice(*each)] for each in cargo.spans)
    unnamed = import_items(home)
    written.update(each.bound for each in unnamed if statements.may_serve_unnamed(each.taken, code))

    def imported(item: ImportItem, uses: Sequence[Occurrence]) -> Requirement:
        module = statements.rebased(item.taken.module, home.path, destination, files.premises)
        return Requirement(item.bound, item.taken._replace(module=module), uses)

    for name in sorted(written - set(cargo.names)):
        bindings = top_imports(home, name)
        is_plain = all((each.is_at_top or each.guard) and not each.is_by_call for each, _ in bindings)
        if bindings and is_plain and not top_declarations(home, name):
            for _, item in bindings:
                uses = list(filter(cargo.holds, uses_of(home, item)))
                if uses and means(resolver, home, item.taken):
                    needs.at_hand.append((item, uses))
                elif uses or statements.may_serve_unnamed(item.taken, code):
                    needs.imports.append(imported(item, uses))
        elif binds(home, name) and not statements.shares_names_in_folder:
            needs.imports.extend(_of_home(files, cargo, name, destination))
    if unbound := _unbound_in(cargo, written):
        stars = (item for item in import_items(home) if item.taken.how is Taking.ALL)
        wanted = (each for each in stars if not each.taken.is_passed_on and not means(resolver, home, each.taken))
        needs.imports.extend(imported(each, unbound) for each in wanted)
    return needs


def means(resolver: Resolver, document: Document, taken: Taken) -> bool:
    """Whether an import is of the resolver's file, or takes that file from its package."""
    return resolver.may_mean(document, taken.module) or is_whole(resolver, document, taken)


def is_whole(resolver: Resolver, document: Document, taken: Taken) -> bool:
    """Whether it gives a name to that file as a whole."""
    if taken.how is Taking.MODULE:
        return resolver.may_mean(document, taken.module)
    return taken.how is Taking.NAME and resolver.may_mean(document, taken.module, taken.name)


def _of_home(files: Files, cargo: Cargo, name: str, destination: str) -> Iterator[Requirement]:
    home = cargo.home
    uses = list(filter(cargo.holds, free_uses(home, name)))
    if not uses:
        return
    declared = top_declarations(home, name)
    later = [each for each in declared if each.offset > cargo.spans[0][0] and declared[0].offset < cargo.spans[0][0]]
    rebound = [*marked(home, "rebound", name), *map(files.occurrence_of, later)]
    if rebound and home.language.modules.loading == "in place":
        cause = (
            f'it uses "{name}", which is assigned anew at {files.place(rebound[0])}; an import would not follow that'
        )
        raise invalid(f"{cause}, so move both")
    module = home.language.moving.module_of(destination, home.path, "", files.premises)
    yield Requirement(name, taken_from(files, home, name, module), uses, is_of_home=True)


def taken_from(files: Files, document: Document, name: str, module: str) -> Taken:
    """The import of one of a file's own names, which must be offered under that name if it is under none."""
    declared = top_declarations(document, name)
    is_no_value = bool(declared) and all(each.kind in _ONLY_TYPES for each in declared)
    is_marked = is_no_value and document.language.statements.marks_type_imports(
        document.path, document.text, files.premises
    )
    is_guarded = bool(declared) and all(marks_of(document).around("guarded", each.offset) for each in declared)
    is_for_types = is_marked or is_guarded
    offered = next(iter(offered_as(document, name)), name)
    if offered == "default":
        return Taken(module, alias=name, how=Taking.DEFAULT, is_for_types=is_for_types)
    return Taken(module, offered, "" if offered == name else name, is_for_types=is_for_types)


def _unbound_in(cargo: Cargo, written: set[str]) -> list[Occurrence]:
    """The names that only an import of all names can have brought."""
    home = cargo.home
    if not any(each.takes_all for each in home.facts.imports):
        return []
    names = (each for each in written if not (binds(home, each) or home.language.statements.is_builtin(each)))
    return [each for name in names for each in free_uses(home, name) if cargo.holds(each)]


def still_missing(files: Files, document: Document, needs: Sequence[Requirement]) -> Iterator[Requirement]:
    """Those that a file of today does not have. It refuses a name that means something else there."""
    for need in needs:
        bindings = [(each, item) for each, item in top_imports(document, need.name) if need.name]
        if declared := top_declarations(document, need.name) if need.name else []:
            raise invalid(f'it needs "{need.name}", which means something else at {files.place(declared[0])}')
        alike = [item.taken for _, item in bindings if _is_alike(document, item.taken, need.taken)]
        rivals = [item for _, item in bindings if not _may_share_a_name(item.taken, need.taken)]
        if rivals and not alike:
            if not any(each.taken.name and each.taken.name == need.taken.name for each in rivals):
                at = files.place(Occurrence(document, *rivals[0].span))
                raise invalid(f'it needs "{need.name}", which means something else at {at}')
        elif not any(need.taken.is_for_types or not each.is_for_types for each in alike):
            yield need


def _is_alike(document: Document, one: Taken, other: Taken) -> bool:
    keys_of = document.language.modules.keys_of_import
    is_one_module = one.module == other.module or (
        one.module.startswith(".") and keys_of(document.path, one.module) == keys_of(document.path, other.module)
    )
    return is_one_module and (one.name, one.how) == (other.name, other.how)


def _may_share_a_name(one: Taken, other: Taken) -> bool:
    """As `import a.b` and `import a.c` do."""
    return all(each.how is Taking.MODULE and not each.alias and "/" not in each.module for each in (one, other))
