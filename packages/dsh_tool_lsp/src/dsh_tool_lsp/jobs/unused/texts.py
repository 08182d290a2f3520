"""Text that may be run all the same."""

from dsh_tool_lsp.code.languages.values import Role
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.account.paths import is_our_configuration, is_prose

_NEAR = 40
_LOCK_FILES = (".lock", "-lock.json", "-lock.yaml")


def may_be_run(place: Occurrence, role: Role, subject: Subject) -> bool:
    """For what the judge calls text. A string may be code that a program writes, and so may a file of settings."""
    if subject.unnamed_module and place.path != subject.unnamed_module:
        return False
    if role.text == "a string":
        return not role.in_documentation and (place.before(1) == "." or place.after(1) == "(")
    is_inert = is_prose(place.path) or is_our_configuration(place.path) or place.path.endswith(_LOCK_FILES)
    is_a_folder = place.before(1) == place.after(1) == "/"
    return role.text != "a comment" and not (is_inert or is_a_folder or _is_in_a_sentence(place))


def _is_in_a_sentence(place: Occurrence) -> bool:
    """With two plain words on either side."""
    before, after = place.before(_NEAR).split(" ")[-3:], place.after(_NEAR).split(" ")[:3]
    return before[-1] == after[0] == "" and sum(map(str.isalpha, before + after)) == 4
