"""Which declarations of one name are one thing, and which are overloads."""

from dsh_tool_lsp.code.languages.record import Language, stem_of
from dsh_tool_lsp.code.languages.values import Declaration, Sort


def signature(declaration: Declaration, language: Language) -> tuple[str, ...] | None:
    """What tells a function from its overloads, in a language that has them."""
    return declaration.parameters if language.names.overloads else None


def are_twins(one: Declaration, other: Declaration, language: Language) -> bool:
    """Whether two declarations are one thing written twice: for two builds, or in a stub."""
    if language.new_names.can_coexist(one, other):  # as a field and its getter
        return False
    if language.visibility.locals_keep_to_blocks and _is_a_local(one) and not (one.conditional and other.conditional):
        return False  # one shadows the other, as in `let size = size + 1`
    if one.identity == other.identity:
        differ = signature(one, language) != signature(other, language)
        return not differ or one.conditional or other.conditional
    if one.scope or other.scope or one.is_member != other.is_member:
        return False
    return _is_stub_for(one, other, language) or _is_stub_for(other, one, language)


def _is_a_local(declaration: Declaration) -> bool:
    is_a_value = declaration.sort in (Sort.VARIABLE, Sort.PARAMETER)
    return is_a_value and declaration.scope is not None and not declaration.is_member


def _is_stub_for(stub: Declaration, real: Declaration, language: Language) -> bool:
    """By their files alone, since the classes of a stub often have other names."""
    return language.names.stub_of(real.path) is None and language.names.stub_of(stub.path) == stem_of(real.path)


def fullness(declaration: Declaration, language: Language) -> tuple[bool, int]:
    """For sorting: a body goes before a prototype or a stub, and a long one before a short one."""
    is_stub = language.names.stub_of(declaration.path) is not None
    length = declaration.lines[1] - declaration.lines[0] if declaration.sort is not Sort.VARIABLE else 0
    return is_stub or "prototype" in declaration.marks, -length
