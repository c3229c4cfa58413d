#include "analysis/effects/format_call.h"

#include "analysis/effects/bytes.h"
#include "analysis/memory/access.h"

GArray *conversions_of_call(const Node *call, const LibraryFunction *function, Term **arguments)
{
    int at = library_format(function);
    const Node *literal = at < 0 ? NULL : literal_at(arguments[at]);
    return at < 0 ? NULL
                  : format_conversions(call, (unsigned)at + 1, library_format_kind(function),
                                       literal ? literal->string : NULL);
}

/* What may not happen is done under a condition that no witness can choose. Returns the guard from before. */
static Term *guard_guess(State *state, const Conversion *conversion)
{
    Term *guard = state->guard;
    if (conversion->is_guess)
        state->guard = term_and(state->terms, guard,
                                term_truth(state->terms, state_fresh(state, TERM_OPAQUE, &type_truth)));
    return guard;
}

static bool is_wide(const Node *format)
{
    return format->type->element && format->type->element->size > 1;
}

/* A wide function counts wide characters, each of which may be many bytes of a narrow string. */
static Term *text_limit(State *state, const Conversion *conversion, const Node *format, const Node *argument,
                        Term **arguments)
{
    Terms *terms = state->terms;
    Term *array = array_limit(state, argument, conversion->size);
    Term *count = conversion->limiter >= 0 ? arguments[conversion->limiter]
                  : conversion->limit >= 0 ? term_constant(terms, conversion->limit)
                                           : NULL;
    if (!count || (is_wide(format) && conversion->size == 1))
        return array;
    count = term_scale(terms, term_plus(terms, count, conversion->kind == CONVERSION_WORD), conversion->size);
    /* A negative precision is none. */
    Term *none = array ? array : term_constant(terms, type_highest(&type_offset));
    if (term_is_natural(terms, count, state->guard))
        return array && count->low > array->low ? array : count;
    return term_select(terms, term_less(terms, count, terms->no), none, count);
}

void read_converted(State *state, const Node *call, const LibraryFunction *function,
                    const GArray *conversions, Term **arguments, GPtrArray *contents)
{
    unsigned first = (unsigned)library_format(function) + 1;
    for (unsigned i = 0; i < conversions->len; i++) {
        const Conversion *conversion = &g_array_index(conversions, Conversion, i);
        unsigned at = first + conversion->argument;
        if (conversion->kind == CONVERSION_ADDRESS)
            record_escape(state, arguments[at]);
        if (conversion->kind != CONVERSION_TEXT || arguments[at] == state->terms->no)
            continue;
        const Node *argument = call->children[at + 1];
        Term *guard = guard_guess(state, conversion);
        Bytes bytes = {argument, arguments[at],
                       text_limit(state, conversion, call->children[first], argument, arguments + first),
                       .reads = true, .is_string = conversion->size == 1};
        g_ptr_array_add(contents, touch_bytes(state, &bytes));
        state->guard = guard;
    }
}

static void store_converted(State *state, const Conversion *conversion, const Node *format, Bytes *bytes,
                            Term **arguments)
{
    const Type *element = pointer_argument(bytes->argument)->type->element;
    if (conversion->kind == CONVERSION_CHARACTERS || conversion->kind == CONVERSION_WORD) {
        bytes->limit = text_limit(state, conversion, format, bytes->argument, arguments);
        bytes->least = conversion->kind == CONVERSION_WORD ? 2 * conversion->size
                       : conversion->limit > 1             ? conversion->limit * conversion->size
                                                           : 0;
    } else if (element && type_is_scalar(element) && element->size == conversion->size) {
        Location place = location_at(state, bytes->pointer, element);
        access_may_write(state, &place, bytes->is_input, bytes->argument);
        return;
    } else {
        bytes->limit = term_constant(state->terms, conversion->size);
    }
    touch_bytes(state, bytes);
}

void write_converted(State *state, const Node *call, const LibraryFunction *function,
                     const GArray *conversions, Term **arguments, bool is_input)
{
    unsigned first = (unsigned)library_format(function) + 1;
    for (unsigned i = 0; i < conversions->len; i++) {
        const Conversion *conversion = &g_array_index(conversions, Conversion, i);
        if (!conversion_writes(conversion))
            continue;
        unsigned at = first + conversion->argument;
        Bytes bytes = {call->children[at + 1], arguments[at], .writes = true,
                       .is_input = is_input && conversion->kind != CONVERSION_COUNT};
        Term *guard = guard_guess(state, conversion);
        const Type *element = pointer_argument(bytes.argument)->type->element;
        /* Unlike scanf, printf gets to every conversion. */
        if (library_format_kind(function) == FORMAT_PRINT && element && type_is_integer(element) &&
            element->size == conversion->size) {
            Location place = location_at(state, bytes.pointer, element);
            access_write(state, &place, NULL, bytes.argument);
        } else {
            store_converted(state, conversion, call->children[first], &bytes, arguments + first);
        }
        state->guard = guard;
    }
}
