#!/bin/sh
# Puts this bundle in your desktop's menu. Run it again if you move the bundle.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}

# A desktop entry escapes a path twice: as a quoted argument, and then as a string.
program=$(printf '%s' "$here/canthus" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
cp "$here/canthus.svg" "$data/icons/hicolor/scalable/apps/"
{
    grep -v '^Exec=' "$here/canthus.desktop"
    printf 'Exec="%s" %%f\n' "$program"
} >"$data/applications/canthus.desktop"
echo "Canthus is in the menu. To take it out, delete $data/applications/canthus.desktop"
