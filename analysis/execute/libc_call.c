#include "analysis/execute/libc_call.h"

#include "analysis/execute/iteration.h"
#include "analysis/memory/access.h"
#include "analysis/memory/operators.h"

#include <string.h>

Term *allocate(State *state)
{
    Object *object = object_new(state, NULL, state_depth(state));
    object->is_exposed = true;
    object->birth = ++state->clock;
    object->address->low = 0; /* the allocation may fail */
    Location all = location_spread(location_of_object(state, object, NULL));
    all.high = UNBOUNDED;
    memory_put(state, &all, NULL);
    return object->address;
}

void stop_program(State *state, const Node *call, const Function *function)
{
    if (state->target && g_str_equal(function->name, "__assert_fail")) {
        record_event(state, EVENT_ASSERTION, call);
        return;
    }
    record_obstacle(state, call, REASON_MAY_STOP,
                    "`%s` may end the program, and the order decides what has happened by then",
                    function->name);
    state->guard = state->terms->no;
    state->stops++;
}

/* Whether the call has the arguments that the table describes, and no format that stores through `%n`. */
bool libc_call_fits(const Node *call, const LibraryFunction *function)
{
    const char *count = strchr(function->arguments, USE_COUNT);
    if (count && call->count - 1 <= (size_t)(count - function->arguments))
        return false;
    if (call->count < 2 && function->result >= RESULT_FIRST && function->result != RESULT_TABLE &&
        function->result != RESULT_NEVER)
        return false;
    if (call->count != 3 && (function->result == RESULT_MINIMUM || function->result == RESULT_MAXIMUM))
        return false;
    for (unsigned i = 1; i < call->count; i++) {
        const Node *argument = node_bare(call->children[i]);
        if (argument->kind == NODE_STRING && library_use(function, i - 1) == USE_READ_STRING &&
            library_use(function, i) == USE_READ_STRING && strchr(argument->string, '%') &&
            g_regex_match_simple("%[hlzjt]*n", argument->string, G_REGEX_RAW, 0))
            return false;
    }
    return true;
}

/* An access to the bytes from `pointer` on, as a loop over them: to all of `count` if `is_exact`, or else to
 * some. */
static Term *touch_bytes(State *state, const Node *argument, Term *pointer, Term *count, ArgumentUse use)
{
    Terms *terms = state->terms;
    Location start = location_spread(location_at(state, pointer, NULL));
    start.high = count && count->high < UNBOUNDED ? start.high + count->high : UNBOUNDED;
    bool reads = strchr(READING_USES, (int)use) != NULL;
    Term *contents = !reads                                          ? NULL
                     : start.base && start.base->kind != TERM_SELECT ? memory_peek(state, &start)
                                                                     : state_fresh(state, TERM_OPAQUE, NULL);

    unsigned trail = state->trail->len;
    Iteration *iteration = iteration_begin(state, argument);
    iteration->counter = iteration_counter(state, iteration, 0, type_highest(&type_offset));
    iteration->is_exact = use == USE_READ_COUNTED || use == USE_WRITE_COUNTED;
    state->guard =
        term_and(terms, state->guard, count ? term_less(terms, iteration->counter, count) : terms->yes);
    if (!iteration->is_exact)
        state->guard = term_and(terms, state->guard, iteration_running(state, iteration));
    Location byte = location_at(state, term_add(terms, pointer, iteration->counter), NULL);
    byte.high = MIN(byte.high, start.high);
    if (reads)
        access_read(state, &byte, argument);
    if (use == USE_WRITE_COUNTED)
        access_write(state, &byte, NULL, argument);
    else if (strchr(WRITING_USES, (int)use))
        access_may_write(state, &byte, use == USE_INPUT || use == USE_FILL, argument);
    iteration_end(state, iteration, trail);
    iteration_leave(state, iteration);
    return contents;
}

/* How many bytes the function may touch through this argument, or NULL. */
static Term *byte_limit(State *state, const LibraryFunction *function, const Node *argument, Term **arguments,
                        bool is_counted)
{
    const char *count = strchr(function->arguments, USE_COUNT);
    if (count && is_counted)
        return as_offset(arguments[count - function->arguments]);
    const Node *bare = node_bare(argument);
    bool is_string = bare->type->kind == TYPE_ARRAY && bare->type->element->size == 1 && bare->type->size > 0;
    bool may_grow = bare->kind == NODE_MEMBER && bare->field->is_last;
    return is_string && !may_grow && !strchr(function->arguments, USE_FILL) ? size_of(state, bare->type)
                                                                            : NULL;
}

/* snprintf writes no terminator into no room. */
static bool is_string(const LibraryFunction *function, ArgumentUse use, Term **arguments)
{
    const char *count = strchr(function->arguments, USE_COUNT);
    return use == USE_READ_STRING || use == USE_APPEND ||
           (use == USE_WRITE_STRING && (!count || arguments[count - function->arguments]->low > 0));
}

