import sys

from dsh_lsp.cli import main

sys.exit(main())
