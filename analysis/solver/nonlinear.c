/* In each case of the search, equations are substituted, the signs of factors found, and facts divided by
 * their strides, until nothing more is learnt. Then facts are multiplied, and only then is the case split.
 * The first case that nothing refutes ends the search. */
#include "analysis/solver/nonlinear.h"

#include "analysis/solver/cuts.h"
#include "analysis/solver/purify.h"
#include "analysis/solver/relevance.h"

enum { MAX_STEPS = 24, MAX_SPLITS = 24, LINEAR_WORK = 200 };

static Answer ask_linear(Refuter *refuter, const GPtrArray *parts)
{
    long systems = 0;
    Answer answer = case_split_solve(refuter->split, parts, NULL, &systems);
    refuter->work -= LINEAR_WORK * (1 - systems);
    return answer;
}

/* Drops the cases that cannot be, and the choices that are made. */
static bool settle_choices(Relaxation *relaxation)
{
    System *system = relaxation->system;
    Terms *terms = system->terms;
    g_autoptr(GPtrArray) facts = g_ptr_array_copy(system->facts, NULL, NULL);
    bool has_learnt = false;
    for (unsigned i = 0; i < facts->len; i++) {
        Term *choice = facts->pdata[i];
        if (choice->kind != TERM_NOT)
            continue;
        g_autoptr(GPtrArray) cases = choice_cases(terms, choice);
        bool is_made = false;
        for (unsigned j = cases->len; j-- > 0 && !is_made;) {
            Term *one = cases->pdata[j];
            if (relaxation_denies(relaxation, one))
                g_ptr_array_remove_index(cases, j);
            else
                is_made = one->kind == TERM_AT_LEAST_ZERO && cases->len > 1 &&
                          relaxation_denies(relaxation, term_not(terms, one));
        }
        if (is_made || cases->len <= 1)
            g_ptr_array_remove(system->facts, choice);
        if (!is_made && cases->len <= 1)
            has_learnt |= system_define(system, cases->len == 0 ? terms->no : cases->pdata[0]);
    }
    return has_learnt;
}

static Term *first_choice(const System *system, unsigned depth)
{
    for (unsigned i = 0; i < system->facts->len; i++) {
        Term *fact = system->facts->pdata[i];
        if (fact->kind == TERM_NOT && fact->depth >= depth)
            return fact;
    }
    return NULL;
}

static GPtrArray *sign_cases(Terms *terms, Term *value)
{
    GPtrArray *cases = g_ptr_array_new();
    g_ptr_array_add(cases, term_less(terms, terms->no, value));
    g_ptr_array_add(cases, term_equal(terms, value, terms->no));
    g_ptr_array_add(cases, term_less(terms, value, terms->no));
    return cases;
}

/* Conditions of which one holds, or NULL. `factor` is one without a sign. */
static GPtrArray *choose_cases(const Refuter *refuter, Relaxation *relaxation, Term *factor)
{
    System *system = relaxation->system;
    Term *choice = factor && factor->depth < refuter->depth ? NULL : first_choice(system, refuter->depth);
    choice = choice || factor ? choice : first_choice(system, 0);
    if (choice) {
        g_ptr_array_remove(system->facts, choice);
        return choice_cases(refuter->terms, choice);
    }
    Term *value = factor ? factor : open_order(relaxation, refuter->depth);
    value = value ? value : open_rows(relaxation);
    return value ? sign_cases(refuter->terms, value) : NULL;
}

/* One step. With UNSURE the system has grown, and with YES it is time for the cases, if there are any. */
static Answer learn(Refuter *refuter, System *system, bool is_last, GPtrArray **cases)
{
    system_substitute(system, &refuter->work);
    if (system->is_false)
        return ANSWER_NO;
    g_auto(Relaxation) relaxation = relaxation_new(system, refuter->simplex, &refuter->work);
    if (simplex_refutes(refuter->simplex, &refuter->work))
        return ANSWER_NO;
    relaxation_find_signs(&relaxation);
    if (!is_last && (split_equations(&relaxation) || settle_choices(&relaxation) || cut_facts(&relaxation)))
        return ANSWER_UNSURE;
    if (relaxation_multiply(&relaxation))
        return ANSWER_NO;
    unsigned known = system->facts->len;
    Term *factor = relaxation_find_signs(&relaxation);
    if (!is_last &&
        (system->facts->len != known || split_equations(&relaxation) || settle_choices(&relaxation)))
        return ANSWER_UNSURE;
    if (!is_last && !factor &&
        (cut_facts(&relaxation) || cut_quotients(&relaxation) || cut_pairs(&relaxation)))
        return ANSWER_UNSURE;
    *cases = choose_cases(refuter, &relaxation, factor);
    return ANSWER_YES;
}

