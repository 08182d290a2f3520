"""The pydantic-ai example, with a scripted model."""

import pytest

from tests.support import languages
from tests.support.mcp_pipe import McpPipe

pytest.importorskip("pydantic_ai", reason="needs the dependency group pydantic-ai")

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from examples.pydantic_agent import agent


def model(messages, info):
    """Call the tool if there is one, and repeat what it said."""
    if not info.function_tools:
        return ModelResponse([TextPart("I have no tool.")])
    if len(messages) == 1:
        [tool] = info.function_tools
        assert tool.parameters_json_schema["required"] == ["operation"]
        return ModelResponse(
            [ToolCallPart(tool.name, McpPipe.call("findReferences", languages.Python.use)["arguments"])]
        )
    return ModelResponse([TextPart(messages[-1].parts[0].content)])


async def test_real_references_reach_the_model(project):
    code = languages.create(project, "ty")
    said = await agent.run(FunctionModel(model), "Who calls measure?", project.configure(code.entry()).root)
    assert [line.partition(": ")[0] for line in said.split("\n")] == code.expected()


async def test_with_no_enabled_server_the_model_is_offered_no_tool(project):
    project.configure({"enabled": False})
    assert await agent.run(FunctionModel(model), "Who calls measure?", project.root) == "I have no tool."
