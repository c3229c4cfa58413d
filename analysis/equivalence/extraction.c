/* The engine runs the code twice. The first run shows which reads give values that control and subscripts can
 * be made of. In the second, each other read gives a value of its own, so that isl can follow the flow of
 * data. */
#include "analysis/equivalence/extraction.h"

#include "analysis/execute/call_contexts.h"
#include "analysis/execute/statement.h"
#include "analysis/solver/equivalence.h"
#include "frontend/ast/print.h"

enum { MAX_REFERENCES = 4000 };

static void *stop_at(Extraction *extraction, const Node *node, const char *message)
{
    if (!extraction->obstacle)
        extraction->obstacle = arena_printf(extraction->pair.arena, "%s (line %u of the %s)", message,
                                            node->place.line, version_name(extraction->version));
    return NULL;
}

void *refuse(Extraction *extraction, const char *does)
{
    Arena *arena = extraction->pair.arena;
    return stop_at(extraction, extraction->node,
                   arena_printf(arena, "`%s` %s", spell_node(arena, extraction->node), does));
}

static State *run(Extraction *extraction, GHashTable *data_reads)
{
    const Code *code = &extraction->code[extraction->version];
    const Function *function = code->form->function;
    State *state = visiting_state(code->form->usage, NULL);
    state_enter(state, function, NULL);
    state->target = arena_copy(state->arena,
                               &(Target){.node = function->body,
                                         .frame = state->frame,
                                         .events = arena_list(state->arena),
                                         .escaped = arena_set(state->arena),
                                         .data_reads = data_reads},
                               sizeof(Target));
    for (unsigned i = 0; code->statements && i < code->statements->len; i++)
        execute(state, ((const Statement *)code->statements->pdata[i])->node);
    if (!code->statements) {
        execute(state, function->lengths);
        execute(state, function->body);
    }
    return state;
}

static bool is_data(const Term *term, const void *state)
{
    if (term->kind == TERM_LOAD)
        return !(term->type && term->type->kind == TYPE_POINTER) && !is_parameter_load(state, term);
    return term->kind == TERM_APPLY
               ? term->value == APPLY_TABLE || term->value == APPLY_LIST || term->value == APPLY_OTHER
               : term->kind == TERM_OPAQUE || term->kind == TERM_INPUT;
}

static void find_data_reads(Extraction *extraction, GHashTable *reads)
{
    g_autoptr(State) state = run(extraction, NULL);
    for (unsigned i = 0; i < state->target->events->len; i++) {
        const Event *event = state->target->events->pdata[i];
        if (event->kind == EVENT_READ && event->value &&
            !(event->at.type && event->at.type->kind == TYPE_POINTER) &&
            term_find(state->terms, event->value, is_data, state))
            g_hash_table_add(reads, (void *)event->node);
    }
}

/* Adds a guard's affine parts to `domain`, and the others to `test`. */
static bool split_guard(Extraction *extraction, Term *guard, Term **domain, Term **test)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(guard);
    for (unsigned i = 0; i < parts->len; i++) {
        Term *part = import_term(extraction, parts->pdata[i]);
        if (!part)
            return false;
        Term **whole = term_is_affine(part, true) ? domain : test;
        *whole = term_and(extraction->pair.terms, *whole, part);
    }
    return true;
}

static bool has_constant_arm(const Term *last)
{
    return last->kind == TERM_CONSTANT ||
           (last->kind == TERM_SELECT &&
            (has_constant_arm(last->operands[1]) || has_constant_arm(last->operands[2])));
}

/* The engine leaves out of a guard what the counter's interval says. */
static Term *counter_bounds(Extraction *extraction, const Iteration *iteration, Term *counter, Term *first)
{
    Terms *terms = extraction->pair.terms;
    Term *bounds = term_at_most(terms, first, counter);
    if (iteration->last && !has_constant_arm(iteration->last))
        return bounds;
    Wide high = MIN(iteration->counter->high, iteration->last ? iteration->last->high : UNBOUNDED);
    return term_and(terms, bounds, term_at_most(terms, counter, term_constant(terms, high)));
}

