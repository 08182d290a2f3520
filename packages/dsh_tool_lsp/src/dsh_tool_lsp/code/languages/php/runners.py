"""PHP: PHPUnit and Pest."""

import os

from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.runners import (
    RunnerCall,
    Runners,
    SettingsTable,
    Specimen,
    SpecimenReader,
    folder_with,
    path_argument,
)


class PhpRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        """One file at a time, since PHPUnit 9 runs the first that it is given and passes over the rest."""
        for folder in premises.own_folders_above(file.path):
            manifest = SettingsTable.read(folder, "composer.json")
            vendor = manifest["config"].string("vendor-dir") or "vendor"
            programs = os.path.join(folder, manifest["config"].string("bin-dir") or f"{vendor}/bin")
            picks = (path_argument(file.path, folder),)
            for name in ("pest", "simple-phpunit", "phpunit"):
                if premises.has(programs, name) and not premises.has(folder, "codeception.yml"):
                    words = ("php", path_argument(os.path.join(programs, name), folder))
                    return RunnerCall(folder, words, picks, batch=file.path)
        folder_of_settings = folder_with(["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"], file.path, premises)
        if folder_of_settings is None:
            return None
        picks = (path_argument(file.path, folder_of_settings),)
        return RunnerCall(folder_of_settings, ("phpunit",), picks, batch=file.path)
