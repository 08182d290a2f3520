"""Ruby: RSpec, Rails' runner, Minitest and test-unit."""

from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.runners import (
    RunnerCall,
    Runners,
    Specimen,
    SpecimenReader,
    folder_with,
    path_argument,
)

_STARTERS = ("minitest/autorun", "test/unit", "test-unit", "maxitest/autorun")
"""A file that is given to Ruby runs its tests only if it loads one of these."""


class RubyRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        folder = folder_with(["Gemfile", ".rspec", "Rakefile"], file.path, premises) or premises.top
        bundler = ("bundle", "exec") if premises.has(folder, "Gemfile") else ()
        picks = (path_argument(file.path, folder),)
        gems = premises.read(folder, "Gemfile*") + premises.read(folder, "*.gemspec")
        uses_rspec = premises.has(folder, ".rspec") or "rspec" in gems or "RSpec." in file.text
        if file.path.endswith("_spec.rb") and uses_rspec:
            return RunnerCall(folder, (*bundler, "rspec"), picks)
        if premises.has(folder, "bin/rails") and premises.has(folder, "config/application.rb"):
            return RunnerCall(folder, ("ruby", "bin/rails", "test"), picks)
        tests = "spec" if picks[0].startswith("spec/") else "test"
        loaded = file.text + (premises.read(folder, f"{tests}/*helper.rb") if "helper" in file.text else "")
        if any(each in loaded for each in _STARTERS):
            return RunnerCall(folder, (*bundler, "ruby", "-Ilib", f"-I{tests}"), picks, batch=file.path)
        return None
