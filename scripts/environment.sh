# Sourced by the other scripts: enters the checkout, and puts uv and the test servers on PATH.
cd "$(dirname "${BASH_SOURCE[0]}")/.."

if ! command -v uv >/dev/null; then
  if [ ! -x .tools/uv/bin/uv ]; then
    echo "uv is not on PATH; putting a private copy in .tools/uv" >&2
    python3 -m venv .tools/uv
    .tools/uv/bin/pip install --quiet --disable-pip-version-check uv
  fi
  uv() { .tools/uv/bin/uv "$@"; }
fi

if [ -f .tools/servers/env ]; then
  . .tools/servers/env
fi
