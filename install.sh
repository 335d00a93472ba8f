#!/bin/sh
# Installs or upgrades xlbayes on macOS or Linux, with a Python of its own: sh install.sh
# Undo it with: sh ~/.local/share/xlbayes/install.sh --uninstall
set -eu

place=$HOME/.local/share/xlbayes
xlbayes=$place/tools/xlbayes/bin/xlbayes
project=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
export UV_TOOL_DIR="$place/tools" UV_PYTHON_INSTALL_DIR="$place/python"
export UV_TOOL_BIN_DIR="$HOME/.local/bin"

fail() {
    printf 'xlbayes: %s\n' "$1" >&2
    exit 1
}

in_calc() {
    [ -e "$HOME/.xlbayes/calc.json" ]
}

get_uv() {
    from=https://astral.sh/uv/install.sh
    script=$(curl -fsSL "$from" || wget -qO- "$from") &&
        printf '%s\n' "$script" | UV_UNMANAGED_INSTALL="$place/uv" sh
}

install() {
    [ -f "$project/pyproject.toml" ] ||
        fail "Run the install.sh that is in the unpacked project, beside README.md."
    uv=$(PATH=$PATH:$place/uv && command -v uv) || {
        uv=$place/uv/uv
        get_uv || fail "Could not download uv, which fetches Python. Check your connection, and try again."
    }
    mkdir -p "$place"
    cp "$project/install.sh" "$place/install.sh"
    "$uv" tool install --reinstall --no-cache --managed-python --python 3.12 "$project" ||
        fail "Could not install, for the reason above. Mend that, and run this again."
    "$xlbayes" install app
    if in_calc; then "$xlbayes" install calc; fi
    echo "You may now move or delete $project."
    echo "To uninstall: sh ~/.local/share/xlbayes/install.sh --uninstall"
}

uninstall() {
    if [ -e "$xlbayes" ]; then
        "$xlbayes" --version > /dev/null ||
            fail "It is too damaged to remove its shortcut. Install it again, and then uninstall."
        if in_calc; then "$xlbayes" uninstall calc; fi
        "$xlbayes" uninstall app
    fi
    case $(readlink "$UV_TOOL_BIN_DIR/xlbayes") in
        */.local/share/xlbayes/*) rm "$UV_TOOL_BIN_DIR/xlbayes" ;;
    esac
    rm -rf "$UV_TOOL_DIR" "$UV_PYTHON_INSTALL_DIR" "${place:?}/uv" "$place/install.sh"
    rmdir "$place" 2> /dev/null || true
    echo "xlbayes is not installed any more."
}

case $* in
    '') install ;;
    --uninstall) uninstall ;;
    *) fail "Run this with nothing after it, or with --uninstall." ;;
esac