static bool refutes(Refuter *refuter, System *system, unsigned splits)
{
    g_autoptr(GPtrArray) cases = NULL;
    Answer answer = ANSWER_UNSURE;
    for (unsigned step = 1; answer == ANSWER_UNSURE && refuter->work > 0; step++)
        answer = learn(refuter, system, step == MAX_STEPS, &cases);
    if (answer != ANSWER_YES || splits == MAX_SPLITS)
        return answer == ANSWER_NO;
    if (!cases)
        return ask_linear(refuter, system->facts) == ANSWER_NO;
    for (unsigned i = 0; i < cases->len; i++) {
        g_auto(System) inner = system_copy(system);
        system_define(&inner, cases->pdata[i]);
        if (!refutes(refuter, &inner, splits + 1))
            return false;
        system_assume(system, ((Term *)cases->pdata[i])->kind == TERM_AT_LEAST_ZERO
                                  ? term_not(refuter->terms, cases->pdata[i])
                                  : refuter->terms->yes);
    }
    return true;
}

typedef struct {
    GHashTable *atoms;
    Wide value;
} Fixing;

static Term *fix_atom(Terms *terms, Term *term, void *data)
{
    const Fixing *fixing = data;
    return g_hash_table_contains(fixing->atoms, term)
               ? term_constant(terms, CLAMP(fixing->value, term->low, term->high))
               : NULL;
}

/* Atoms that leave the conditions linear if they are fixed: of each product all but one that varies most. */
static GHashTable *atoms_to_fix(Terms *terms, Term *whole)
{
    GHashTable *atoms = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) products = term_collect(terms, whole, TERM_PRODUCT);
    for (unsigned i = 0; i < products->len; i++) {
        const Term *product = products->pdata[i];
        bool has_spared = false;
        for (unsigned j = product->count; j-- > 0;) {
            Term *atom = product->operands[j];
            if (has_spared || atom->depth < product->depth)
                g_hash_table_add(atoms, atom);
            has_spared |= !g_hash_table_contains(atoms, atom);
        }
    }
    return atoms;
}

/* Most conditions that come here can hold, and small strides show that at once. */
static bool has_small_solution(Refuter *refuter, const GPtrArray *parts)
{
    static const Wide values[] = {2, 1, 0};
    Terms *terms = refuter->terms;
    Term *whole = term_apply(terms, APPLY_OTHER, NULL, NULL, (Term **)parts->pdata, parts->len);
    g_autoptr(GHashTable) atoms = atoms_to_fix(terms, whole);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        const Term *fixed = term_rewrite(terms, whole, fix_atom, &(Fixing){atoms, values[i]});
        g_autoptr(GPtrArray) linear = g_ptr_array_new();
        for (unsigned j = 0; j < fixed->count; j++)
            g_ptr_array_add(linear, fixed->operands[j]);
        if (!g_ptr_array_find(linear, terms->no, NULL) && ask_linear(refuter, linear) == ANSWER_YES)
            return true;
    }
    return false;
}

bool nonlinear_refutes(Refuter *refuter, Term *goal, Term *given)
{
    Terms *terms = refuter->terms;
    unsigned goals = 0;
    g_autoptr(GPtrArray) parts = nonlinear_parts(terms, goal, given, refuter->depth, &goals);
    if (!parts)
        return false;
    g_auto(Purifier) purifier = purifier_new(terms);
    for (unsigned i = 0; i < parts->len; i++)
        parts->pdata[i] = purify(&purifier, parts->pdata[i]);
    g_auto(System) system = system_new(terms, purifier.has_wraps);
    for (unsigned i = 0; i < goals; i++)
        system_assume(&system, parts->pdata[i]);
    for (unsigned i = 0; i < purifier.definitions->len; i++)
        system_define(&system, purifier.definitions->pdata[i]);
    for (unsigned i = goals; i < parts->len; i++)
        system_define(&system, parts->pdata[i]);
    g_ptr_array_extend(parts, purifier.definitions, NULL, NULL);
    return !has_small_solution(refuter, parts) && refutes(refuter, &system, 0);
}
