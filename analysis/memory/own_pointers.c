#include "analysis/memory/own_pointers.h"

#include "analysis/facts/origins.h"
#include "analysis/memory/alias.h"
#include "analysis/memory/checkpoint.h"

enum { MAX_HOMES = 4, MAX_STORES = 512, MAX_WRAPPERS = 3 };

/* From which depth on an object is made anew for each thread, or each iteration that is being judged. */
static unsigned own_depth(const State *state)
{
    const Target *target = state->target;
    if (target && !target->workers)
        return target->depth;
    return state->team ? state->team->iteration->depth : G_MAXUINT;
}

typedef struct {
    State *state;
    const Location *entry;
    GPtrArray *homes; /* Term: the objects that it may lead into */
} Search;

/* One object stands for all the blocks that one call made in the loop. It is automatic in that no input has
 * filled it. */
static Term *family_of(State *state, const Store *summary, Term *block)
{
    const Term *key = term_apply(state->terms, APPLY_OTHER, NULL, summary->loop, &block, 1);
    Object *family = g_hash_table_lookup(state->globals, key);
    if (!family) {
        family = object_new(state, NULL, summary->depth);
        family->is_automatic = family->is_exposed = true;
        family->birth = summary->loop->time;
        state_note(state, state->globals, key, family);
    }
    return family->address;
}

/* `summary` stands for the outermost loop that has ended since, if there is one. */
static bool add_homes(Search *search, const Store *summary, Term *value)
{
    if (value->kind == TERM_APPLY && value->value == APPLY_LIST) {
        for (unsigned i = 0; i < value->count; i++)
            if (!add_homes(search, summary, value->operands[i]))
                return false;
        return true;
    }
    Term *base = address_base(value);
    if (base && base->kind == TERM_SELECT && base->pieces <= MAX_HOMES * MAX_HOMES)
        return add_homes(search, summary, base->operands[1]) && add_homes(search, summary, base->operands[2]);
    const Object *object = base_object(base);
    if (!object || object->address->depth < own_depth(search->state))
        return value == search->state->terms->no;
    if (summary && object->address->depth >= summary->loop->depth) {
        if (object->is_automatic)
            return false;
        base = family_of(search->state, summary, base);
    }
    if (!g_ptr_array_find(search->homes, base, NULL))
        g_ptr_array_add(search->homes, base);
    return search->homes->len <= MAX_HOMES;
}

static bool add_store(Search *search, const Store *summary, const Store *store)
{
    if (relation(search->state, search->entry, &store->at, false) == RELATION_APART)
        return true;
    if (store->at.base != search->entry->base)
        return false;
    if (!store->loop)
        return store->value && store->at.type &&
               (store->at.type->kind == TYPE_POINTER || store->value->kind == TERM_APPLY) &&
               add_homes(search, summary, store->value);
    for (unsigned i = 0; i < store->loop->stores->len; i++) {
        const Store *inner = store->loop->stores->pdata[i];
        if (inner->at.base == store->at.base && !add_store(search, summary ? summary : store, inner))
            return false;
    }
    return !store->loop->is_team;
}

/* The store that makes an object, before which it holds nothing. */
static bool is_birth(const Store *store, const Object *object)
{
    return store->time <= object->birth ||
           (store->at.base == object->address && !store->value && store->time == object->birth + 1);
}

/* No running loop may have changed the table since it was made, so all its stores are in the log. */
static bool find_homes(Search *search, const Object *table)
{
    Location whole = location_spread(*search->entry);
    whole.address = whole.base;
    const Term *contents = memory_peek(search->state, &whole);
    const Store *store = contents->kind == TERM_LOAD ? contents->data : NULL;
    if (!store || store->depth != table->address->depth ||
        (table->original && table->sharing != SHARING_PRIVATE))
        return false;
    for (unsigned count = 0; store && !is_birth(store, table); store = store->older)
        if (++count > MAX_STORES || !add_store(search, NULL, store))
            return false;
    return search->homes->len > 0;
}

