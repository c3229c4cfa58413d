/* A reduction by an operator of the user's own (OpenMP 5.2, 5.5.11). Its combiner and its initializer are
 * typed anew at each clause that names it. */
#include "frontend/openmp/reading.h"

#include <string.h>

/* What follows the name, in the only directive that declares it; else NULL. */
static const char *declaration_of(const Program *program, const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("^omp +declare[ _]+reduction *\\( *%s *:", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    const char *found = NULL;
    unsigned count = 0;
    for (unsigned i = 0; regex && i < program->files->len; i++) {
        const GPtrArray *pragmas = ((const SourceFile *)program->files->pdata[i])->pragmas;
        for (unsigned j = 0; j < pragmas->len; j++) {
            const Directive *directive = pragmas->pdata[j];
            if (strstr(directive->expanded, name) && g_regex_match(regex, directive->expanded, 0, NULL)) {
                found = strchr(directive->expanded, ':') + 1;
                count += directive->caveat ? 2U : 1U;
            }
        }
    }
    return count == 1 ? found : NULL;
}

/* The argument of a clause among these, or NULL. */
static const char *argument_of(const Reading *reading, const char *clauses, const char *name)
{
    for (const char *open = strchr(clauses, '('); open; open = strchr(clauses, '(')) {
        const char *close = find_outside(open + 1, ")");
        if (g_str_equal(trimmed(reading, clauses + strspn(clauses, ", "), open), name))
            return trimmed(reading, open + 1, close);
        clauses = *close ? close + 1 : close;
    }
    return NULL;
}

void read_declared_reduction(Reading *reading, DirectiveClause *clause)
{
    const char *types =
        word_length(clause->modifier) > 0 ? declaration_of(reading->program, clause->modifier) : NULL;
    const GPtrArray *items = reading->directive->items;
    const Item *item = items->len > 0 ? items->pdata[items->len - 1] : NULL;
    const char *close = types ? find_outside(types, ")") : "";
    /* In C++, the name may be overloaded, and what is typed here may not compile. */
    if (reading->program->is_cxx || !*close || !item || item->clause != clause || item->rank > 0 ||
        item->is_member)
        return;
    const char *colon = find_outside(types, ":)"), *start = argument_of(reading, close + 1, "initializer");
    const char *combiner =
        colon < close ? trimmed(reading, colon + 1, close) : argument_of(reading, close + 1, "combiner");
    start = start ? start : "omp_priv = {0}"; /* as an object of static storage begins (5.5.2.2) */
    g_autofree char *code = g_strdup_printf("__typeof__(%s) omp_orig, omp_out, omp_in, %s%s; %s;", item->text,
                                            g_str_has_prefix(start, "omp_priv") ? "" : "omp_priv; ", start,
                                            combiner ? combiner : "");
    clause->declared = combiner ? read_statements(reading, code) : NULL;
}