static const Nest *nest_of(Extraction *extraction, const Iteration *iteration)
{
    Terms *terms = extraction->pair.terms;
    Nest *nest = iteration ? g_hash_table_lookup(extraction->imported, iteration) : NULL;
    if (nest || !iteration)
        return nest;
    const Nest *outer = nest_of(extraction, iteration->outer);
    if (!node_is_loop(iteration->node))
        return refuse(extraction, "is handed to a function whose accesses are not compared");
    if (!iteration->is_exact || iteration->gap != extraction->state->terms->yes)
        return stop_at(
            extraction, iteration->node,
            "a loop is not counted by a constant step up to an affine bound, or may be left early");
    if (iteration->primary && iteration->primary->at.size < type_int.size)
        return stop_at(extraction, iteration->node,
                       "the counter of a loop is narrower than `int`, and may wrap around");
    Term *domain = outer ? outer->domain : terms->yes, *entry = terms->yes, *test = terms->yes;
    Term *first = import_term(extraction, iteration->first),
         *counter = import_term(extraction, iteration->counter);
    if (!first || !counter || !split_guard(extraction, iteration->entry, &domain, &entry))
        return NULL;
    Term *presumed = iteration->presumed ? import_term(extraction, iteration->presumed) : terms->yes;
    if (!presumed)
        return NULL;
    Term *overruns = term_and(terms, domain, term_not(terms, presumed));
    domain = term_and(terms, domain, counter_bounds(extraction, iteration, counter, first));
    first = term_add(terms, first, term_subtract(terms, scop_counter(terms, iteration->depth), counter));
    if (!split_guard(extraction, term_given(extraction->state->terms, iteration->guard, iteration->entry),
                     &domain, &test))
        return NULL;
    if (test != terms->yes || !term_is_affine(first, true) || !term_is_affine(presumed, true))
        return stop_at(extraction, iteration->node, "the bounds of a loop are not affine");
    nest = arena_copy(extraction->pair.arena, &(Nest){outer, iteration->depth, first, domain, overruns},
                      sizeof *nest);
    g_hash_table_insert(extraction->imported, (void *)iteration, nest);
    return nest;
}

static void add_reference(Extraction *extraction, Reference *reference)
{
    GPtrArray *references = extraction->pair.references[extraction->version];
    reference->order = references->len;
    g_ptr_array_add(references, reference);
    if (references->len > MAX_REFERENCES)
        stop_at(extraction, extraction->node, "the code is too large to compare");
}

static Reference *reference_new(Extraction *extraction, const Event *event, Term **test)
{
    Arena *arena = extraction->pair.arena;
    Terms *terms = extraction->pair.terms;
    const Nest *nest = nest_of(extraction, event->iteration);
    Reference *reference = ARENA_NEW(arena, Reference, 1);
    *reference = (Reference){.nest = nest,
                             .depth = nest ? nest->depth : 0,
                             .domain = nest ? nest->domain : terms->yes,
                             .subscripts = arena_list(arena),
                             .text = arena_printf(arena, "%s", spell_node(arena, event->node)),
                             .line = event->node->place.line};
    *test = terms->yes;
    if (extraction->obstacle || !split_guard(extraction, event->guard, &reference->domain, test) ||
        !locate_reference(extraction, reference, &event->at))
        return NULL;
    reference->is_sure = *test == terms->yes;
    return reference;
}

/* A store under a test of data always happens, and may store what was there. */
static void add_write(Extraction *extraction, const Event *event)
{
    Terms *terms = extraction->pair.terms;
    Term *test = NULL;
    Reference *write = reference_new(extraction, event, &test);
    Term *value = !write ? NULL
                  : event->value && !event->is_partial
                      ? import_term(extraction, event->value)
                      : refuse(extraction, "stores a value that is not modelled");
    Reference *old = value && test != terms->yes ? reference_new(extraction, event, &test) : NULL;
    if (old) {
        add_reference(extraction, old);
        value = term_select(terms, test, value, scop_read(terms, old));
    }
    if (value) {
        write->value = value;
        add_reference(extraction, write);
    }
}

