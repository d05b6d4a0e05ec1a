#!/usr/bin/env bash
# Installs the reference clients: Node's beside this script, and Python's into the folder $1.
set -euo pipefail
here=$(dirname "$0")

npm ci --silent --prefix "$here"
python3 -m venv "$1/clients"
"$1/clients/bin/pip" install -q -r "$here/requirements.txt"
