#!/bin/sh
# Print the path of a Dovecot that serves IMAP, for the tests. As root on Debian, install one if there is none.
set -eu

# An ordinary user's PATH seldom has the servers.
PATH=$PATH:/usr/sbin:/usr/local/sbin

if [ -n "${DOVECOT:-}" ]; then
    command -v "$DOVECOT" && exit
    echo "DOVECOT names $DOVECOT, which is not a program. Correct it or unset it." >&2
    exit 1
fi

command -v dovecot && exit

if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    echo "Installing Dovecot." >&2
    apt-get update >&2
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends dovecot-imapd >&2
    command -v dovecot && exit
fi

echo "The mail tests need Dovecot. Install it (on Debian: sudo apt-get install dovecot-imapd)," >&2
echo "or set DOVECOT to its path." >&2
exit 1
