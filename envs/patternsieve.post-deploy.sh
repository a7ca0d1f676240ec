#!/usr/bin/env bash
# Link the package that the Snakefile runs, so that jobs never run an older copy of it.
set -euo pipefail
libraries=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
ln -sfn "$PATTERNSIEVE_PACKAGE" "$libraries/patternsieve"
