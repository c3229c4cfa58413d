/* Atomics, mutexes and their guards. */
#include "frontend/cxx/library/library.h"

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
