#!/bin/sh
# Shows a message on macOS or Linux, with whatever the desktop has.
has() { command -v "$1" > /dev/null; }

if has osascript; then
    osascript -e 'on run {message}' -e 'activate' \
        -e 'display dialog message with title "xlbayes" buttons "OK" default button 1' \
        -e 'end run' "$1"
elif has zenity; then
    zenity --warning --no-markup --width 480 --title xlbayes --text "$1"
elif has kdialog; then
    kdialog --title xlbayes --sorry "$1"
else
    page=$(mktemp -d)/xlbayes.txt
    printf '%s\n' "$1" > "$page"
    xdg-open "$page" || xmessage -center -file "$page"
fi
