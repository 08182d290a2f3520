"""C and C++: its names, its entry points and its tests."""

from collections.abc import Collection

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.suites import SuiteFile


class CppNewNames(NewNames):
    reserved = (
        "alignas alignof and asm auto bool break case catch char class concept const consteval constexpr constinit "
        "continue decltype default delete do double else enum explicit export extern false float for friend goto "
        "if inline int long mutable namespace new noexcept not nullptr operator or private protected public "
        "register requires restrict return short signed sizeof static static_assert struct switch template this "
        "throw true try typedef typeid typename union unsigned using virtual void volatile while xor "
    )
    special_functions = "main"


class CppExposure(Exposure):
    entry_points = (
        r"w?main|(Dll|Win|wWin)Main|(PyInit|Java|JNI|luaopen|Init)_\w+|LLVMFuzzer\w+|\w+_IRQHandler|[A-Z\d_]+"
    )
    reflects = False
    protocols = (
        r"c?r?(begin|end)|size|empty|data|swap|get|push_(back|front)|insert|(try_|un)?lock(_shared)?|(de)?allocate|"
        r"await_\w+|what|min|max|PrintTo"
    )

    def is_entry_point(self, sight: Sight) -> bool:
        """A system's header may read a macro, and a library finds some functions through their arguments.

        What C++ defines with C's linkage is there for another language to call.
        """
        own = sight.declaration
        if own.path.endswith((".cc", ".cpp", ".cxx")) and "foreign" in sight.head.modifiers:
            return True
        is_found_by_argument = own.name in ("swap", "PrintTo", "to_json", "from_json", "hash_value")
        return own.kind == "macro" or is_found_by_argument or super().is_entry_point(sight)

    def is_plain_value(self, sight: Sight) -> bool:
        """One of any but a built-in type may have a constructor that does something."""
        return "plain" in sight.head.modifiers and super().is_plain_value(sight)

    def is_exported(self, sight: Sight, importers: Collection[str]) -> bool:
        return "include" in sight.folders


class CppTesting(Testing):
    files = r"(^|/)(test[-_][^/]*|[^/]*[-_](unit)?tests?|[^/]*Tests?)\.(c|cc|cpp|cxx)$"
    calls = r"(?m)^((?:TYPED_)?TEST\w*|SCENARIO|BOOST_\w+_TEST_CASE)\s*\("
    settings = (SuiteFile(r"CMakeLists\.txt|meson\.build"),)
