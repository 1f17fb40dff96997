#!/bin/sh
# Print the path of a Chromium for the browser tests. As root on Debian, install one if there is none.
set -eu

if [ -n "${CHROMIUM:-}" ]; then
    command -v "$CHROMIUM" && exit
    echo "CHROMIUM names $CHROMIUM, which is not a program. Correct it or unset it." >&2
    exit 1
fi

# The headless shell comes first: a whole browser builds a window for each test, which can cost more than the test.
for name in chromium-headless-shell chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    command -v "$name" && exit
done

if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    echo "Installing Chromium." >&2
    apt-get update >&2
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends chromium-headless-shell fonts-liberation >&2
    command -v chromium-headless-shell && exit
fi

echo "The browser tests need Chromium. Install it (on Debian: sudo apt-get install chromium-headless-shell)," >&2
echo "or set CHROMIUM to the path of a Chromium or Chrome." >&2
exit 1
