#!/usr/bin/env bash
# Breaks each rule of layers.sh in a copy of the sources and objects, and expects it to say so.
# Usage: plant-violations.sh BUILD_FOLDER
set -euo pipefail
build=$(realpath "$1") root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp -r "$root"/{analysis,bench,cli,docs,frontend,fusion,include,mlm,runtime,tests} .
mkdir -p build/tests
while read -r object; do
    copy=build/$(realpath --relative-to="$build" "$object")
    install -D "$object" "$copy"
    echo "$folder/$copy"
done <"$build/tests/objects.txt" >build/tests/objects.txt

expected=()

# plant_include FILE HEADER FAULT
plant_include() {
    echo "#include $2" >>"$1"
    expected+=("$1 includes ${2:1:-1}, $3")
}

# plant_file FILE TEXT [FLAG...] adds a source that includes nothing, and its object.
plant_file() {
    local object=$folder/build/CMakeFiles/planted.dir/$1.o
    mkdir -p "$(dirname "$1")" "$(dirname "$object")"
    echo "$2" >"$1"
    cc -c "$1" -o "$object" "${@:3}"
    echo "$object" >>build/tests/objects.txt
}

# plant_call ROOM FUNCTION FAULT [FLAG...]
plant_call() {
    plant_file "$1/calls_$2.c" "void $2(void); void calls_$2(void) { $2(); }" "${@:4}"
    expected+=("$1/calls_$2.c uses $2, $3")
}

# An object that the build no longer makes is no fault.
plant_file frontend/ast/moved.c 'void prove_loops(void); void moved(void) { prove_loops(); }'
rm frontend/ast/moved.c
sed -i '$d' build/tests/objects.txt
tests/layers.sh . build

plant_include frontend/ast/arena.c '"frontend/parse.h"' 'but frontend/ast may not use frontend/parse.h'
plant_include mlm/integer/graph.c '"mlm/kernels/dispatch.h"' 'but mlm/integer may not use mlm/kernels'
plant_include mlm/kernels/bits.c '<mlm/integer/graph.h>' 'but mlm/kernels may not use mlm/integer'
plant_include mlm/infer/vote.c '"analysis/prover.h"' 'but mlm may not use analysis'
plant_include mlm/model/model.c '"../infer/vote.h"' 'which is no path from the root'
plant_include fusion/api.c '"analysis/term/term.h"' 'which is no door of analysis'
plant_include cli/main.c '"frontend/source/limits.h"' 'which is no door of frontend'
plant_include analysis/term/term.c '<isl/set.h>' 'but only analysis/solver may see'
plant_include frontend/parse.c '"frontend/clang/reader.h"' 'but only frontend/(clang|cxx) may see'
plant_include mlm/infer/window.c '<torch/torch.h>' 'but only mlm/train may see'

plant_call analysis/term prove_loops 'but analysis/term may not use analysis/loops'
plant_call analysis/races prove_loops 'but analysis/races may not use analysis/loops'
plant_call mlm/model graph_free 'but mlm/model may not use mlm/integer' -O2 -flto -ffat-lto-objects
plant_call frontend/ast model_free 'but frontend may not use mlm' -fsanitize=address,undefined
plant_call fusion/report terms_new 'which no door of analysis declares'
plant_call analysis/memory isl_set_free 'but only analysis/solver may see'

plant_file mlm/attic/old.c 'int old;'
touch fusion/io/unbuilt.c tests/programs/{1..20}.c
for i in {1..17}; do
    echo '/* cJSON */' >"cli/commands/json_$i.c"
done
expected+=('mlm/attic is not in the table' 'fusion/io/unbuilt.c has no object' 'tests/programs holds 2' 'files touch JSON')

if tests/layers.sh . build >faults; then
    echo "layers.sh found nothing"
    exit 1
fi
for fault in "${expected[@]}"; do
    grep -qF "$fault" faults || {
        echo "layers.sh missed: $fault"
        exit 1
    }
done
