#!/bin/sh
# Plays through `president pipe`, with jq and no msgpack: sh examples/shell_client.sh [ADDRESS]
# It starts the match if it owns the table, and always plays the first legal move.
set -eu

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
mkfifo "$folder/heard"

jq --null-input --unbuffered --compact-output '
  label $done | inputs
  | if .type == "state" and .phase == "waiting" and .owner == .seat then {type: "start"}
    elif .type == "turn" then {type: "play", id, cards: .legal[0]}
    elif .type == "match_over" then ({scores} | debug | {type: "leave"}), break $done
    else empty end
' <"$folder/heard" | president pipe "${1:-localhost}" --name Shell >"$folder/heard"
