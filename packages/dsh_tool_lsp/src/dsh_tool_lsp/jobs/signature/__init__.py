"""Planning a change of parameters: whose lists change, what each becomes, and how the calls follow."""
