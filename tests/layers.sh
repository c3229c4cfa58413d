#!/usr/bin/env bash
# Holds the includes, and the symbols of the built objects, to the table below. Usage: layers.sh SOURCE_ROOT BUILD_FOLDER
set -euo pipefail
export LC_ALL=C
root=$(realpath "$1") build=$(realpath "$2") rules=$(realpath "$(dirname "$0")/layers.awk")

table() {
    cat <<'END'
# A room may use only those to its left. Rooms joined by | do not use each other.
order .         frontend | runtime -> analysis | mlm | include -> fusion -> cli
order frontend  ast -> contract | openmp | link.h -> source | link -> clang -> cxx -> parse.h -> parse.c
order analysis  prover.h | rewrites.h -> directives.h | contract_use.h -> term -> solver | facts -> memory | extents -> control -> effects -> execute -> threads | dependence -> assumptions | witness | clauses | order -> suspects -> loops | races | contracts | equivalence -> tasks -> devices -> statuses
order mlm       tokens -> footprint | model -> kernels | integer -> infer | hardware -> train
order runtime   marks.h -> observer.h -> stub | observer
order include   loopjury.h
order fusion    io -> project -> report -> mark | observe -> scan -> gate | eval -> format -> html -> audit | annotate -> api.c
order cli       support -> driver -> commands -> main.c

# Other folders include only these, and use only the symbols that these declare.
doors frontend  ast contract link.h parse.h
doors runtime   marks.h
doors analysis  prover.h directives.h contract_use.h rewrites.h

#       The only rooms that see it, its headers, and its symbols
library analysis/solver  ^isl/               ^isl_
library frontend/(clang|cxx) ^clang-c/           ^clang_
library mlm/train        ^(torch|ATen|c10)/  ^_ZNK?(5torch|2at|3c10)

# At most so many .c files are in a folder, and so many of these folders' touch JSON.
crowd 20
json  16  fusion cli
END
}

sources() {
    cd "$root"
    local folders
    read -ra folders <<<"$(table | sed -n '/^order \. /{s/^order \.//; s/->\||//g; p}')"
    find "${folders[@]}" -type f -regex '.*\.\(c\|h\|cpp\)' -printf 'file %p\n' | sort
    find "${folders[@]}" bench docs tests -name '*.c' -printf 'c-file-in %h\n'
    grep -rE --include='*.[ch]' --include='*.cpp' '^\s*#\s*include' "${folders[@]}" |
        sed -E 's/^([^:]*):[^<"]*([<"])([^>"]*).*/include \1 \3 \2/'
    grep -rlE --include='*.c' '\b(cJSON|json_\w+\()' "${folders[@]}" | sed 's/^/has-json /'
    grep -rowE --include='*.h' '\w+' "${folders[@]}" | sed 's/^/word /; s/:/ /'
}

# CMake lists the objects, as the build folder also keeps those of files that are gone.
symbols() {
    cd "$build"
    local object built=()
    while read -r object; do
        object=$(realpath -m --relative-to=. "$object")
        if [[ -f $object ]]; then built+=("$object"); else echo "unbuilt $object"; fi
    done <tests/objects.txt
    printf 'object %s\n' "${built[@]}"
    nm -A -P -g "${built[@]}" | sed 's/^/symbol /; s/: / /'
}

{
    table
    sources
    symbols
} | awk -f "$rules"
