#!/usr/bin/env bash
# Shows that the oracle can fail: plants one fault at a time in a copy of the prover, and expects it to be caught.
# Usage: plant-faults.sh BUILD_FOLDER [PATTERN]    The pattern picks faults by their descriptions.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
bench=$(cd "${1:?usage: plant-faults.sh BUILD_FOLDER [PATTERN]}" && pwd)/bench
pattern=${2:-}
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mapfile -t flags <"$bench/planting-flags.txt"
status=0

# plant DESCRIPTION FILE OLD NEW, for the oracle with the arguments in `run`
plant() {
    local original report
    original=$(<"$root/analysis/$2")
    [[ $original == *"$3"* ]] || {
        echo "$2 no longer holds: $3" >&2
        exit 2
    }
    [[ $1 =~ $pattern ]] || return 0
    printf '%s\n' "${original/"$3"/"$4"}" >"$copy/planted.c"
    cc "$copy/planted.c" "${flags[@]}" -o "$copy/loopjury" || exit 2
    if report=$(TMPDIR=$copy "$bench/oracle" --loopjury "$copy/loopjury" --max-faults 1 "${run[@]}"); then
        echo "MISSED: $1"
        status=1
    elif [[ $? == 1 ]]; then
        echo "caught: $1 (${report%%$'\n'*})"
    else
        exit 2
    fi
}

run=(--loops 4000)
plant "anti-dependences are ignored" dependence/dependence.c '{false, ORDER_FORWARD}' '{false, ORDER_BACKWARD}'
plant "all pointers are apart" memory/alias.c 'object_is_out_of_reach(state, b, a)) ||' 'true) || true ||'
plant "narrowing never wraps" memory/operators.c 'return fits ? value' 'return true ? value'
plant "no value outlives its loop" facts/liveness.c 'return reader_after(usage, loop, variable) != NULL;' 'return false;'
plant "a guarded write covers any read" dependence/exposed_reads.c 'if (!cover->is_bound)' \
    'if (covering->mode == OVER) return terms->yes; if (!cover->is_bound)'
plant "a reduction's running value may be used" clauses/reduction.c 'return MIN(answer, inside);' 'return answer;'
plant "a witness ignores guards" witness/witness.c 'second(query, pair->second->guard)' 'terms->yes'

run=(--directives 1500)
plant "nowait still waits" threads/construct.c '!directive_clause(scope->directive, OMPC_NOWAIT)' 'true'
plant "a barrier keeps nothing apart" threads/construct.c 'pass_barrier(state, statement);' ';'
plant "all locks are one" races/conflicts.c 'same_lock(race, pair, own, other, mode))' 'race->query->terms->yes)'
plant "all protected updates commute" races/commutativity.c 'return all_commute ||' 'return true ||'
plant "lanes keep every dependence" races/schedule.c 'earlier->order < later->order &&' 'true &&'
plant "one thread races with itself" races/schedule.c 'term_less(terms, terms->yes, team->size)' 'terms->yes'

run=(--loops 1000 --confirm)
plant "the shortcut tries only the first case" solver/case_split.c \
    'return answer == ANSWER_NO ? search_cases(split, search, formula->right) : answer;' 'return answer;'
plant "the shortcut takes a tight bound for a contradiction" solver/fourier_motzkin.c \
    'divisor == 0 && factors[0] < 0' 'divisor == 0 && factors[0] <= 0'
exit "$status"
