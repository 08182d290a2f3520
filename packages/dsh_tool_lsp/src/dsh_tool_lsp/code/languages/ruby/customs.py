"""Ruby: its names, its entry points and its tests."""

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Testing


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
    functions = r"test_\w*|setup|teardown"
    calls = r"(?m)^[ \t]*(it|test|specify)[ (]"
