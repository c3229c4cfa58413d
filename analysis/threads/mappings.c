#include "analysis/threads/mappings.h"

#include "analysis/effects/bytes.h"
#include "analysis/execute/call_contexts.h"
#include "analysis/threads/operand.h"

#include <string.h>

/* What `target enter data` has mapped of one object. */
typedef struct {
    Section section;
    Object *count;
    bool is_declared; /* its count is infinite */
} Entered;

Modifier implicit_map(const Directive *target, const Variable *variable)
{
    const Type *type = variable->type;
    Modifier category = type->kind == TYPE_POINTER                         ? MOD_POINTER
                        : type_is_scalar(type) || type->kind == TYPE_OTHER ? MOD_SCALAR
                                                                           : MOD_AGGREGATE;
    for (unsigned i = 0; i < target->clauses->len; i++) {
        const DirectiveClause *clause = target->clauses->pdata[i];
        Modifier categories = clause->modifiers & (MOD_SCALAR | MOD_AGGREGATE | MOD_POINTER),
                 behaviour = clause->modifiers & (MOD_TO | MOD_FROM | MOD_ALLOC | MOD_FIRSTPRIVATE);
        if (clause->name == OMPC_DEFAULTMAP && behaviour && (!categories || categories == category))
            return behaviour;
    }
    return category == MOD_AGGREGATE ? MOD_TO | MOD_FROM : MOD_FIRSTPRIVATE;
}

static bool is_named_in(const Directive *directive, const Variable *variable)
{
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        bool maps_it = item->clause->name == OMPC_MAP &&
                       (variable->type->kind != TYPE_POINTER || (item->rank == 0 && !item->is_member));
        if (item->node->variable == variable &&
            (maps_it || item->clause->name == OMPC_DEVICE_ADDRESS ||
             item->clause->name == OMPC_IN_REDUCTION || item->clause->sharing > SHARING_SHARED))
            return true;
    }
    return false;
}

bool is_copied_to_device(const Directive *target, const Variable *variable)
{
    const Item *item = directive_item(target, variable, SHARING_NONE);
    return (item && item->clause->name == OMPC_TARGET_COPY) ||
           ((implicit_map(target, variable) == MOD_FIRSTPRIVATE || variable->type->kind == TYPE_POINTER) &&
            !is_named_in(target, variable));
}

/* A section must be contiguous, so it has whole rows, or a part of only one. */
bool is_plain_section(State *state, const Item *item)
{
    const Type *type = item->node->type;
    bool is_one_row = true;
    for (unsigned i = 0; i < item->rank && type->element; i++, type = type->element) {
        Term *length = item->lengths[i] ? operand_value(state, item->lengths[i]) : NULL;
        if ((i > 0 && type->kind == TYPE_POINTER) ||
            (!is_one_row && (operand_value(state, item->starts[i]) != state->terms->no ||
                             (length && term_multiply(state->terms, length, size_of(state, type->element)) !=
                                            size_of(state, type)))))
            return false;
        is_one_row &= length == state->terms->yes;
    }
    return !item->is_member;
}

const char *section_text(const Section *section)
{
    return section->item ? section->item->text : section->name->variable->name;
}

static void leave_mapping(State *state, const Section *section, const char *cause)
{
    record_obstacle(state, section->directive->statement, REASON_MAPPING,
                    "the mapping of `%s` is not modelled%s", section_text(section), cause);
}

static bool are_equal(const Section *a, const Section *b)
{
    return b && a->address == b->address && a->bytes == b->bytes;
}

Section *section_of(const GPtrArray *sections, const Term *base)
{
    for (unsigned i = 0; sections && i < sections->len; i++)
        if (address_base(((const Section *)sections->pdata[i])->address) == base)
            return sections->pdata[i];
    return NULL;
}

