"""Kotlin: its names, its entry points and its tests."""

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Testing
from dsh_tool_lsp.code.languages.suites import JVM_SETTINGS


class KotlinNewNames(NewNames):
    reserved = (
        "as break class continue do else false for fun if in interface is null object package return super this "
        "throw true try typealias typeof val var when while "
    )


class KotlinExposure(Exposure):
    interfaces_need_a_method = True


class KotlinTesting(Testing):
    files = r"(Tests?|Spec)\.kt$"
    marks = r"@\w*Test\b"
    settings = JVM_SETTINGS
