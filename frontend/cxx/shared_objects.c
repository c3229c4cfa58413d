/* The library's objects that threads are apt to share: atomics and mutexes, which are made for that, and
 * streams and random engines, which are not. */
#include "frontend/cxx/library.h"

#include <string.h>

enum { SEQUENTIALLY_CONSISTENT = 5 }; /* __ATOMIC_SEQ_CST */

static Node *atomic_step(const Call *call, const char *builtin, Node *operand)
{
    Site *site = call->site;
    Type *type = call->owner->element;
    Node *address = address_of(site, hidden_member(site, call->object, "value", type, 0));
    unsigned given = operand && call->spelled > 0;
    Node *order = call->spelled > given && call->callee.kind == CXCursor_CXXMethod &&
                          !g_str_has_prefix(call->name, "operator")
                      ? cast_to(site, argument_at(call, given), site->lowering->types.integer)
                      : number(site, SEQUENTIALLY_CONSISTENT, NULL);
    Type *result = g_str_equal(builtin, "__atomic_store_n") ? site->lowering->types.nothing : type;
    return operand ? library_step(call, builtin, result, NODES(address, cast_to(site, operand, type), order))
                   : library_step(call, builtin, result, NODES(address, order));
}

static Node *compare_and_exchange(const Call *call)
{
    Site *site = call->site;
    Node *address = address_of(site, hidden_member(site, call->object, "value", call->owner->element, 0));
    return library_step(call, "__atomic_compare_exchange_n", call->type,
                        NODES(address, address_of(site, argument_at(call, 0)), argument_at(call, 1),
                              reading_of_arguments(call, 2)));
}

/* As GCC's builtins of the same names ([atomics.types.operations]). */
Node *call_atomic(const Call *call)
{
    static const char *const names[] = {[OP_ADD] = "add",
                                        [OP_SUBTRACT] = "sub",
                                        [OP_BIT_AND] = "and",
                                        [OP_BIT_OR] = "or",
                                        [OP_BIT_XOR] = "xor"};
    Site *site = call->site;
    bool assigns = false;
    Operator op = operator_of(call, &assigns);
    if (!call->object)
        return NULL;
    if (call->callee.kind == CXCursor_Constructor) {
        run(site, assigned(site, hidden_member(site, call->object, "value", call->owner->element, 0),
                           call->spelled ? argument_at(call, 0) : number(site, 0, NULL)));
        return nothing(call);
    }
    if (is_named(call, "load") || call->callee.kind == CXCursor_ConversionFunction)
        return atomic_step(call, "__atomic_load_n", NULL);
    if (is_named(call, "store exchange"))
        return atomic_step(call, is_named(call, "store") ? "__atomic_store_n" : "__atomic_exchange_n",
                           argument_at(call, 0));
    if (is_named(call, "compare_exchange_weak compare_exchange_strong"))
        return compare_and_exchange(call);
    if (is_named(call, "operator=")) {
        Node *value = held(site, argument_at(call, 0));
        run(site, atomic_step(call, "__atomic_store_n", again(site, value)));
        return value;
    }
    bool steps = op >= OP_PRE_INCREMENT,
         is_fetch = is_named(call, "fetch_add fetch_sub fetch_and fetch_or fetch_xor");
    const char *name = steps ? names[op == OP_PRE_INCREMENT || op == OP_POST_INCREMENT ? OP_ADD : OP_SUBTRACT]
                       : assigns && op <= OP_BIT_XOR ? names[op]
                                                     : NULL;
    if (call->owner->element->element || (!name && !is_fetch))
        return NULL;
    bool gives_old = op >= OP_POST_INCREMENT || !type_is_integer(call->owner->element);
    g_autofree char *builtin = is_fetch    ? g_strconcat("__atomic_", call->name, NULL)
                               : gives_old ? g_strconcat("__atomic_fetch_", name, NULL)
                                           : g_strconcat("__atomic_", name, "_fetch", NULL);
    Node *result = atomic_step(call, builtin, steps ? number(site, 1, NULL) : argument_at(call, 0));
    return assigns && gives_old ? library_step(call, "__cxx_value", call->type, NODES(result)) : result;
}

static Node *locked_by(Site *site, Node *guard)
{
    return hidden_member(site, again(site, guard), "mutex", site->lowering->types.address, 0);
}

static Node *lock_step(Site *site, bool locks, Node *address)
{
    const char *name = locks ? "pthread_mutex_lock" : "pthread_mutex_unlock";
    return intrinsic(site, name, NULL, site->lowering->types.integer, NODES(address));
}

void unlock_guard(Site *site, Node *guard)
{
    run(site, lock_step(site, false, locked_by(site, guard)));
}

/* A guard is followed if it takes one mutex and keeps it to its end. */
Node *call_mutex(const Call *call)
{
    Site *site = call->site;
    if (!call->object)
        return NULL;
    if (call->owner->library == STD_MUTEX && is_named(call, "lock unlock")) {
        run(site, lock_step(site, is_named(call, "lock"), address_of(site, call->object)));
        return nothing(call);
    }
    if (call->callee.kind != CXCursor_Constructor || call->spelled != 1 ||
        library_of(site->lowering, argument_type(call, 0)) != STD_MUTEX)
        return NULL;
    Node *guard = stable_object(site, call->object);
    run(site, assigned(site, locked_by(site, guard), address_of(site, argument_at(call, 0))));
    run(site, lock_step(site, true, locked_by(site, guard)));
    return nothing(call);
}

Node *state_of(Site *site, Node *object)
{
    return hidden_member(site, object, "state", site->lowering->types.size, 0);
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
    if (!call->object || (draws && !is_engine &&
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
