"""The needs that come from the classes above and below a symbol's own."""

from collections.abc import Awaitable, Callable, Mapping, Sequence

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.unwritten.at_sight import a_test
from dsh_tool_lsp.meaning.unwritten.needs import Ground, Need

KinRule = Callable[[Files, Classes, Sequence[Declaration]], Awaitable[Ground | None]]


async def a_base_may_use_it(files: Files, classes: Classes, symbol: Sequence[Declaration]) -> Ground | None:
    """class Loud(logging.Handler): def emit(self, record): ..."""
    holders = await _holders_with_bases(classes, symbol)
    above, ancestry = await classes.lineage(holders), await classes.ancestry(holders)
    for member in await classes.members_named(symbol[0].name, [each for each in above if not files.is_own(each.path)]):
        words = f"overrides or implements {member.qualified} of a library, which may use it"
        return Ground(words, files.occurrence_of(member))
    for base in (base for each in above for base in ancestry.of[each].unknown):
        return Ground(f"may be used by {base.name[:100]}, a base of its class that is not known", base)
    return None


async def a_library_is_above_it(files: Files, classes: Classes, symbol: Sequence[Declaration]) -> Ground | None:
    """class Finder(ast.NodeVisitor): def visit_Call(self, node): ..."""
    plain = files.language_of(symbol[0]).exposure.plain_bases
    for base in await classes.foreign_bases(await _holders_with_bases(classes, symbol)):
        if not is_like(plain, base.name):
            return Ground(f"may be used by {base.name}, a library's base of its class", base)
    return None


async def a_base_learns_of_it(files: Files, classes: Classes, symbol: Sequence[Declaration]) -> Ground | None:
    """class Order(models.Model): ..."""
    own, exposure = symbol[0], files.language_of(symbol[0]).exposure
    if own.sort is not Sort.TYPE or not own.bases:
        return None
    above = [each for each in await classes.lineage([own]) if files.is_own(each.path)]
    ancestry = await classes.ancestry(above)
    unknown = (base for each in above for base in ancestry.of[each].unknown)
    bases = [
        each for each in (*await classes.foreign_bases([own]), *unknown) if not is_like(exposure.plain_bases, each.name)
    ]
    bases += (files.occurrence_of(each) for each in above if exposure.registers_heirs(files.document(each.path).text))
    return Ground(f"may be found among the heirs of {bases[0].name[:100]}", bases[0]) if bases else None


async def a_test_is_inherited(files: Files, classes: Classes, symbol: Sequence[Declaration]) -> Ground | None:
    """class OnDisk(StoreTests): ..., and each test of `StoreTests`, which need not lie in a test file."""
    own, testing = symbol[0], files.language_of(symbol[0]).testing
    if own.sort is Sort.TYPE and own.bases:
        bases = [each for each in await classes.lineage([own]) if each != own and files.is_own(each.path)]
        tests = (a_test(files, each) for some in (await classes.members(bases)).values() for each in some)
        if test := await in_thread(lambda _: next(filter(None, tests), None)):
            return Ground("inherits a test", test.place)
    for heir in await classes.heirs([own.owner]) if own.owner and is_like(testing.functions, own.name) else ():
        if testing.is_test_file(relative(heir.path, files.workspace)):
            return Ground("is a test that a class of a test file inherits", files.occurrence_of(heir))
    return None


async def _holders_with_bases(classes: Classes, symbol: Sequence[Declaration]) -> list[Declaration]:
    """The classes of a member that a base can know of, and the heirs that mix one of those with another class."""
    members = [each for each in symbol if each.is_member and "unshared" not in each.marks and not each.is_constructor]
    holders = await classes.holders(members)
    return [*sorted(holders), *await classes.joining(holders)] if holders else []


BY_KIN: Mapping[Need, KinRule] = {
    Need.OF_A_BASE: a_base_may_use_it,
    Need.UNDER_A_LIBRARY: a_library_is_above_it,
    Need.REGISTERED: a_base_learns_of_it,
    Need.INHERITED_TEST: a_test_is_inherited,
}
