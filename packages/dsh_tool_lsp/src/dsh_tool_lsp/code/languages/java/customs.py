"""Java: its names, its entry points and its tests."""

from collections.abc import Collection, Mapping
from pathlib import Path

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.suites import JVM_SETTINGS
from dsh_tool_lsp.code.languages.values import Sort


class JavaNewNames(NewNames):
    pattern = r"(?:[^\W\d]|\$)[\w$]*"
    reserved = (
        "_ abstract assert boolean break byte case catch char class const continue default do double else enum "
        "extends false final finally float for goto if implements import instanceof int interface long native new "
        "null package private protected public return short static strictfp super switch synchronized this throw "
        "throws transient true try void volatile while "
    )
    functions_stand_apart = True
    special_members = r"toString|hashCode|finalize|(read|write)(Object|Resolve|Replace)"

    def moves(self, sight: Sight, name: str, files: Collection[str]) -> Mapping[str, str]:
        declaration = sight.declaration
        path = Path(declaration.path)
        names_its_file = declaration.sort is Sort.TYPE and not declaration.containers and path.stem == declaration.name
        return {declaration.path: str(path.with_stem(name))} if names_its_file else {}


class JavaExposure(Exposure):
    protocols = r"(get|set|is)[A-Z]\w*|(read|write)(Object\w*|Resolve|Replace)|valueOf|finalize|clone"
    open_parameters = r"\b(Object|Class|Type|[A-Z])\b"
    plain_takers = (
        r"print(f|ln)?|format|append|valueOf|toString|equals|hash(Code)?|requireNonNull|assert\w*|arraycopy|copyOf|"
        r"add(All)?|put\w*|get\w*|set|remove|contains\w*|indexOf|push|offer|of\w*|asList|singleton\w*|"
        r"debug|info|warn|error|\w*Exception"
    )
    interfaces_need_a_method = True
    plain_bases = r"Object|Serializable|Cloneable|\w*(Exception|Error)"
    dispatch_in_class = r"get(Declared)?Methods\(|get(Declared)?Method\(\s*[^\"\s]"

    def is_open_to_libraries(self, member: Sight) -> bool:
        """Serializers read private fields too."""
        return member.declaration.sort is Sort.VARIABLE or "exported" in member.head.modifiers

    def is_entry_point(self, sight: Sight) -> bool:
        return sight.declaration.name in ("main", "premain", "agentmain") or "entry" in sight.head.modifiers


class JavaTesting(Testing):
    files = r"(^|/)(Test\w*|\w*(Tests?|IT|TestCase))\.java$"
    preparing = r"setUp|tearDown"
    functions = rf"test\w*|{preparing}"
    marks = r"@(\w*Test|TestFactory)\b"
    settings = JVM_SETTINGS
