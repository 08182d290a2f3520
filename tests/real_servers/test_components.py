"""Vue and Svelte, as `init` sets them up."""

import json
import os
from pathlib import Path

import pytest

from tests.support import servers
from tests.support.programs import only_programs

SHARED = {
    "package.json": '{"name": "trips", "type": "module"}',
    "tsconfig.json": '{"compilerOptions": {"strict": true, "module": "esnext", "moduleResolution": "bundler"}}',
    "src/units.ts": "export function toFeet(meters: number) { return meters * 3.28; }\n",
}
COMPONENTS = {
    "vue": {
        "src/TripCard.vue": "<script setup lang=\"ts\">\nimport { toFeet } from './units';\n"
        "defineProps<{ far: number }>();\nfunction show(n: number) { return toFeet(n); }\n</script>\n"
        '<template><p @click="show(1)">{{ toFeet(far) }}</p></template>\n',
        "src/App.vue": "<script setup lang=\"ts\">\nimport TripCard from './TripCard.vue';\n</script>\n"
        '<template><TripCard :far="1" />\n<trip-card :far="2"></trip-card></template>\n',
        "src/index.ts": "export { default as TripCard } from './TripCard.vue';\n",
    },
    "svelte": {
        "src/TripCard.svelte": "<script lang=\"ts\">\nimport { toFeet } from './units';\n"
        "let { far }: { far: number } = $props();\nfunction show(n: number) { return toFeet(n); }\n</script>\n"
        "<button onclick={() => show(1)}>{toFeet(far)}</button>\n",
        "src/App.svelte": "<script lang=\"ts\">\nimport TripCard from './TripCard.svelte';\n</script>\n"
        "<TripCard far={1} />\n<TripCard far={2}></TripCard>\n",
        "src/index.ts": "export { default as TripCard } from './TripCard.svelte';\n",
    },
}


def installed(name):
    return Path(servers.entry("svelte")["command"]).parents[1] / name


def create(project, kind):
    project.write(SHARED | COMPONENTS[kind] | {".gitignore": "node_modules\n"})
    (project / "node_modules").mkdir()
    os.symlink(installed(kind), project / "node_modules" / kind)
    return f"src/TripCard.{kind}", f"src/App.{kind}"


@pytest.mark.parametrize("kind", COMPONENTS)
async def test_scripts_templates_and_tags_are_linked_from_either_side(project, kind):
    card, app = create(project, kind)
    assert (await project.run("init")).status == 0
    assert (await project.run("doctor")).out.endswith("0 problems, 0 warnings\n")
    project.commit()
    async with project.mounted() as ask:

        async def lines(operation, **arguments):
            reply = await ask.call({"operation": operation, **arguments})
            assert (reply.is_error, reply.warnings) == (False, []), reply.text
            return reply.lines

        in_template = {"file_path": card, "line": 6, "symbol": "toFeet"}
        for where in ({"symbol": "toFeet"}, in_template):
            assert await lines("findReferences", **where) == {"src/units.ts:1", f"{card}:2", f"{card}:4", f"{card}:6"}
            assert await lines("incomingCalls", **where) == {f"{card}:4", f"{card}:6"}
            assert await lines("goToDefinition", **where) == {"src/units.ts:1"}
        assert "meters: number" in (await ask.call({"operation": "hover", **in_template})).text
        assert await lines("documentSymbol", file_path=card) <= {f"{card}:3", f"{card}:4"}
        assert await lines("outgoingCalls", symbol="show") == {"src/units.ts:1"}
        for where in ({"symbol": "TripCard"}, {"file_path": "src/index.ts", "line": 1, "character": 21}):
            assert await lines("findReferences", **where) == {"src/index.ts:1", f"{app}:2", f"{app}:4", f"{app}:5"}
        assert await lines("incomingCalls", symbol="TripCard") == {f"{app}:4", f"{app}:5"}
        assert await lines("readSymbol", symbol="TripCard") == {f"{card}:1"}
        assert await lines("diagnostics", file_path="src") == set()
        project.write({"src/units.ts": SHARED["src/units.ts"].replace("meters: number", "meters: number, n: 1")})
        assert await lines("diagnostics") == {f"{card}:4", f"{card}:6"}


async def test_vue_language_server_alone_is_told_its_cure_at_once(project):
    card, _ = create(project, "vue")
    async with project.mounted(servers.entry("vue-language-server")) as ask:
        reply = await ask.definition(f"{card}:6:toFeet")
    assert (reply.text.split(":")[0], "@vue/typescript-plugin" in reply.text) == ("LSP_SERVER_FAILED", True)


async def test_the_projects_own_plugin_is_taken_only_under_the_trust_rule(project, tmp_path, untrusted):
    create(project, "vue")
    older = servers.entry("typescript4")["command"]  # it has no plugin beside it
    environment = only_programs(tmp_path, {}, borrowed=["node"])
    os.symlink(older, Path(environment["PATH"], "typescript-language-server"))

    async def init():
        (project / ".dsh/lsp.json").unlink(missing_ok=True)
        return (await project.run("init", env=environment)).out, ".vue" in json.dumps(project.read(".dsh/lsp.json"))

    said, has_vue = await init()
    assert ("npm install -D @vue/typescript-plugin" in said, has_vue) == (True, False)
    (project / "node_modules/@vue").mkdir()
    os.symlink(installed("@vue/typescript-plugin"), project / "node_modules/@vue/typescript-plugin")
    await project.run("trust", "--remove")
    said, has_vue = await init()
    assert ("`dsh-lsp trust`" in said, has_vue) == (True, False)
    assert (await init())[1]  # the last `init` has trusted the project


@pytest.mark.parametrize("kind", COMPONENTS)
async def test_a_component_that_only_a_route_loads_is_not_dead(project, kind):
    create(project, kind)
    project.write(
        {
            f"src/About.{kind}": COMPONENTS[kind][f"src/App.{kind}"],
            "src/routes.ts": f"export const routes = [\n  {{ component: () => import('./About.{kind}') }},\n];\n",
        }
    )
    assert (await project.run("init")).status == 0
    project.commit()
    assert "src/routes.ts:2:" in (await project.run("references", "About")).out
