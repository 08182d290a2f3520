"""Java with a build, with its libraries, and with Lombok."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support import servers
from tests.support.servers import needs

PATIENCE = 240_000  # a JVM starts slowly beside other tests
REPOSITORY, LOMBOK = Path("/usr/share/maven-repo"), Path("/usr/share/java/lombok.jar")
GSON = REPOSITORY / "com/google/code/gson/gson/debian"
MAVEN_PLUGINS = [("maven-compiler-plugin", "3.10.1"), ("maven-resources-plugin", "3.3.0")]
USER = {
    "src/main/java/app/A.java": "package app;\n"
    "class A { String f() { return new com.google.gson.Gson().toJson(1); } }\n"
}


def pom(inside):
    return f"<project><modelVersion>4.0.0</modelVersion>{inside}</project>"


def artifact(group, name, version):
    return f"<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADLE_USER_HOME", str(tmp_path / "gradle"))


async def test_a_build_that_cannot_resolve_is_read_as_a_plain_tree_with_its_modules(project):
    parent = f"<parent>{artifact('nowhere', 'parent', 1)}</parent>"
    project.write(
        {
            "pom.xml": pom(
                f"{parent}<artifactId>all</artifactId><modules><module>a</module><module>b</module></modules>"
            ),
            **{f"{name}/pom.xml": pom(f"{parent}<artifactId>{name}</artifactId>") for name in "ab"},
            "a/src/main/java/module-info.java": "module a { exports fleet; }\n",
            "b/src/main/java/module-info.java": "module b { requires a; requires java.sql; }\n",
            "a/src/main/java/fleet/Van.java": "/*\n */package fleet;\npublic class Van { public void go() {} }\n",
            "b/src/main/java/app/Depot.java": "package app;\nclass Depot { java.sql.Date day;\n"
            "  void f(fleet.Van van) { van.go(); } }\n",
        }
    )
    async with project.mounted(servers.entry("jdtls"), timeoutMs=PATIENCE) as ask:
        uses = await ask.call({"operation": "findReferences", "symbol": "Van.go"})
        problems = await ask.call({"operation": "diagnostics", "file_path": "b/src/main/java/app/Depot.java"})
    assert uses.places == ["a/src/main/java/fleet/Van.java:3:32", "b/src/main/java/app/Depot.java:3:31"]
    assert (len(uses.warnings), "as a plain tree" in uses.warnings[0]) == (1, True)
    assert problems.text.startswith("No problems were found in what was checked.")


async def check_gson_is_known(project, entry):
    project.write(USER | {"src/main/resources/a.txt": ""}).configure(entry, tool={"timeoutMs": PATIENCE}).commit()
    async with project.mounted() as ask:
        found = await ask.definition("src/main/java/app/A.java:2:toJson")
        problems = await ask.call({"operation": "diagnostics", "file_path": "src/main/java/app/A.java"})
    assert all("/com/google/gson/Gson.java:" in place and ":1:1" not in place for place in found.sure), found.text
    assert (bool(found.places), problems.text) == (True, "No problems.")
    assert project.status() == ""


def dangling(folder, names):
    return [name for name in names if not os.path.exists(os.path.join(folder, name))]


async def test_a_maven_build_that_resolves(project, tmp_path):
    for name, version in MAVEN_PLUGINS:
        needs(REPOSITORY / "org/apache/maven/plugins" / name / version)
    needs(GSON)
    repository = shutil.copytree(needs(REPOSITORY), tmp_path / "repository", ignore=dangling)
    (tmp_path / "settings.xml").write_text(f"<settings><localRepository>{repository}</localRepository></settings>")
    plugins = (artifact("org.apache.maven.plugins", *each) for each in MAVEN_PLUGINS)
    build = f"<build><plugins>{''.join(f'<plugin>{each}</plugin>' for each in plugins)}</plugins></build>"
    gson = f"<dependencies><dependency>{artifact('com.google.code.gson', 'gson', 'debian')}</dependency></dependencies>"
    project.write({"pom.xml": pom(artifact("g", "a", 1) + gson + build)})
    settings = {"java.configuration.maven.userSettings": str(tmp_path / "settings.xml")}
    await check_gson_is_known(project, servers.entry("jdtls", configuration=settings))


async def test_a_gradle_build(project, monkeypatch):
    entry = servers.entry("jdtls")
    gradle = needs(Path(entry["command"]).parents[1] / "gradle/bin/gradle")
    needs(GSON)
    monkeypatch.setenv("PATH", str(gradle.parent), prepend=os.pathsep)
    script = f'plugins {{ id "java" }}\nrepositories {{ maven {{ url = "{needs(REPOSITORY).as_uri()}" }} }}\n'
    project.write({"buildSrc/src/main/java/Rule.java": "class Rule {}\n"})
    project.write({"build.gradle": script + 'dependencies { implementation "com.google.code.gson:gson:debian" }\n'})
    await check_gson_is_known(project, entry)


async def test_a_place_in_the_jdk_is_a_file_that_can_be_read_and_asked_about(project):
    project.write({"src/A.java": "class A {\n  String f() { return String.valueOf(1); }\n}\n"})
    async with project.mounted(servers.entry("jdtls"), timeoutMs=PATIENCE, followDependencies=True) as ask:
        [place] = (await ask.call({"operation": "outgoingCalls", "symbol": "A.f"})).sure
        assert "/java/lang/String.java:" in place
        assert "valueOf(int" in (await ask.hover(place)).text
        source = await ask("readSymbol", place)
    assert "return Integer.toString(i);" in source.text


VAN = {
    "src/Van.java": "import lombok.*;\n@Data @Builder class Van { private String plate; }\n",
    "src/Use.java": 'class Use { String f(Van van) {\n  van.setPlate("");\n  Van.builder().plate("");\n'
    "  return van.getPlate() + getPlate(); }\n  String getPlate() { return null; } }\n",
}
ACCESSORS = ["src/Use.java:2:7", "src/Use.java:3:17", "src/Use.java:4:14"]


async def test_lomboks_accessors_are_a_fields_references(project):
    project.write(VAN | {"lib/lombok.jar": needs(LOMBOK).read_bytes()})
    async with project.mounted(servers.entry("jdtls"), timeoutMs=PATIENCE) as ask:
        uses = await ask.call({"operation": "findReferences", "symbol": "Van.plate"})
        problems = await ask.call({"operation": "diagnostics", "file_path": "src/Use.java"})
    assert (uses.sure, problems.text) == ([*ACCESSORS, "src/Van.java:2:43"], "No problems.")


async def test_lomboks_jar_is_not_run_without_trust(project, home, untrusted):
    project.write(VAN | {"lib/lombok.jar": needs(LOMBOK).read_bytes()}).configure(servers.entry("jdtls"))
    document = project.read(".dsh/lsp.json").replace("{", f'{{"tool": {{"timeoutMs": {PATIENCE}}},', 1)
    (home / "lsp.json").write_text(document)
    (project / ".dsh/lsp.json").unlink()
    async with project.mounted() as ask:
        uses = await ask.call({"operation": "findReferences", "symbol": "Van.plate"})
    assert (sorted(uses.possible), "`dsh-lsp trust`" in uses.warnings[0]) == (ACCESSORS, True)