/* Returns a term for what the function reads there, or NULL. */
static Term *use_argument(State *state, const LibraryFunction *function, const Node *call, unsigned at,
                          Term **arguments)
{
    const Node *argument = call->children[at + 1];
    const Type *element = argument->type->element;
    ArgumentUse use = library_use(function, at);
    if (!element || use == USE_VALUE || use == USE_COUNT || arguments[at] == state->terms->no)
        return NULL;
    if (use == USE_STORE || (use == USE_INPUT && element->size > 1 && element->kind != TYPE_ARRAY)) {
        Location place = location_at(state, arguments[at], element);
        if (use == USE_STORE)
            access_write(state, &place, NULL, argument);
        else
            access_may_write(state, &place, true, argument);
        return NULL;
    }
    unsigned first = state->target ? state->target->events->len : 0;
    Term *contents = touch_bytes(
        state, argument, arguments[at],
        byte_limit(state, function, argument, arguments, at < strcspn(function->arguments, "n")), use);
    for (unsigned i = first;
         state->target && i < state->target->events->len && is_string(function, use, arguments); i++)
        ((Event *)state->target->events->pdata[i])->string = arguments[at];
    return contents;
}

static void use_hidden_state(State *state, const Node *call, HiddenState hidden)
{
    Event *event = record_event(state, EVENT_WRITE, call);
    if (event) {
        event->at = location_of_object(state, object_of_hidden_state(state, hidden), NULL);
        event->is_partial = true;
    }
    if (hidden == STATE_STRTOK) /* it writes into the string of an earlier call */
        access_anything(state, false);
}

static Term *place_within(State *state, Term *pointer, Term *source)
{
    Terms *terms = state->terms;
    static const Type type_size = {.kind = TYPE_INTEGER, .size = 8};
    Term *offset = state_derived(state, &type_size, source);
    Term *is_found = term_truth(terms, state_derived(state, &type_truth, source));
    return term_select(terms, is_found, term_add(terms, pointer, offset), terms->no);
}

/* glibc's <ctype.h> reads its tables through a pointer to a pointer. */
static Term *constant_table(State *state, const Function *function)
{
    Object *holder = object_of_literal(state, function);
    if (!holder->points_to)
        terms_note_link(state->terms, &holder->points_to);
    holder->points_to = object_of_literal(state, holder)->address;
    return holder->address;
}

static Term *result_of(State *state, const Node *call, const Function *function, Term **operands,
                       unsigned count)
{
    Terms *terms = state->terms;
    ResultKind kind = library_find(function)->result;
    switch (kind) {
    case RESULT_PURE:
        return term_apply(terms, APPLY_CALL, call->type, function, operands, count);
    case RESULT_FIRST:
        return convert(state, operands[0], call->children[1]->type, call->type);
    case RESULT_WITHIN:
        return call->type->element
                   ? place_within(state, operands[0],
                                  term_apply(terms, APPLY_CALL, NULL, function, operands, count))
                   : state_fresh(state, TERM_OPAQUE, call->type);
    case RESULT_FRESH:
        return convert(state, allocate(state), &type_address, call->type);
    case RESULT_TABLE:
        return constant_table(state, function);
    case RESULT_ABSOLUTE:
        return term_select(terms, term_less(terms, operands[0], terms->no),
                           term_scale(terms, operands[0], -1), operands[0]);
    case RESULT_MINIMUM:
    case RESULT_MAXIMUM:
        return term_apply(terms, kind == RESULT_MINIMUM ? APPLY_MINIMUM : APPLY_MAXIMUM, call->type, NULL,
                          operands, 2);
    case RESULT_NEVER:
        stop_program(state, call, function);
        return terms->no;
    case RESULT_INPUT:
        return state_fresh(state, TERM_INPUT, call->type);
    default:
        return state_derived(state, call->type,
                             term_apply(terms, APPLY_CALL, NULL, function, operands, count));
    }
}

Term *evaluate_libc_call(State *state, const Node *call, const Function *function, Term **arguments,
                         GPtrArray *subscripts)
{
    const LibraryFunction *known = library_find(function);
    unsigned count = call->count - 1;
    g_autofree Term **operands = g_new0(Term *, 2 * count + 2);
    memcpy(operands, arguments, count * sizeof(Term *));

    state->subscripts = subscripts;
    /* All reads come before all writes. */
    for (unsigned writes = 0; writes < 2; writes++) {
        for (unsigned i = 0; i + 1 < call->count; i++) {
            Term *contents =
                library_writes(known, i) == writes ? use_argument(state, known, call, i, arguments) : NULL;
            if (contents)
                operands[count++] = contents;
        }
    }
    state->subscripts = NULL;
    if (known->hidden != STATE_NONE)
        use_hidden_state(state, call, known->hidden);
    /* What the function writes may depend on any argument. */
    if (strpbrk(known->arguments, WRITING_USES))
        record_use(state, call, term_apply(state->terms, APPLY_OTHER, NULL, NULL, operands, count));
    return result_of(state, call, function, operands, count);
}