static void add_read(Extraction *extraction, const Event *event)
{
    Reference *read = reference_new(extraction, event, &(Term *){NULL});
    if (!read)
        return;
    add_reference(extraction, read);
    g_hash_table_insert(extraction->imported, event->value, scop_read(extraction->pair.terms, read));
}

static bool frees_own_block(const Event *event)
{
    const Node *call = event->node->parent;
    const Object *object = base_object(event->at.base);
    return object && object->bytes && call && call->kind == NODE_CALL && library_of_call(call) &&
           g_str_equal(callee_of(call)->name, "free");
}

static void add_event(Extraction *extraction, const Event *event, GHashTable *read_bases)
{
    const Object *object = base_object(event->at.base);
    const Node *call = event->node->parent;
    extraction->node = !event->at.type && call && call->kind == NODE_CALL ? call : event->node;
    if (event->kind == EVENT_OBSTACLE)
        stop_at(extraction, event->site ? event->site : event->node, event->message);
    else if (event->kind == EVENT_ASSERTION && event->assumption &&
             event->assumption->kind == ASSUME_ALLOCATIONS_WORK)
        add_once(extraction->assumptions, "no allocation fails");
    else if (event->kind == EVENT_ASSERTION)
        stop_at(extraction, event->node, "an assertion may end the program");
    else if (event->kind == EVENT_USE && node_is_loop(event->node) && event->iteration &&
             !event->iteration->is_exact)
        nest_of(extraction, event->iteration); /* it may never end */
    else if (event->kind > EVENT_WRITE || frees_own_block(event))
        return;
    else if (!event->at.base || !event->at.type)
        refuse(extraction, "has effects that are not compared");
    else if (event->kind == EVENT_READ &&
             g_hash_table_contains(extraction->state->target->data_reads, event->node))
        add_read(extraction, event);
    else if (event->kind == EVENT_WRITE && (!object || g_hash_table_contains(read_bases, event->at.base) ||
                                            outlives_code(extraction, object)))
        add_write(extraction, event);
}

static void extract(Extraction *extraction)
{
    g_autoptr(GHashTable) data_reads = g_hash_table_new(NULL, NULL),
                          read_bases = g_hash_table_new(NULL, NULL), imported = g_hash_table_new(NULL, NULL);
    find_data_reads(extraction, data_reads);
    g_autoptr(State) state = run(extraction, data_reads);
    const GPtrArray *events = state->target->events;
    const Node *body = state->target->node;
    extraction->state = state;
    extraction->imported = imported;
    if (state->fuel < 0)
        stop_at(extraction, body, "the code is too large, or nested too deeply, to compare");
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && g_hash_table_contains(data_reads, event->node))
            g_hash_table_add(read_bases, event->at.base);
    }
    for (unsigned i = 0; i < events->len && !extraction->obstacle; i++)
        add_event(extraction, events->pdata[i], read_bases);
    if (state->target->has_unseen_writes)
        stop_at(extraction, body, "a call has effects that are not compared");
    extraction->state = NULL;
    extraction->imported = NULL;
}

Extraction *extract_pair(const Code code[VERSIONS])
{
    Arena *arena = arena_new();
    Extraction *extraction = ARENA_NEW(arena, Extraction, 1);
    *extraction = (Extraction){.pair = {arena,
                                        terms_new(arena),
                                        arena_list(arena),
                                        arena_list(arena),
                                        {arena_list(arena), arena_list(arena)}},
                               .code = {code[ORIGINAL], code[REWRITTEN]},
                               .assumptions = arena_list(arena),
                               .blocks = arena_list(arena),
                               .types = arena_list(arena),
                               .layouts = arena_set(arena)};
    for (Version version = ORIGINAL; version < VERSIONS && !extraction->obstacle; version++) {
        extraction->version = version;
        extract(extraction);
    }
    if (!extraction->obstacle)
        settle_subscripts(extraction);
    if (!extraction->obstacle)
        assume_blocks_apart(extraction);
    return extraction;
}

void extraction_free(Extraction *extraction)
{
    terms_free(extraction->pair.terms);
    arena_free(extraction->pair.arena);
}
