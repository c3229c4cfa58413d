#include "analysis/effects/libc_call.h"

#include "analysis/effects/bytes.h"
#include "analysis/effects/format_call.h"
#include "analysis/effects/streams.h"
#include "analysis/memory/access.h"
#include "analysis/memory/operators.h"
#include "analysis/memory/thread_errno.h"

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

Term *allocate_filled(State *state)
{
    Term *address = allocate(state);
    Location all = location_spread(location_of_object(state, base_object(address), NULL));
    all.high = UNBOUNDED;
    memory_put(state, &all, NULL);
    return address;
}

void note_exception(State *state, const Node *call)
{
    record_obstacle(state, call, REASON_UNSUPPORTED,
                    "an exception may be thrown here, and none may leave a parallel loop or region");
}

void stop_program(State *state, const Node *call, const Function *function)
{
    if (state->target && g_str_equal(function->name, "__assert_fail")) {
        record_event(state, EVENT_ASSERTION, call);
        return;
    }
    if (function_throws(function))
        note_exception(state, call);
    else
        record_obstacle(state, call, REASON_MAY_STOP,
                        "`%s` may end the program, and the order decides what has happened by then",
                        function->name);
    state->guard = state->terms->no;
    state->stops++;
}

/* Whether the call has the arguments that the table describes. */
bool libc_call_fits(const Node *call, const LibraryFunction *function)
{
    if (!function->names) /* the outline of a contract that has refused the call */
        return false;
    const char *needed = strpbrk(function->arguments, "nNPS");
    if ((needed && call->count - 1 <= (size_t)(needed - function->arguments)) ||
        (int)call->count - 1 <= library_format(function))
        return false;
    if (call->count < 2 && function->result >= RESULT_FIRST && function->result != RESULT_TABLE &&
        function->result != RESULT_NEVER)
        return false;
    return call->count == 3 || (function->result != RESULT_MINIMUM && function->result != RESULT_MAXIMUM);
}

typedef struct {
    const Node *node;
    const Function *function;
    const LibraryFunction *known;
    Term **arguments;
    GPtrArray *operands; /* Term: the arguments, and what is read through them */
    GArray *conversions; /* NULL without a format */
} Call;

static const Type type_size = {.kind = TYPE_INTEGER, .size = 8};

/* How many bytes the function may touch through this argument, or NULL. */
static Term *byte_limit(State *state, const Call *call, unsigned at)
{
    const char *uses = call->known->arguments;
    const Node *argument = call->node->children[at + 1];
    size_t count = strcspn(uses, "nN");
    ArgumentUse use = library_use(call->known, at);
    int64_t character = MAX(argument->type->element->size, 1);
    if (uses[count] && at < count)
        return term_scale(state->terms, as_offset(call->arguments[count]),
                          uses[count] == USE_WIDE_COUNT ? character : 1);
    return use == USE_FILL ? NULL : array_limit(state, argument, strchr("rPS", (int)use) ? character : 1);
}

/* snprintf writes no terminator into no room. */
static bool is_string(const Call *call, ArgumentUse use)
{
    const char *count = strchr(call->known->arguments, USE_COUNT);
    return strchr("raPS", (int)use) ||
           (use == USE_WRITE_STRING && (!count || call->arguments[count - call->known->arguments]->low > 0));
}

static void use_object(State *state, Call *call, unsigned at, ArgumentUse use)
{
    const Node *argument = call->node->children[at + 1];
    Location place = location_at(state, call->arguments[at], argument->type->element);
    Term *value = NULL;
    if (use == USE_END)
        value =
            term_add(state->terms, call->arguments[0], state_derived(state, &type_size, call->arguments[0]));
    if (use == USE_INPUT)
        access_may_write(state, &place, call->known->hidden != STATE_CLOCK, argument);
    else
        access_write(state, &place, value, argument);
}

static void use_argument(State *state, Call *call, unsigned at)
{
    const Node *argument = call->node->children[at + 1];
    const Type *element = argument->type->element;
    ArgumentUse use = library_use(call->known, at);
    Bytes bytes = {argument, call->arguments[at], .reads = strchr(READING_USES, (int)use),
                   .writes = strchr(WRITING_USES, (int)use)};
    if (!element || !(bytes.reads || bytes.writes) || bytes.pointer == state->terms->no)
        return;
    if (strchr("sei", (int)use) && element->size > 1 && element->kind != TYPE_ARRAY) {
        use_object(state, call, at, use);
        return;
    }
    bytes.limit = byte_limit(state, call, at);
    bytes.is_exact = strchr("RW", (int)use);
    bytes.is_input = (use == USE_INPUT && call->known->hidden != STATE_CLOCK) || use == USE_FILL;
    bytes.is_string = element->size <= 1 && is_string(call, use);
    bytes.is_discard = use == USE_DISCARD;
    Term *contents = touch_bytes(state, &bytes);
    if (contents)
        g_ptr_array_add(call->operands, contents);
}

