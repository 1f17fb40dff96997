#!/bin/sh
# Print the path of a redis-server for the tests. As root on Debian, install one if there is none.
set -eu

if [ -n "${REDIS_SERVER:-}" ]; then
    command -v "$REDIS_SERVER" && exit
    echo "REDIS_SERVER names $REDIS_SERVER, which is not a program. Correct it or unset it." >&2
    exit 1
fi

command -v redis-server && exit

if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    echo "Installing redis-server." >&2
    apt-get update >&2
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends redis-server >&2
    command -v redis-server && exit
fi

echo "The Redis tests need redis-server. Install it (on Debian: sudo apt-get install redis-server)," >&2
echo "or set REDIS_SERVER to its path." >&2
exit 1
