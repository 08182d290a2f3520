"""The needs that a declaration's own file shows. Each rule has an example. All of it blocks."""

from collections.abc import Callable, Mapping

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.leads import decorators_of
from dsh_tool_lsp.code.source.tests import is_test
from dsh_tool_lsp.meaning.unwritten.needs import Ground, Need

SightRule = Callable[[Files, Declaration], Ground | None]


def a_test(files: Files, own: Declaration) -> Ground | None:
    """def test_total(): ..."""
    if is_test(own, files.document(own.path), relative(own.path, files.workspace)):
        return Ground("is run by a test runner", files.occurrence_of(own))
    return None


def an_entry_point(files: Files, own: Declaration) -> Ground | None:
    """func main() {}"""
    home = files.document(own.path)
    if own.offset in home.facts.exported or home.language.exposure.is_entry_point(files.sight_of(own)):
        return Ground("may be an entry point", files.occurrence_of(own))
    return None


def a_decorator_takes_it(files: Files, own: Declaration) -> Ground | None:
    """@app.route("/")"""
    home = files.document(own.path)
    for each in decorators_of(own, home):
        if not home.language.calling.is_plain_decorator(each.name):
            return Ground(f"is taken by the decorator {each.name[:100]}, which may have it called from elsewhere", each)
    return None


def the_language_calls_it(files: Files, own: Declaration) -> Ground | None:
    """def __len__(self): ..."""
    if own.sort is Sort.FUNCTION and files.language_of(own).calling.is_implicit(own):
        words = "is called without its name being written, by the language or through a library's interface"
        return Ground(words, files.occurrence_of(own))
    return None


def a_protocol_names_it(files: Files, own: Declaration) -> Ground | None:
    """Object readResolve() {}"""
    if own.is_constructor or (own.is_member and is_like(files.language_of(own).exposure.protocols, own.name)):
        return Ground("bears a name that the language's own library looks for in any object", files.occurrence_of(own))
    return None


def it_defines_its_type(files: Files, own: Declaration) -> Ground | None:
    """interface Task { void work(); }"""
    home, owner = files.document(own.path), own.owner
    if owner is None:
        return None
    ground = Ground("decides what fits its type, though nothing calls it", files.occurrence_of(owner))
    if "checked" in home.head_of(owner).modifiers:
        return ground
    if not home.language.exposure.interfaces_need_a_method or owner.kind != "interface" or "getter" in own.marks:
        return None
    methods = (each for each in home.facts.declarations if each.owner == owner and each.sort is Sort.FUNCTION)
    abstract = (each for each in methods if not home.head_of(each).has_body)
    return ground if [each for each in abstract if not home.language.calling.is_implicit(each)] == [own] else None


def data(files: Files, own: Declaration) -> Ground | None:
    """class Row: price: int"""
    is_a_field = own.is_member and own.sort is not Sort.FUNCTION and own.kind != "class"
    exposure = files.language_of(own).exposure
    if is_a_field or (own.sort is Sort.VARIABLE and not exposure.is_plain_value(files.sight_of(own))):
        return Ground("is data that may be read unnamed, or whose making has an effect", files.occurrence_of(own))
    return None


def it_may_serve_a_library(files: Files, own: Declaration) -> Ground | None:
    """func (f File) Read(p []byte) (int, error)"""
    if own.is_member and own.sort is Sort.FUNCTION and files.language_of(own).calling.may_serve_a_library(own):
        words = "may be called without its name being written here, through a library's interface"
        return Ground(words, files.occurrence_of(own))
    return None


AT_SIGHT: Mapping[Need, SightRule] = {
    Need.TEST: a_test,
    Need.ENTRY_POINT: an_entry_point,
    Need.DECORATED: a_decorator_takes_it,
    Need.IMPLICIT: the_language_calls_it,
    Need.PROTOCOL: a_protocol_names_it,
    Need.DEFINES_ITS_TYPE: it_defines_its_type,
    Need.DATA: data,
    Need.LIBRARY_INTERFACE: it_may_serve_a_library,
}
