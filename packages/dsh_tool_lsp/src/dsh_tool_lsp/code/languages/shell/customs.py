"""The shell: its names, its entry points and its tests."""

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.suites import SuiteFile


class ShellNewNames(NewNames):
    pattern = r"[A-Za-z_][A-Za-z_0-9]*"
    reserved = "case coproc do done elif else esac fi for function if in select then time until while"
    functions_stand_apart = True


class ShellExposure(Exposure):
    entry_points = r"main|command_not_found_handler?|setup|teardown"
    dispatch_in_file = r"(?m)\beval\s|(^|[;&|]|\bthen|\bdo)[ \t]*\"?\$\{?[@\w]"

    def is_plain_value(self, sight: Sight) -> bool:
        """The shell and any program may read a variable."""
        return False


class ShellTesting(Testing):
    files = r"\.bats$|(_test|(^|/)test[-_][^/]*)\.(ba)?sh$"
    functions = r"test\w*"
    calls = r"(?m)^@(test) "
    shared_files = (SuiteFile(r"setup_suite\.bash"),)
