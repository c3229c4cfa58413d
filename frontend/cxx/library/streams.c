/* Streams and random engines. Each has a state that every use changes, so threads must not share one. */
#include "frontend/cxx/library/library.h"

#include <string.h>

Node *state_of(Site *site, Node *object)
{
    LibraryClass library = library_of(site->lowering, object->type);
    bool is_random = library == STD_ENGINE || library == STD_CACHING_DISTRIBUTION;
    return hidden_member(site, object, "state",
                         is_random ? site->lowering->types.random : site->lowering->types.size, 0);
}

static Node *advance(const Call *call, Node *stable, Node *given)
{
    Site *site = call->site;
    Node *state = state_of(site, again(site, stable));
    return assigned(site, state,
                    library_step(call, "__cxx_value", state->type, NODES(again(site, state), given)));
}

/* `(stream << a) << b` is `(..., stream) << b`. This runs what comes first, and gives the stream. */
static Node *stream_itself(Site *site, Node *stream)
{
    for (stream = (Node *)node_unwrapped(stream); stream->op == OP_COMMA;
         stream = (Node *)node_unwrapped(stream->children[1]))
        run(site, stream->children[0]);
    return stable_object(site, stream);
}

static bool is_standard_stream(const Node *stream)
{
    return stream->kind == NODE_VARIABLE && variable_is_iostream(stream->variable);
}

/* A reference to an `ostream` may be one of them. */
static void advance_unless_standard(const Call *call, Node *stream, Node *given)
{
    Site *site = call->site, body = site_beside(site);
    run(&body, advance(call, stream, held(site, given)));
    run_if(site,
           library_step(call, "__cxx_is_own_stream", site->lowering->types.truth,
                        NODES(address_of(site, again(site, stream)))),
           &body);
}

static void use_stream(const Call *call, Node *stream, Node *given)
{
    Site *site = call->site;
    const Class *class = class_of(site->lowering, stream->type);
    if (!is_standard_stream(stream))
        advance_unless_standard(call, stream, given);
    if (!strstr(class->type->name, "stringstream"))
        run(site, library_step(call, "__cxx_print", site->lowering->types.nothing,
                               NODES(is_standard_stream(stream) ? given : number(site, 0, NULL))));
}

static bool is_manipulator(const Call *call, unsigned at)
{
    CXCursor named = clang_getCursorReferenced(g_array_index(call->arguments, CXCursor, at));
    return named.kind == CXCursor_FunctionDecl && is_in_std(call->site->lowering, named) &&
           argument_type(call, at)->element && argument_type(call, at)->element->kind == TYPE_FUNCTION;
}

/* What is read from a stream is as free as any input. */
static void take_input(const Call *call, unsigned at, Node *stream)
{
    Site *site = call->site;
    Node *target = argument_at(call, at);
    use_stream(call, stream, number(site, 0, NULL));
    if (type_is_scalar(target->type)) {
        run(site, assigned(site, target, library_step(call, "__cxx_choice", target->type, NULL, 0)));
    } else {
        target = stable_object(site, target);
        run(site, assigned(site, size_of_container(site, again(site, target)),
                           library_step(call, "__cxx_choice", site->lowering->types.size, NULL, 0)));
        run(site, library_step(call, "__cxx_update", site->lowering->types.nothing,
                               NODES(contents_of(site, target))));
    }
}

static bool is_known_transfer(const Call *call, unsigned first)
{
    Lowering *lowering = call->site->lowering;
    const Type *type = call->spelled > first ? argument_type(call, first) : NULL;
    if (type && is_manipulator(call, first))
        return true;
    if (is_named(call, "operator>> getline"))
        return type &&
               (type->element ? false : type_is_scalar(type) || library_of(lowering, type) == STD_STRING);
    for (unsigned i = first; i < call->spelled; i++) {
        const Type *own = argument_type(call, i);
        if (!is_readable(lowering, own) || (class_of(lowering, own) && !library_of(lowering, own)) ||
            (own->element && class_of(lowering, own->element)))
            return false;
    }
    return call->callee.kind == CXCursor_Constructor || call->callee.kind == CXCursor_ConversionFunction ||
           is_named(call, "operator<< operator! put write flush open close is_open good eof fail bad clear "
                          "precision width fill setf unsetf flags str get peek ignore");
}

static Node *stream_result(const Call *call, Node *stream)
{
    Site *site = call->site;
    if (call->destination)
        construct_container(site, call->destination, state_of(site, again(site, stream)));
    if (call->destination || call->type->kind == TYPE_VOID || call->callee.kind == CXCursor_Constructor)
        return nothing(call);
    if (library_of(site->lowering, call->type) != STD_STREAM)
        return library_step(call, "__cxx_choice", call->type, NULL, 0);
    return binary(site, OP_COMMA, site_value(site, NULL), stream);
}

Node *call_stream(const Call *call)
{
    Site *site = call->site;
    unsigned first = call->object ? 0 : 1;
    if (call->spelled < first ||
        (first && library_of(site->lowering, argument_type(call, 0)) != STD_STREAM) ||
        !is_known_transfer(call, first) || (is_named(call, "get") && call->spelled > 0) ||
        (call->destination && library_of(site->lowering, call->type) != STD_STRING))
        return NULL;
    Node *stream = stream_itself(site, call->object ? call->object : argument_at(call, 0));
    bool only_asks = call->object && clang_CXXMethod_isConst(call->callee);
    if (call->callee.kind == CXCursor_Constructor)
        run(site, assigned(site, state_of(site, again(site, stream)), number(site, 0, NULL)));
    if (call->spelled > first && is_manipulator(call, first))
        use_stream(call, stream, number(site, 0, NULL));
    else if (is_named(call, "operator>> getline"))
        take_input(call, first, stream);
    else if (!only_asks)
        use_stream(call, stream, reading_of_arguments(call, first));
    else if (!is_standard_stream(stream))
        held(site, state_of(site, again(site, stream)));
    return stream_result(call, stream);
}

/* Each number that is drawn changes the engine ([rand.req.eng]); some distributions also keep one for later.
 */
Node *call_random(const Call *call)
{
    Site *site = call->site;
    Lowering *lowering = site->lowering;
    bool draws = is_named(call, "operator()"), is_engine = call->owner && call->owner->library == STD_ENGINE;
    if (is_named(call, "min max") && !call->object && call->spelled == 0)
        return lower_constant(lowering, call->cursor);
    if (!call->object || !call->owner ||
        (draws && !is_engine &&
         (call->spelled != 1 || library_of(lowering, argument_type(call, 0)) != STD_ENGINE)))
        return NULL;
    for (unsigned i = 0; i < call->spelled && !draws; i++)
        if (!type_is_scalar(argument_type(call, i)))
            return NULL;
    if (!draws && call->callee.kind != CXCursor_Constructor && !is_named(call, "seed discard reset"))
        return NULL;
    Node *object = stable_object(site, call->object);
    if (!draws) {
        Node *given = reading_of_arguments(call, 0);
        run(site, is_named(call, "discard") ? advance(call, object, given)
                                            : assigned(site, state_of(site, object), given));
        return nothing(call);
    }
    Node *drawn =
        advance(call, is_engine ? object : stable_object(site, argument_at(call, 0)), number(site, 0, NULL));
    if (call->owner->library == STD_CACHING_DISTRIBUTION)
        drawn = advance(call, object, drawn);
    return is_engine ? library_step(call, "__cxx_value", call->type, NODES(drawn))
                     : library_step(call, "__cxx_value", call->type, NODES(drawn, state_of(site, object)));
}
