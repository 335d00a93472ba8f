#!/bin/sh
# Runs the command that follows, which starts the app, and shows why if it fails.
# It is installed outside Python's folder, so that it works when Python does not.
said=$("$@" 2>&1)
status=$?
case $status in 0 | 129 | 130 | 137 | 143) exit 0 ;; esac # it ended, or someone stopped it
case $said in *http://127.0.0.1:*) exit "$status" ;; esac # it did start

why=$(printf '%s\n' "${said:-It ended with code $status.}" | tail -n 1)
[ -e "$1" ] || why="Its Python, $1, has been moved or removed."
case $why in
    "xlbayes: "*) why=${why#xlbayes: } ;;
    *) why=$(printf '%s\n\n%s' "$why" @MEND@) ;;
esac
/bin/sh "${0%/*}/notice.sh" "$(printf 'xlbayes could not start.\n\n%s' "$why")"
exit "$status"
