import sys

from dsh_lsp.cli.program import main

sys.exit(main())