static void add_section(State *state, GPtrArray *sections, Section section)
{
    const Variable *variable = section.name->variable;
    const Item *item = section.item;
    Location at = location_of_object(state, object_of_variable(state, variable), variable->type);
    Term *ends[] = {state->terms->no, term_plus(state->terms, size_of(state, variable->type), -1)};
    bool is_section = item && item->rank > 0, is_pointer = variable->type->kind == TYPE_POINTER;
    if (is_section && is_pointer)
        at = location_at(state, memory_peek(state, &at), NULL);
    if (!at.base || at.base->kind == TERM_SELECT || (is_pointer && !is_section) ||
        (item && !is_plain_section(state, item)) || (is_section && !section_ends(state, item, ends))) {
        leave_mapping(state, &section, "");
        return;
    }
    section.address = term_add(state->terms, at.address, ends[0]);
    section.bytes = term_plus(state->terms, term_subtract(state->terms, ends[1], ends[0]), 1);
    Section *known = section_of(sections, at.base);
    if (known && !are_equal(known, &section))
        leave_mapping(state, &section, ", beside another part of it");
    else if (known)
        known->moves |= section.moves;
    else if (section.bytes != state->terms->no)
        g_ptr_array_add(sections, arena_copy(state->arena, &section, sizeof section));
}

static bool has_map(const Directive *directive, const Variable *variable)
{
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if (item->node->variable == variable && item->clause->name == OMPC_MAP)
            return true;
    }
    return false;
}

/* What goes back to its original from a combined construct is mapped both ways (17.2). */
static Modifier moves_of(const Directive *directive, const Item *item)
{
    const DirectiveClause *clause = item->clause;
    if (clause->name == OMPC_MAP)
        return clause->modifiers & (MOD_TO | MOD_FROM | MOD_ALLOC) ? clause->modifiers
                                                                   : clause->modifiers | MOD_TO | MOD_FROM;
    if (clause->sharing >= SHARING_LASTPRIVATE && clause->sharing <= SHARING_REDUCTION)
        return has_map(directive, item->node->variable) ? 0 : MOD_TO | MOD_FROM;
    return clause->name == OMPC_TO ? MOD_TO : clause->name == OMPC_FROM ? MOD_FROM : 0;
}

static void add_implicit(State *state, GPtrArray *sections, const Directive *target, const Node *node)
{
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    if (variable && !is_named_in(target, variable) && implicit_map(target, variable) != MOD_FIRSTPRIVATE &&
        !(variable->declaration && node_contains(target->statement, variable->declaration)))
        add_section(state, sections,
                    (Section){.directive = target, .name = node, .moves = implicit_map(target, variable)});
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            add_implicit(state, sections, target, node->children[i]);
}

static GPtrArray *sections_of(State *state, const Directive *directive)
{
    GPtrArray *sections = arena_list(state->arena);
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        Section section = {
            .directive = directive, .item = item, .name = item->node, .moves = moves_of(directive, item)};
        if (item->clause->name == OMPC_DEVICE_ADDRESS)
            leave_mapping(state, &section, ", as it is an address on the device");
        else if (section.moves)
            add_section(state, sections, section);
    }
    if (directive->constructs & OMP_TARGET)
        add_implicit(state, sections, directive, directive->statement);
    return sections;
}

static Entered *entered_of(const State *state, const Term *base)
{
    const GPtrArray *all = state->target->entered;
    for (unsigned i = 0; i < all->len; i++)
        if (address_base(((const Entered *)all->pdata[i])->section.address) == base)
            return all->pdata[i];
    return NULL;
}

static Term *as_zero_at_first(Terms *terms, Term *term, void *count)
{
    return term->kind == TERM_LOAD && term->operands[0] == count && !term->data && !term->iteration
               ? terms->no
               : NULL;
}

static Term *count_in(State *state, const Entered *entered)
{
    if (!entered || entered->is_declared)
        return entered ? state->terms->yes : state->terms->no;
    Location at = hidden_location(state, entered->count);
    return term_rewrite(state->terms, memory_peek(state, &at), as_zero_at_first, at.address);
}

static void set_count(State *state, const Entered *entered, Term *count)
{
    Location at = hidden_location(state, entered->count);
    if (!entered->is_declared)
        memory_put(state, &at, count);
}

static Entered *add_entered(State *state, const Section *section)
{
    Entered *entered = ARENA_NEW(state->arena, Entered, 1);
    *entered = (Entered){*section, unset_counter(state, 0), false};
    entered->section.allocation = NULL;
    g_ptr_array_add(state->target->entered, entered);
    return entered;
}

/* The outermost construct around the scope that maps the object, or NULL. */
static const Section *enclosing_section(const Scope *scope, const Term *base)
{
    const Section *found = NULL;
    for (scope = scope->outer; scope; scope = scope->outer)
        found = section_of(scope->sections, base) ? section_of(scope->sections, base) : found;
    return found;
}