/* A copy of the bytes of one whole pointer or record keeps its value. */
static bool copies_object(State *state, const Call *call)
{
    if (!g_str_equal(call->known->arguments, "WRn") || call->arguments[2]->kind != TERM_CONSTANT)
        return false;
    Location places[2];
    for (unsigned i = 0; i < 2; i++) {
        const Node *argument = call->node->children[i + 1];
        const Type *type = pointer_argument(argument)->type->element;
        if (!type || (type->kind != TYPE_POINTER && type->kind != TYPE_RECORD) ||
            type->size != call->arguments[2]->value || (i == 1 && type->kind != places[0].type->kind))
            return false;
        places[i] = location_at(state, call->arguments[i], type);
        places[i].is_punned = true;
        places[i].is_volatile = points_to_volatile(argument, call->arguments[i]);
    }
    Term *value = access_read(state, &places[1], call->node->children[2]);
    g_ptr_array_add(call->operands, value);
    access_write(state, &places[0], value, call->node->children[1]);
    return true;
}

/* Whether what is scanned comes from outside, and not from a string that the program holds or makes. */
static bool scans_input(const Call *call)
{
    if (call->known->hidden == STATE_STREAMS)
        return true;
    const Term *text = call->operands->pdata[MIN(call->node->count - 1, call->operands->len - 1)];
    const Object *object = base_object(address_base(call->arguments[0]));
    if (text->kind != TERM_LOAD || text->iteration)
        return !object;
    return text->data
               ? ((const Store *)text->data)->is_input
               : !(object && (object->is_constant || (object->variable && object->variable->initializer)));
}

/* All reads come before all writes. */
static void use_arguments(State *state, Call *call)
{
    int format = library_format(call->known);
    unsigned count = format >= 0 ? (unsigned)format + 1 : call->node->count - 1;
    for (unsigned writes = 0; writes < 2; writes++) {
        for (unsigned i = 0; i < count; i++)
            if ((strchr(WRITING_USES, (int)library_use(call->known, i)) != NULL) == writes)
                use_argument(state, call, i);
        if (call->conversions && writes)
            write_converted(state, call->node, call->known, call->conversions, call->arguments,
                            library_format_kind(call->known) == FORMAT_SCAN && scans_input(call));
        else if (call->conversions)
            read_converted(state, call->node, call->known, call->conversions, call->arguments,
                           call->operands);
    }
}

