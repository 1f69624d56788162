#!/usr/bin/env bash
# Installs the peers under PEERS, unless already installed, and times approachsim
# against them. It needs a C compiler and micromamba. Arguments go to table.py.
set -euo pipefail
cd "$(dirname "$0")"
peers_directory=${PEERS:-$PWD/.env}

if [ ! -e "$peers_directory/include/glpk.h" ]; then
	micromamba create --yes --quiet --prefix "$peers_directory" --channel conda-forge python numpy scipy numba quantecon highspy glpk
fi
cc -O3 -march=native -o "$peers_directory/glpk-peer" glpk.c -I"$peers_directory/include" -L"$peers_directory/lib" -Wl,-rpath,"$peers_directory/lib" -lglpk -lm
"$peers_directory/bin/python" -B table.py ../../approachsim "$peers_directory/glpk-peer" "$@"