static void find_presence(State *state, const Scope *scope, Section *section)
{
    const Term *base = address_base(section->address);
    const Section *outer = enclosing_section(scope, base);
    const Entered *entered = entered_of(state, base);
    section->was_present =
        outer ? state->terms->yes : term_less(state->terms, state->terms->no, count_in(state, entered));
    section->allocation = outer ? (outer->was_present == state->terms->yes ? outer->allocation : outer)
                          : section->was_present != state->terms->no ? &entered->section
                                                                     : NULL;
    if (section->was_present->kind != TERM_CONSTANT && !are_equal(section, section->allocation))
        leave_mapping(state, section, ", as another part of it may be on the device");
}

static void record_transfer(State *state, TransferKind kind, const Section *section, Term *when)
{
    Term *guard = state->guard;
    state->guard = term_and(state->terms, guard, when);
    Event *event = record_event(state, EVENT_TRANSFER, section->name);
    state->guard = guard;
    if (!event)
        return;
    event->at = location_spread(location_at(state, section->address, NULL));
    event->transfer = arena_copy(
        state->arena,
        &(Transfer){kind, section, !section->allocation || are_equal(section, section->allocation)},
        sizeof(Transfer));
}

static void enter_section(State *state, const Section *section)
{
    Terms *terms = state->terms;
    Term *is_new = term_not(terms, section->was_present);
    record_transfer(state, TRANSFER_ALLOCATE, section, is_new);
    record_transfer(state, TRANSFER_REUSE, section, section->was_present);
    if (section->moves & MOD_TO)
        record_transfer(state, TRANSFER_TO, section, section->moves & MOD_ALWAYS ? terms->yes : is_new);
}

static void enter_data(State *state, const Section *section)
{
    Entered *entered = entered_of(state, address_base(section->address));
    const Section *whole = section->was_present == state->terms->yes ? section->allocation : section;
    if (entered && !are_equal(&entered->section, whole))
        leave_mapping(state, section, ", as another part of it was mapped before");
    entered = entered ? entered : add_entered(state, whole);
    enter_section(state, section);
    set_count(state, entered, term_plus(state->terms, count_in(state, entered), 1));
}

static void exit_data(State *state, const Scope *scope, const Section *section)
{
    Terms *terms = state->terms;
    const Entered *entered = entered_of(state, address_base(section->address));
    bool is_enclosed = enclosing_section(scope, address_base(section->address)) != NULL;
    Term *count = count_in(state, entered),
         *is_last = section->moves & MOD_DELETE ? terms->yes : term_at_most(terms, count, terms->yes);
    if (is_enclosed && (count->low < 1 || (section->moves & MOD_DELETE)))
        leave_mapping(state, section, ", as it ends that of a construct around it");
    bool stays = is_enclosed || (entered && entered->is_declared);
    record_transfer(state, TRANSFER_MISS, section, term_not(terms, section->was_present));
    if (section->moves & MOD_FROM)
        record_transfer(state, TRANSFER_FROM, section,
                        term_and(terms, section->was_present,
                                 section->moves & MOD_ALWAYS ? terms->yes
                                 : stays                     ? terms->no
                                                             : is_last));
    if (entered)
        set_count(state, entered, term_select(terms, is_last, terms->no, term_plus(terms, count, -1)));
}

/* It moves nothing that is not there (13.9). */
static void update_data(State *state, const Section *section)
{
    record_transfer(state, TRANSFER_MISS, section, term_not(state->terms, section->was_present));
    record_transfer(state, TRANSFER_REUSE, section, section->was_present);
    record_transfer(state, section->moves & MOD_TO ? TRANSFER_TO : TRANSFER_FROM, section,
                    section->was_present);
}

/* A pointer in the region leads into whatever is on the device. */
static void add_present(State *state, Scope *scope, const Section *other)
{
    if (section_of(scope->sections, address_base(other->address)))
        return;
    Section *section = arena_copy(state->arena, other, sizeof *other);
    section->moves = 0;
    find_presence(state, scope, section);
    g_ptr_array_add(scope->sections, section);
}

static void add_all_present(State *state, Scope *scope)
{
    for (const Scope *outer = scope->outer; outer; outer = outer->outer)
        for (unsigned i = 0; outer->sections && i < outer->sections->len; i++)
            add_present(state, scope, outer->sections->pdata[i]);
    for (unsigned i = 0; i < state->target->entered->len; i++)
        add_present(state, scope, &((const Entered *)state->target->entered->pdata[i])->section);
}

