"""How Maven and Gradle run the tests of Java and Kotlin."""

import os
from xml.etree import ElementTree

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.runners import (
    RunnerCall,
    Runners,
    Specimen,
    SpecimenReader,
    folder_with,
    path_argument,
    program_argument,
)

_GRADLE_BUILDS, _GRADLE_SETTINGS = ("build.gradle", "build.gradle.kts"), ("settings.gradle", "settings.gradle.kts")
_IN_ANY_MODULE = "-Dsurefire.failIfNoSpecifiedTests=false"


class JvmRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        folder = folder_with(["pom.xml", *_GRADLE_BUILDS, *_GRADLE_SETTINGS], file.path, premises)
        names = tuple(".".join([*file.package, each]) for each in _test_classes(file))
        if folder is None or not names:
            return None
        build = _maven if premises.has(folder, "pom.xml") else _gradle
        return build(file.path, names, folder, premises)


def _test_classes(file: Specimen) -> list[str]:
    """Beside the class that the file is named for, the others are mostly what its tests work on."""
    classes, stem = file.concrete_classes(), os.path.splitext(os.path.basename(file.path))[0]
    if all(each.text != stem for each in file.captured("class")):
        return classes
    return [each for each in classes if each == stem or each.endswith(("Test", "Tests", "Spec"))]


def _program(wrapper: str, installed: str, folder: str, premises: Premises) -> tuple[str, ...]:
    home = folder_with([wrapper], os.path.join(folder, "_"), premises)
    if home is None:
        return (installed,)
    path = os.path.join(home, wrapper)
    name = program_argument(path, folder)
    return (name,) if os.access(path, os.X_OK) else ("sh", name)


def _said(folder: str, tag: str, premises: Premises) -> list[str]:
    """The texts of a pom's elements at a path, in which `//` stands for any steps."""
    try:
        pom = ElementTree.fromstring(premises.read(folder, "pom.xml"))
    except (ElementTree.ParseError, ValueError):
        return []
    steps = "/".join(each and f"{{*}}{each}" for each in tag.split("/"))
    return [(each.text or "").strip() for each in pom.iterfind(f"./{steps}")]


def _maven(path: str, classes: tuple[str, ...], module: str, premises: Premises) -> RunnerCall | None:
    """A module is built from the top, with those that it needs: they may be in no repository."""
    poms = [module]
    for above in premises.own_folders_above(module):
        listed = {os.path.normpath(os.path.join(above, each)) for each in _said(above, "modules/module", premises)}
        if not listed.isdisjoint(poms):
            poms.append(above)
    top, switches = poms[-1], ("properties/skipTests", "properties/maven.test.skip", "build//configuration/skipTests")
    if any("true" in _said(each, switch, premises) for each in poms for switch in switches):
        return None
    plugins = [name for each in poms for name in _said(each, "build/plugins/plugin/artifactId", premises)]
    if "maven-failsafe-plugin" in plugins and classes[0].endswith(("IT", "ITCase")):
        return None  # it needs the later phases of the build, which may start and deploy things
    words = [*_program("mvnw", "mvn", top, premises), "test"]
    if top != module:
        # No test is found in the other modules, so Maven cannot be left to object if it finds none in this one.
        own = [each.split("}/")[-1] for pom in poms for each in _said(pom, "build/testSourceDirectory", premises)]
        sources = own[:1] or ["src/test/java", "src/test/kotlin"]
        if not relative(path, module).startswith(tuple(f"{each.rstrip('/')}/" for each in sources)):
            return None
        words += ["-pl", path_argument(module, top), "-am", _IN_ANY_MODULE]
    elif _said(module, "modules/module", premises):
        words.append("--non-recursive")
    return RunnerCall(top, tuple(words), classes, list_option="-Dtest=")


def _gradle(path: str, classes: tuple[str, ...], folder: str, premises: Premises) -> RunnerCall | None:
    """By custom, a set of sources is tested by the task of its name. Gradle fails if that finds no such test."""
    before, is_usual, after = f"/{relative(path, folder)}".partition("/src/")
    project, task = (folder + before.replace("/", os.sep), after.partition("/")[0]) if is_usual else (folder, "test")
    if premises.has(project, "src/main/AndroidManifest.xml"):
        task = "testDebugUnitTest" if task == "test" else ""
    task = "jvmTest" if task == "commonTest" else task
    if not task.isalnum() or not task.lower().endswith("test"):
        return None
    top = folder_with(_GRADLE_SETTINGS, path, premises) or folder
    # A project's name need not be its folder's. At the top, a task with no colon is that of every project.
    where = [f":{task}"] if project == top else ["-p", path_argument(project, top), task]
    words = (*_program("gradlew", "gradle", top, premises), *where)
    return RunnerCall(top, words, tuple(f"--tests={each}" for each in classes))
