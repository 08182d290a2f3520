"""C and C++: its names, its entry points and its tests."""

import re
from collections.abc import Collection
from pathlib import Path

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Testing, head_of
from dsh_tool_lsp.code.languages.values import Declaration


def _has_c_linkage(declaration: Declaration, text: str) -> bool:
    block = text.rfind('extern "C" {', 0, declaration.offset)
    is_open = block >= 0 and text.count("{", block, declaration.offset) > text.count("}", block, declaration.offset)
    return not declaration.is_member and (is_open or 'extern "C"' in head_of(declaration, text))


class CppNewNames(NewNames):
    reserved = (
        "alignas alignof and asm auto bool break case catch char class concept const consteval constexpr constinit "
        "continue decltype default delete do double else enum explicit export extern false float for friend goto "
        "if inline int long mutable namespace new noexcept not nullptr operator or private protected public "
        "register requires restrict return short signed sizeof static static_assert struct switch template this "
        "throw true try typedef typeid typename union unsigned using virtual void volatile while xor "
    )


class CppExposure(Exposure):
    entry_points = (
        r"w?main|(Dll|Win|wWin)Main|(PyInit|Java|JNI|luaopen|Init)_\w+|LLVMFuzzer\w+|\w+_IRQHandler|[A-Z\d_]+"
    )
    callbacks = (
        r"c?r?(begin|end)|size|empty|data|swap|get|push_(back|front)|insert|(try_|un)?lock(_shared)?|(de)?allocate|"
        r"await_\w+|what|min|max|PrintTo"
    )

    def is_entry_point(self, declaration: Declaration, text: str) -> bool:
        """A system's header may read a macro, and a library finds some functions through their arguments.

        What C++ defines with C's linkage is there for another language to call.
        """
        if declaration.path.endswith((".cc", ".cpp", ".cxx")) and _has_c_linkage(declaration, text):
            return True
        is_marked = bool(re.search(r"__attribute__|__declspec|\[\[|\btemplate\s*<\s*>", head_of(declaration, text)))
        is_found_by_argument = declaration.name in ("swap", "PrintTo", "to_json", "from_json", "hash_value")
        is_named = super().is_entry_point(declaration, text)
        return declaration.kind == "macro" or is_marked or is_found_by_argument or is_named

    def is_plain_value(self, declaration: Declaration, text: str) -> bool:
        """Any other may have a constructor that does something."""
        is_built_in = re.search(
            r"\b(int|char|bool|long|short|float|double|unsigned|\w+_t)\b", head_of(declaration, text)
        )
        return bool(is_built_in) and super().is_plain_value(declaration, text)

    def is_exported(self, declaration: Declaration, text: str, importers: Collection[str]) -> bool:
        return "include" in Path(declaration.path).parts


class CppTesting(Testing):
    files = r"(^|/)(test[-_][^/]*|[^/]*[-_](unit)?tests?|[^/]*Tests?)\.(c|cc|cpp|cxx)$"
    calls = r"(?m)^((?:TYPED_)?TEST\w*|SCENARIO|BOOST_\w+_TEST_CASE)\s*\("
