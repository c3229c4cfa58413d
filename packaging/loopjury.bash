# shellcheck shell=bash
# Completion for Bash. It reads the commands, options and formats from --help.
_loopjury() {
    local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
    elif [[ $before == --format ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n '/--format=/{s/.*FORMAT//;s/,\| or / /g;p}')
    elif [[ $before == --fail-on ]]; then
        choices="error warning note"
    elif [[ $before == --binary ]]; then
        choices="sign dither delta"
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _loopjury loopjury
