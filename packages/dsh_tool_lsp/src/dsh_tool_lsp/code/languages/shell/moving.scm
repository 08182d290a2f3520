; A folder that the script changes to. The paths that it joins to its own follow by themselves.
((command name: (_) @_name) @located (#any-of? @_name "cd" "pushd") (#match? @located "[$]0|[$][{]0|BASH_SOURCE"))
