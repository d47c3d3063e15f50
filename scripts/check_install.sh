#!/bin/sh
# Install a wheel or a git URL into a fresh environment outside the checkout, and use it there.
set -eu
demo=$(cd "$(dirname "$0")" && pwd)/demo.sh
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"${PYTHON:-python3}" -m venv environment
environment/bin/python -m pip install --quiet "$1"
ls environment/lib/*/site-packages/classical/py.typed environment/lib/*/site-packages/qam/py.typed

sh "$demo" environment/bin/qam
printf 'onset,vowel,past\nbl,o,ew\ngr,o,ew\nfl,o,ed\nsn,a,ed\n' > verbs.csv
environment/bin/qam validate verbs.csv --item "sn o" --seed 1 --report report.html
test -s report.html