/* To other tasks, a transfer is an access that may or may not happen. */
static void touch_sections(State *state, const GPtrArray *sections)
{
    Term *guard = state->guard;
    for (unsigned i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        unsigned trail = state->trail->len;
        state->guard = term_and(state->terms, guard,
                                term_truth(state->terms, state_fresh(state, TERM_OPAQUE, &type_truth)));
        touch_bytes(state, &(Bytes){section->name, section->address, section->bytes, .reads = true,
                                    .writes = (section->moves & MOD_FROM) != 0});
        memory_undo(state, trail);
    }
    state->guard = guard;
}

void begin_mappings(State *state, Scope *scope)
{
    const Directive *directive = scope->directive;
    if (!state->target || (!state->target->entered && !state->target->pairs_tasks) ||
        directive->is_declarative)
        return;
    GPtrArray *sections = sections_of(state, directive);
    scope->sections = directive->stands_alone ? NULL : sections;
    if (state->target->pairs_tasks) {
        touch_sections(state, sections);
        return;
    }
    if (leaf_condition(state, directive, MOD_OTHER_LEAF) != state->terms->yes)
        record_obstacle(state, directive->statement, REASON_MAPPING,
                        "whether `omp %s` uses the device is not known", directive->name);
    for (unsigned i = 0; i < sections->len; i++) {
        Section *section = sections->pdata[i];
        find_presence(state, scope, section);
        if (!directive->stands_alone)
            enter_section(state, section);
        else if (strstr(directive->name, "enter"))
            enter_data(state, section);
        else if (strstr(directive->name, "exit"))
            exit_data(state, scope, section);
        else
            update_data(state, section);
    }
    if (directive->constructs & OMP_TARGET)
        add_all_present(state, scope);
}

void end_mappings(State *state, const Scope *scope)
{
    if (scope->sections && state->target->pairs_tasks)
        touch_sections(state, scope->sections);
    for (unsigned i = 0; scope->sections && state->target->entered && i < scope->sections->len; i++) {
        const Section *section = scope->sections->pdata[i];
        Section now = *section;
        if (!(section->moves & MOD_FROM))
            continue;
        find_presence(state, scope, &now);
        record_transfer(state, TRANSFER_FROM, section,
                        section->moves & MOD_ALWAYS ? state->terms->yes
                                                    : term_not(state->terms, now.was_present));
    }
}

/* The directive that lists the variable, or that begins the stretch of the file in which it is declared
 * (7.8). */
static const Directive *declaring_directive(const Program *program, const Variable *variable)
{
    const Directive *open = NULL;
    Place place = variable->declaration ? variable->declaration->place : (Place){0};
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        bool declares = directive->name && g_str_has_suffix(directive->name, "declare target"),
             is_list = strchr(directive->expanded, '(');
        if (declares && is_list && !strstr(directive->expanded, "link") &&
            has_name(directive->expanded, variable->name))
            return directive;
        if (directive->place.file == place.file && directive->place.offset < place.offset)
            open = declares && !is_list ? directive
                   : g_strcmp0(directive->name, "end") == 0 && strstr(directive->expanded, "target") ? NULL
                                                                                                     : open;
    }
    return open;
}

bool is_declared_on_device(const Program *program, const Variable *variable)
{
    return !variable_is_local(variable) && declaring_directive(program, variable);
}

void map_declared_variables(State *state)
{
    const GPtrArray *variables = state->program->variables;
    for (unsigned i = 0; i < variables->len; i++) {
        Variable *variable = variables->pdata[i];
        const Directive *directive = variable_is_local(variable) || !variable->uses
                                         ? NULL
                                         : declaring_directive(state->program, variable);
        if (directive)
            add_entered(state, &(Section){.directive = directive,
                                          .name = variable->uses->pdata[0],
                                          .address = object_of_variable(state, variable)->address,
                                          .bytes = size_of(state, variable->type)})
                ->is_declared = true;
    }
}

bool keeps_data_on_device(const Program *program)
{
    for (unsigned i = 0; i < program->directives->len; i++)
        if (((const Directive *)program->directives->pdata[i])->constructs & OMP_DEVICE_DATA)
            return true;
    return false;
}
