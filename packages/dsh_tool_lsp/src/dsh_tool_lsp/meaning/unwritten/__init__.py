"""Why a symbol may be needed though no code writes its name."""
