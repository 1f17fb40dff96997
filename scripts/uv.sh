#!/bin/sh
# Run uv with these arguments. If the machine has none, or one too old for dependency groups, install it into .tools/.
set -eu

version=0.13.15
folder=.tools/uv-$version

install_with() {
    "$1" -m pip install --disable-pip-version-check --no-compile --only-binary :all: \
        --target "$folder.partial" "uv==$version"
}

install_uv() {
    rm -rf "$folder" "$folder.partial" .tools/pip
    if python3 -m pip --version >/dev/null 2>&1; then
        install_with python3
    elif python3 -m venv .tools/pip >/dev/null 2>&1; then
        install_with .tools/pip/bin/python
    elif [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
        echo "This machine has no pip. Installing python3-pip."
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends python3-pip
        install_with /usr/bin/python3
    else
        echo "Countersign needs uv, or a python3 that has pip or venv, and this machine has none of them."
        echo "Install one, on Debian or Ubuntu with: sudo apt-get install python3-venv"
        exit 1
    fi
    mv "$folder.partial" "$folder"
    rm -rf .tools/pip
}

# Trust the certificates that the system trusts, as behind a company's proxy, and follow pip to its mirror.
export UV_SYSTEM_CERTS="${UV_SYSTEM_CERTS:-true}"
mirror=${PIP_INDEX_URL:-$(python3 -m pip config get global.index-url 2>/dev/null || true)}
if [ -n "$mirror" ]; then
    export UV_DEFAULT_INDEX="${UV_DEFAULT_INDEX:-$mirror}"
fi

if command -v uv >/dev/null && uv pip install --help 2>/dev/null | grep -q -e --group; then
    exec uv "$@"
fi
if [ ! -x "$folder/bin/uv" ]; then
    echo "Installing uv into $folder." >&2
    install_uv >&2
fi
exec "$folder/bin/uv" "$@"
