#!/bin/sh
# Double-click this on macOS.
cd "$(dirname "$0")" || exit

play() {
  # Apple's own python3 is too old, and may come before a newer one.
  for python in python3 python3.15 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      "$python" play.py "$@"
      return
    fi
  done
  echo "This game needs Python 3.11 or later. Install it from python.org, then open this file again."
  echo "Ce jeu demande Python 3.11 ou plus. Installez-le depuis python.org, puis rouvrez ce fichier."
  return 1
}

play "$@" && exit
status=$?
echo "Press Enter to close. Appuyez sur Entrée pour fermer."
read -r _
exit "$status"
