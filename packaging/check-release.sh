#!/bin/bash
# Builds the wheel, the git install and the bundle from the last commit, and tries each.
#
#     packaging/check-release.sh [wheel] [git] [bundle]    default: all three
#
# The bundle needs the programs that docs/installing.md names.
# Everything goes into build/release, or into the folder that CANTHUS_RELEASE names.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
folder=$(realpath -m "${CANTHUS_RELEASE:-$root/build/release}")
demo=$folder/clone/resources/canthus_resources/demo
unset PYTHONPATH

# Installs the requirements that are given into one environment, which holds no earlier Canthus.
install() {
    [ -d env ] || python3 -m venv env
    env/bin/pip uninstall -q -y canthus 2>/dev/null
    env/bin/pip install -q "$@"
}

# Takes the program $1 from footage to a report, in a protected gallery, and opens its window.
try() (
    program=$folder/$1
    rm -rf trial && mkdir trial && cd trial
    export XDG_{CONFIG,CACHE,DATA,STATE}_HOME=$PWD/home CANTHUS_PASSPHRASE_FILE=passphrase
    echo "a trial's passphrase" >passphrase
    "$program" self-test | tail -n 1
    "$program" gallery create lab.h5 --protect >/dev/null
    "$program" enroll lab.h5 "$demo/gallery" >/dev/null
    # The bundle reads HEIC without the encoder that the library links to.
    ../env/bin/python -c 'import sys, PIL.Image, pillow_heif
pillow_heif.from_pillow(PIL.Image.open(sys.argv[1])).save("probe.heic")' "$demo/probes/turned.jpg"
    "$program" search lab.h5 probe.heic --top 1
    "$program" triage "$demo/entrance.mp4" --gallery lab.h5 --case a.case
    "$program" search lab.h5 "$demo/probes/masked.jpg" --top 3 --case a.case
    "$program" case report a.case report.pdf
    "$program" case verify a.case
    # The window must still be open when its time is up, and have logged no failure.
    QT_QPA_PLATFORM=offscreen timeout 20 "$program" demo || [ $? = 124 ]
    [ ! -s home/canthus/log/canthus.log ]
    echo "$1 passed."
)

[ $# -gt 0 ] || set -- wheel git bundle
mkdir -p "$folder" && cd "$folder"
rm -rf clone && git clone -q "$root" clone
for way in "$@"; do
    case $way in
    wheel)
        rm -rf wheel && python3 -m pip wheel -q --no-deps -w wheel ./clone
        install wheel/*.whl
        try env/bin/canthus
        ;;
    git)
        install "git+file://$folder/clone"
        try env/bin/canthus
        ;;
    bundle)
        install "./clone[bundle]"
        env/bin/pyinstaller -y --log-level WARN clone/packaging/canthus.spec
        try dist/canthus/canthus
        ;;
    *) echo "There is no way called $way." >&2 && exit 2 ;;
    esac
done
