# Sourced by the other scripts: makes .venv if need be, and puts it on PATH.

cd "$(dirname "${BASH_SOURCE[0]}")/.."

find_python() {
  local name
  for name in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  echo "Forest Lab needs Python 3.11 or newer. Install it, or name it in PYTHON." >&2
  return 1
}

# install_project [EXTRA]: installs again only when the dependencies have changed.
install_project() {
  local extra="${1:-}" python wanted
  local stamp=".venv/installed-${extra:-app}"
  if [ ! -x .venv/bin/pip ]; then
    python="$(find_python)"
    "$python" -m venv .venv
  fi
  export PATH="$PWD/.venv/bin:$PATH"
  wanted="$(cat pyproject.toml constraints.txt | cksum)"
  if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
    echo "Installing Python packages into .venv." >&2
    python -m pip install --quiet --constraint constraints.txt --editable ".${extra:+[$extra]}"
    echo "$wanted" >"$stamp"
  fi
}

# A Chromium on PATH or in CHROMIUM, else Debian's, else Playwright's own.
install_chromium() {
  if [ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null; then
    return
  fi
  echo "Installing Chromium." >&2
  if [ "$(id -u)" = 0 ] && grep -qsx 'ID=debian' /etc/os-release; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null
  else
    playwright install chromium
  fi
}