static void use_hidden_state(State *state, const Call *call)
{
    HiddenState hidden = call->known->hidden;
    int stream = library_stream(call->known, call->node);
    if (hidden == STATE_STREAMS &&
        !use_stream(state, call->node, stream < 0 ? NULL : call->arguments[stream]))
        return;
    Event *event = record_event(state, EVENT_WRITE, call->node);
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

static Term *applied(State *state, const Call *call, const Type *type)
{
    return term_apply(state->terms, APPLY_CALL, type, call->function, (Term **)call->operands->pdata,
                      call->operands->len);
}

/* Gives a result, which nothing has been made from yet, the bounds that the function keeps to. */
static Term *bounded(State *state, const Call *call, Term *result)
{
    const Node *node = call->node;
    const char *name = call->function->name;
    Wide low = result->low, high = result->high;
    if (!type_is_scalar(node->type) || (!term_is_leaf(result) && result->kind != TERM_APPLY))
        return result;
    library_range(call->function, &low, &high);
    if (call->conversions && library_format_kind(call->known) == FORMAT_SCAN)
        high = MIN(high, (Wide)node->count - 2 - library_format(call->known));
    if (low < high) {
        result->low = low;
        result->high = high;
    }
    bool is_length = node->count == 2 && g_str_has_suffix(name, "strlen");
    const Node *literal = is_length ? literal_at(call->arguments[0]) : NULL;
    if (literal && literal->string[0] == '"' && !strchr(literal->string, '\\'))
        return term_constant(state->terms, (Wide)strlen(literal->string) - (Wide)strlen("\"\""));
    /* These bounds are the call's own, so they are no part of the term. */
    Term *limit = NULL;
    if (node->count == 5 && (g_str_has_suffix(name, "fread") || g_str_has_suffix(name, "fwrite")))
        limit = call->arguments[2];
    else if (g_str_has_suffix(name, "strnlen"))
        limit = call->arguments[1];
    else if (is_length && array_limit(state, node->children[1], 1))
        limit = term_plus(state->terms, array_limit(state, node->children[1], 1), -1);
    return limit ? term_select(state->terms, term_less(state->terms, limit, result), limit, result) : result;
}

static const Node *user_of(const Node *node)
{
    return node->parent->kind == NODE_PAREN ? user_of(node->parent) : node->parent;
}

static Term *errno_address(State *state, const Node *call)
{
    if (user_of(call)->op != OP_DEREFERENCE || user_of(user_of(call))->op == OP_ADDRESS)
        record_obstacle(state, call, REASON_THREAD_LOCAL, "each thread's `errno` has another address");
    return errno_location(state).address;
}

static Term *new_block(State *state, const Function *function, Term *const *arguments)
{
    Term *address = g_str_has_prefix(function->name, "realloc") ? allocate_filled(state) : allocate(state);
    Object *block = base_object(address_base(address));
    if (block && g_str_equal(function->name, "malloc"))
        block->bytes = arguments[0];
    else if (block && g_str_equal(function->name, "calloc"))
        block->bytes = term_multiply(state->terms, arguments[0], arguments[1]);
    if (block)
        block->is_zeroed = g_str_equal(function->name, "calloc");
    return address;
}

static bool is_iostream(Term *address)
{
    const Object *object = base_object(address_base(address));
    return object && object->variable && variable_is_iostream(object->variable);
}

static Term *result_of(State *state, const Call *call)
{
    Terms *terms = state->terms;
    const Node *node = call->node;
    Term **arguments = call->arguments;
    switch (call->known->result) {
    case RESULT_PURE:
        return bounded(state, call, applied(state, call, node->type));
    case RESULT_FIRST:
        return convert(state, arguments[0], node->children[1]->type, node->type);
    case RESULT_KNOWN:
        return arguments[0]->kind == TERM_CONSTANT
                   ? arguments[0]
                   : state_derived(state, node->type, applied(state, call, NULL));
    case RESULT_OWN_STREAM:
        return is_iostream(arguments[0]) ? terms->no : terms->yes;
    case RESULT_WITHIN:
        return node->type->element ? place_within(state, arguments[0], applied(state, call, NULL))
                                   : state_fresh(state, TERM_OPAQUE, node->type);
    case RESULT_FRESH:
        return convert(state, new_block(state, call->function, arguments), &type_address, node->type);
    case RESULT_TABLE:
        return constant_table(state, call->function);
    case RESULT_ERRNO:
        return errno_address(state, node);
    case RESULT_FILE:
        return opened_file(state, node->type);
    case RESULT_ABSOLUTE:
        return term_select(terms, term_less(terms, arguments[0], terms->no),
                           term_scale(terms, arguments[0], -1), arguments[0]);
    case RESULT_MINIMUM:
    case RESULT_MAXIMUM:
        return term_apply(terms, call->known->result == RESULT_MINIMUM ? APPLY_MINIMUM : APPLY_MAXIMUM,
                          node->type, NULL, arguments, 2);
    case RESULT_NEVER:
        stop_program(state, node, call->function);
        return terms->no;
    case RESULT_INPUT:
        return bounded(state, call, state_fresh(state, TERM_INPUT, node->type));
    default:
        return bounded(state, call, state_derived(state, node->type, applied(state, call, NULL)));
    }
}

Term *evaluate_libc_call(State *state, const Node *node, const Function *function, Term **arguments,
                         GPtrArray *subscripts)
{
    const LibraryFunction *known = library_find(function);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_autoptr(GArray) conversions = conversions_of_call(node, known, arguments);
    Call call = {node, function, known, arguments, operands, conversions};
    for (unsigned i = 0; i + 1 < node->count; i++)
        g_ptr_array_add(operands, arguments[i]);
    unsigned trail = state->trail->len;
    state->subscripts = subscripts;
    if (!copies_object(state, &call))
        use_arguments(state, &call);
    state->subscripts = NULL;
    bool has_written = state->trail->len > trail;
    if (known->hidden != STATE_NONE)
        use_hidden_state(state, &call);
    if (library_sets_errno(function))
        errno_may_be_set(state, node);
    /* What the function writes may depend on any argument. */
    if (has_written)
        record_use(
            state, node,
            term_apply(state->terms, APPLY_OTHER, NULL, NULL, (Term **)operands->pdata, operands->len));
    return result_of(state, &call);
}
