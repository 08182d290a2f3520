"""What a change of parameters must heed. Where each part of a list stands comes from `signatures.scm`."""

import re
from collections.abc import Iterator

from dsh_tool_lsp.code.languages.statements import Taken
from dsh_tool_lsp.code.languages.values import Declaration, Span
from dsh_tool_lsp.code.languages.words import blanked

_LINE = re.compile(r".*\n")
_MARGIN = re.compile(r"[ \t]*(?:\*(?!/)|//[/!]?)?[ \t]*")
_CLOSES_A_COMMENT = re.compile(r"\*/|\"\"\"|'''")


class Signatures:
    """As it stands, this is for a language whose parameters cannot be changed."""

    around_parameter = ("", "")
    """What makes a whole file of one parameter."""
    around_call = ("", "")
    """The same for a call."""
    margins = ""
    """A pattern for what continues a call on its next line, inside a macro or a comment."""
    has_doc_tests = False
    """Whether a call in a comment or a string may be one that a tool runs."""
    runs_strings = False
    """Whether a program may run code that it has put together in a string."""
    parameter_tag = r"[@\\]param(?:\[[a-z, ]+\])? +(?:\{.*\} +)?\[?NAME\b"
    """A pattern for how the documentation of the parameter NAME begins."""
    zone_signs = ("", "")
    """What ends the parameters that are given by position alone, and what begins those given by keyword alone."""
    names_all_or_none = False
    """Whether a list that gives only types must do so for each parameter."""
    first_is_receiver = False
    """Whether the first parameter of a method stands for its object, whatever it is called."""
    unbound_sign = ""
    """After this sign, a method is given its receiver as the first argument."""
    unbound_through_types = False
    """Whether the same holds after the name of a type."""
    method_reference_sign = ""
    """What makes any method the implementation of an interface that has only one."""
    omitted = ""
    """The argument that stands for none. A language with one lets any call give too few or too many."""
    defaults_run_at_calls = False
    """Whether a default is worked out for each call, and not once."""
    only_prototypes_have_defaults = False
    """Whether a function that is declared twice gives its defaults only the first time."""
    arguments_move = False
    """Whether a variable that is given as an argument may be gone for the arguments after it."""
    adds_imports = False
    """Whether an import of one file can be written into another."""
    needs_last_comma = False
    """Whether a list that closes on a line of its own must end in a comma."""

    @property
    def is_supported(self) -> bool:
        return any(self.around_parameter)

    def takes_arguments_of_class(self, declaration: Declaration) -> bool:
        """Whether a call of its class gives it the arguments."""
        return declaration.is_constructor

    def standard_import(self, name: str, *, is_qualifier: bool) -> Taken | None:
        """Of the language's own library, for a name that the project does not have."""
        return None

    def no_parameters(self, path: str) -> str:
        """What stands in an empty list."""
        return ""

    def without_default(self, name: str, before_default: str) -> str:
        """An optional parameter, for a declaration that may give no default."""
        return before_default

    def made_required(self, text: str) -> str:
        """With `omitted`: an optional parameter that has no default, once a call must give it, if only as that."""
        return text

    def without_margins(self, text: str) -> str:
        """Nothing moves."""
        return re.sub(self.margins, lambda match: blanked(match[0]), text) if self.margins else text

    def documenting(self, text: str, comment: Span, name: str) -> Iterator[Span]:
        """The whole lines of a comment that tell of one parameter, unless they share a line with its end."""
        tag = re.compile(self.parameter_tag.replace("NAME", re.escape(name)))
        lines = list(_LINE.finditer(text, comment[0], comment[1]))[1:]
        for index, line in enumerate(lines):
            if tag.match(line[0], _depth_of(line[0])) and not _CLOSES_A_COMMENT.search(line[0]):
                end = line.end()
                for further in lines[index + 1 :]:
                    if not self._continues(further[0], _depth_of(line[0])):
                        break
                    end = further.end()
                if not self._continues(text[end : comment[1]].partition("\n")[0], _depth_of(line[0])):
                    yield line.start(), end

    def _continues(self, line: str, depth: int) -> bool:
        return _depth_of(line) > depth and bool(_CLOSES_A_COMMENT.sub("", line[_depth_of(line) :]).strip())


def _depth_of(line: str) -> int:
    margin = _MARGIN.match(line)
    return margin.end() if margin else 0
