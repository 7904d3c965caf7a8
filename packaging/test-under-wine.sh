#!/bin/bash
# Runs the tests with the Windows builds of Python and of every library, under Wine.
#
#     packaging/test-under-wine.sh [ARGUMENT ...]    with arguments for pytest
#     packaging/test-under-wine.sh python [ARGUMENT ...]    that Python itself
#
# It needs micromamba, uv, and Debian's wine, wine64 and binutils-mingw-w64-x86-64. The first run
# installs about 2 GB into build/wine, or into the folder that CANTHUS_WINE names.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
folder=$(realpath -m "${CANTHUS_WINE:-build/wine}")
python=$folder/python
packages=$python/Lib/site-packages

# Makes the library $1, whose functions are those of others. Reads lines of NAME = LIBRARY.NAME.
forwarders() {
    { echo EXPORTS; cat; } >"$folder/forwarders.def"
    x86_64-w64-mingw32-ld --shared --entry 0 "$folder/forwarders.def" -o "$1"
}

# Wine 8 lacks two libraries that are part of Windows, and a function of a third.
supply_system_libraries() {
    # cryptography takes its random numbers from this one.
    echo 'ProcessPrng = advapi32.SystemFunction036' | forwarders "$python/bcryptprimitives.dll"
    # Qt asks this one for the screen's colour profile. Each answer is zero, so there is none.
    printf '%s = kernel32.IsDebuggerPresent\n' CloseColorProfile GetColorProfileFromHandle \
        OpenColorProfileW WcsCreateIccProfile | forwarders "$python/mscms.dll"
    # Qt calls ICU. conda-forge's has the same functions, each with its version appended.
    local icu version
    icu=$(basename "$python"/Library/bin/icuuc[0-9]*.dll .dll)
    version=${icu#icuuc}
    x86_64-w64-mingw32-objdump -p "$python/Library/bin/$icu.dll" |
        sed -nE "s/^\s*\[ *[0-9]+\] (\w+)_$version\$/\1 = $icu.\1_$version/p" |
        forwarders "$packages/PySide6/icuuc.dll"
}

if ! cmp -s pyproject.toml "$folder/installed"; then
    # Python 3.12 aborts under Wine 8.
    [ -d "$python" ] || micromamba create -y -q -p "$python" --platform win-64 -c conda-forge \
        python=3.11 icu
    uv pip install -q --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
        --target "$packages" ".[test]"
    rm -rf "$packages"/canthus{,_app,_resources} # the clone's own are used
    supply_system_libraries
    cp pyproject.toml "$folder/installed"
fi

export WINEPREFIX=$folder/prefix WINEDEBUG=-all
export WINEDLLOVERRIDES='ucrtbase,mscms=n,b;mscoree,mshtml='
export WINEPATH="Z:$python;Z:$python/Library/bin"
export PYTHONPATH="Z:$root/app;Z:$root/core;Z:$root/resources"
# Wine drops the variables that start with QT_, and renames those that start with WINEQT_.
export WINEQT_QPA_FONTDIR=Z:/usr/share/fonts/truetype/dejavu
unset TMPDIR
# Dask waits for ever for Wine's clock to stand still between two readings, as Windows's does.
without_dask='not test_a_cluster and not test_a_scheduler'
if [ "${1:-}" = python ]; then shift; else set -- -m pytest -k "$without_dask" "$@"; fi
# Wine's Python cannot take a terminal or a file as its standard streams, so they are pipes.
wine "$python/python.exe" "$@" </dev/null 2>&1 | cat
