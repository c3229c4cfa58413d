#!/usr/bin/env bash
# Unpacks the Debian package in an empty folder, and uses each of its parts there. Usage: install.sh BUILD_FOLDER
set -euo pipefail
build=$(realpath "$1") root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export XDG_CACHE_HOME=$folder/cache

cpack --config "$build/CPackConfig.cmake" -B packages -D CPACK_COMPONENTS_ALL=main >log || {
    cat log
    exit 1
}
needs=$(dpkg-deb --field packages/loopjury_*.deb Depends)
[[ $needs == *libclang1-* && $needs == *libisl* && $needs == *libomp-* && $needs != *torch* ]]
dpkg-deb --extract packages/loopjury_*.deb .
PATH=$folder/usr/bin:$PATH

printf '#include <omp.h>\n#include <stddef.h>\nvoid f(int *a) { for (size_t i = 0; i < 9; i++) a[i] = 0; }\n' >a.c
loopjury scan --model usr/share/loopjury/loopjury.safetensors a.c | grep '1 parallel'

echo 'int main(void) { int a[9]; f(a); }' | cat a.c - >run.c
loopjury cc gcc run.c
LOOPJURY_TRACE=traces ./a.out
loopjury scan --observed traces run.c | grep 'observed independent in 9 iterations'

mkdir client
# shellcheck disable=SC2016 # the backticks are Markdown's
sed -n '/^```c$/,/^```$/{/```/!p}' "$root/docs/api.md" >client/list.c
PKG_CONFIG_PATH=$(dirname "$(find usr -name loopjury.pc)")
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --cflags --libs loopjury)"
cc client/list.c "${flags[@]}" -o list
LD_LIBRARY_PATH=$(pkg-config --variable=libdir loopjury) ./list a.c | grep 'a.c:3: parallel'
printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(client C)' 'find_package(loopjury 0.1 REQUIRED)' \
    'add_executable(list list.c)' 'target_link_libraries(list loopjury::loopjury)' >client/CMakeLists.txt
cmake -S client -B client/build -DCMAKE_PREFIX_PATH="$folder/usr" >/dev/null
cmake --build client/build >/dev/null
client/build/list a.c | grep 'a.c:3: parallel'

# The manual has every command and option.
manual=$(sed 's/\\-/-/g' usr/share/man/man1/loopjury.1)
for command in $(loopjury --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    for word in "$command" $(loopjury "$command" --help | sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p'); do
        grep -qwe "$word" <<<"$manual" || {
            echo "the manual lacks $word"
            exit 1
        }
    done
done

# shellcheck source=/dev/null
source usr/share/bash-completion/completions/loopjury
completes() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _loopjury
    echo "${COMPREPLY[*]}"
}
[[ $(completes loopjury an) == annotate && $(completes loopjury check --fa) == '--fail-on --fail-on-unread' ]]
[[ $(completes loopjury audit --format m) == markdown ]]