/* Which object it is, and where in it, depends on nothing but the entry. */
static Term *entry_of_own_table(State *state, const Location *at, Term *entry)
{
    Terms *terms = state->terms;
    g_autoptr(GPtrArray) homes = g_ptr_array_new();
    if (!find_homes(&(Search){state, at, homes}, base_object(at->base)))
        return entry;
    Term *home = homes->pdata[0];
    for (unsigned i = 1; i < homes->len; i++) {
        Term *is_there =
            term_apply(terms, APPLY_OTHER, &type_truth, NULL, (Term *[]){entry, term_constant(terms, i)}, 2);
        home = term_select(terms, term_truth(terms, is_there), homes->pdata[i], home);
    }
    return term_add(terms, home, term_apply(terms, APPLY_OTHER, &type_offset, NULL, &entry, 1));
}

static bool allocates(const Usage *usage, const Function *function, unsigned depth)
{
    const LibraryFunction *known = library_find(function);
    const GPtrArray *callees = usage->functions[function->index].callees;
    bool is_found = function->is_malloc || (known && known->result == RESULT_FRESH);
    for (unsigned i = 0; i < callees->len && depth > 0 && !is_found; i++)
        is_found = allocates(usage, callees->pdata[i], depth - 1);
    return is_found;
}

static bool is_new_or_null(const Usage *usage, const Node *value)
{
    while (value->kind == NODE_PAREN || value->kind == NODE_CAST)
        value = value->children[0];
    return value->kind == NODE_CALL ? callee_of(value) && allocates(usage, callee_of(value), MAX_WRAPPERS)
                                    : value->kind == NODE_INTEGER;
}

bool holds_own_buffer(const State *state, const Variable *variable)
{
    const GPtrArray *directives = state->program->directives;
    bool is_own = variable->is_thread_local && variable->type->kind == TYPE_POINTER && variable->changes;
    bool is_set = false;
    for (unsigned i = 0; is_own && i < variable->changes->len; i++) {
        const Node *change = variable->changes->pdata[i], *value = stored_value(change);
        is_own = value ? change->op == OP_NONE && is_new_or_null(state->usage, value)
                       : change->kind == NODE_DECLARE;
        is_set |= change->kind == NODE_ASSIGN;
    }
    for (unsigned i = 0; is_own && i < directives->len; i++)
        is_own = !directive_item(directives->pdata[i], variable, SHARING_COPYIN) &&
                 !directive_item(directives->pdata[i], variable, SHARING_COPYPRIVATE);
    return is_own && is_set;
}

static Term *entry_by_thread(State *state, const Variable *variable, const Term *first)
{
    Terms *terms = state->terms;
    const Iteration *team = state->team->iteration;
    Term *address = term_add(terms, object_of_literal(state, &variable->is_thread_local)->address,
                             term_scale(terms, team->counter, type_address.size));
    return term_intern(terms, (Term){.kind = TERM_LOAD,
                                     .operands = &address,
                                     .count = 1,
                                     .type = first->type,
                                     .iteration = team,
                                     .depth = team->depth});
}

/* What was stored in the blocks of a family is not kept. */
static bool is_table(const Object *object)
{
    return object->variable ? !type_is_scalar(object->variable->type) : !object->is_automatic;
}

Term *own_pointer(State *state, const Location *at, Term *value)
{
    const Object *holder = base_object(at->base);
    if (value->kind != TERM_LOAD || !holder || !at->type || at->type->kind != TYPE_POINTER || at->is_punned ||
        at->base->depth < own_depth(state))
        return value;
    const Team *team = state->team;
    if (!holder->variable || !holder->variable->is_thread_local)
        return is_table(holder) ? entry_of_own_table(state, at, value) : value;
    bool is_from_before = team && !team->outer && team->numbers_threads &&
                          value->iteration == team->iteration && value->operands[0] == holder->address;
    return is_from_before && holds_own_buffer(state, holder->variable)
               ? entry_by_thread(state, holder->variable, value)
               : value;
}

void note_published(State *state, const Location *at, Term *value)
{
    Team *team = state->team;
    Object *block = team && value ? base_object(address_base(value)) : NULL;
    if (block && block->address->depth >= team->iteration->depth &&
        !(base_object(at->base) && at->base->depth >= team->iteration->depth))
        block->is_published = team->others_blocks->is_published = true;
}
