#!/usr/bin/env bash
# Gradescope runs this once, to build its image. Python 3.10 or later will do.
set -euo pipefail
cd "$(dirname "$0")"
if [ -d source ]; then cd source; fi

if ! python3 -c "import ensurepip" 2> /dev/null; then
    apt-get update
    apt-get install --yes python3-venv
fi
python3 -m venv venv
venv/bin/pip install --quiet --requirement requirements.txt
venv/bin/python -m compileall -q tilescope
