"""C#: `dotnet test`."""

from pathlib import Path

from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.runners import (
    RunnerCall,
    Runners,
    SettingsTable,
    Specimen,
    SpecimenReader,
    path_argument,
)


class CSharpRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        """Only with VSTest's SDK: without it the command passes with no test, or takes other options."""
        above = premises.own_folders_above(file.path)
        folder = next((each for each in above if any(Path(each).glob("*.csproj"))), None)
        if folder is None or not (classes := file.concrete_classes()):
            return None
        project, *others = Path(folder).glob("*.csproj")
        settings = premises.read(folder, "*.csproj") + "".join(
            premises.read(each, "Directory.Build.*") for each in above
        )
        has_new_runner = any(SettingsTable.read(each, "global.json")["test"].string("runner") for each in above)
        if others or has_new_runner or "Microsoft.NET.Test.Sdk" not in settings:
            return None
        wanted = "|".join(f"FullyQualifiedName~{each}" for each in classes)
        return RunnerCall(
            premises.top,
            ("dotnet", "test", path_argument(str(project), premises.top)),
            ("--filter", wanted, "--", "RunConfiguration.TreatNoTestsAsError=true"),
            batch=file.path,
        )
