(source_file (comment) @constraint (package_clause) (#match? @constraint "^//go:build\\s"))
