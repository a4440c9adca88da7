#!/usr/bin/env bash
# Installs the named Debian packages, unless they are all there.
set -euo pipefail

if ! dpkg --status "$@" &>/dev/null; then
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq -y --no-install-recommends "$@"
fi
