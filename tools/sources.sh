#!/bin/sh
# Bring the sources up to date before compiling. A GPU host has no noweb, and
# there the committed tangled/ is compiled as it stands.
set -eu
if command -v "$PYTHON" >/dev/null 2>&1; then
    PYTHONPATH=tools exec "$PYTHON" -B -m book sources
fi
echo "no $PYTHON here: compiling tangled/ as it stands" >&2
