"""Ruby: its names, its entry points and its tests."""

from collections.abc import Iterable

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Testing
from dsh_tool_lsp.code.languages.suites import SuiteFile, options_given


class RubyNewNames(NewNames):
    reserved = (
        "alias and begin break case class def do else elsif end ensure false for if in module next nil not or redo "
        "rescue retry return self super then true undef unless until when while yield "
    )
    special_members = "initialize|method_missing"


class RubyExposure(Exposure):
    dispatch_in_class = r"\b(public_)?send\(?\s*+(?![:\"']\w)"
    registering = r"\bself\.inherited\b"


class RubyTesting(Testing):
    files = r"(_spec|_test|(^|/)test_[^/]*)\.rb$"
    preparing = r"setup|teardown"
    functions = rf"test_\w*|{preparing}"
    calls = r"(?m)^[ \t]*(it|test|specify)[ (]"
    shared_files = (SuiteFile(r"(spec|rails|test)_helper\.rb"),)
    settings = (SuiteFile(r"\.rspec|Gemfile(\.lock)?|[^/]+\.gemspec"),)

    def loaded_by(self, path: str, text: str) -> Iterable[str]:
        return options_given("-r|--require", text) if path.endswith(".rspec") else ()
