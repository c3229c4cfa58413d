#include "analysis/facts/effect_survey.h"

#include "analysis/facts/libc_effects.h"
#include "analysis/facts/points_to.h"
#include "analysis/facts/variadic.h"
#include "frontend/ast/operand.h"

#include <string.h>

enum { MAX_PASSES = 12 };

typedef struct {
    PointsTo pointers;
    const Function *function;
    Targets result;
} Survey;

typedef struct {
    const Node *node;
    const Function *callee;
    Targets *arguments;
    unsigned count;
} Call;

static const Type any_pointer = {.kind = TYPE_POINTER, .size = 8};
static const Targets nothing;

static Targets value_of(Survey *survey, const Node *node);

static void raise_flag(Survey *survey, bool *flag, bool holds)
{
    survey->pointers.has_grown |= holds && !*flag;
    *flag |= holds;
}

static void note_example(Survey *survey, const Node **known, const Node *example)
{
    survey->pointers.has_grown |= example && !*known;
    *known = *known ? *known : example;
}

static Targets run_unseen_code(Survey *survey, const Function *unseen, Targets given)
{
    ModRef *mod_ref = survey->pointers.mod_ref;
    raise_flag(survey, &mod_ref->is_opaque, true);
    mod_ref->unseen = mod_ref->unseen ? mod_ref->unseen : unseen;
    targets_escape(&survey->pointers, targets_union(given, targets_of_kind(AREA_ANYWHERE)));
    return targets_of_kind(AREA_ANYWHERE);
}

static Spot spot_of(Survey *survey, const Node *node);

/* The array or record that an operand is, or else what it points to. */
static Spot spot_of_operand(Survey *survey, const Node *operand)
{
    if (operand->type->kind == TYPE_ARRAY || operand->type->kind == TYPE_RECORD ||
        operand->type->kind == TYPE_OTHER)
        return spot_of(survey, operand);
    return (Spot){.targets = value_of(survey, operand)};
}

static Spot spot_moved(Spot spot, Wide bytes)
{
    bool is_known = spot.offset != ANY_OFFSET && bytes >= 0 && bytes + spot.offset <= G_MAXINT32;
    spot.offset = is_known ? spot.offset + (int64_t)bytes : ANY_OFFSET;
    return spot;
}

static Spot spot_of_element(Survey *survey, const Node *node)
{
    unsigned side = node->children[1]->type->element ? 1 : 0;
    const Node *index = node_bare(node->children[1 - side]);
    value_of(survey, index);
    return spot_moved(spot_of_operand(survey, node->children[side]),
                      index->kind == NODE_INTEGER && node->type->size > 0 ? index->value * node->type->size
                                                                          : -1);
}

static Spot spot_of(Survey *survey, const Node *node)
{
    ModRef *mod_ref = survey->pointers.mod_ref;
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    if (node->type->unmodelled || (variable && variable->is_unusual))
        run_unseen_code(survey, NULL, nothing);
    if (variable) {
        raise_flag(survey, &mod_ref->has_effects, variable->is_thread_local);
        return (Spot){.variable = variable->alias_of ? variable->alias_of : variable};
    }
    if (node->kind == NODE_PAREN)
        return spot_of(survey, node->children[0]);
    if (node->kind == NODE_INDEX)
        return spot_of_element(survey, node);
    if (node->kind == NODE_UNARY && node->op == OP_DEREFERENCE)
        return spot_of_operand(survey, node->children[0]);
    if (node->kind == NODE_MEMBER) {
        Spot spot = spot_moved(spot_of_operand(survey, node->children[0]), node->field->offset);
        spot.is_punned |= node->field->in_union || node->field->is_bit_field;
        return spot;
    }
    if (node->kind == NODE_STRING || node->kind == NODE_FUNCTION)
        return spot_within(nothing);
    /* A temporary is as much the call's own as what it allocates. */
    Spot temporary = spot_within(targets_of_kind(AREA_FRESH));
    spot_store(&survey->pointers, temporary, node->type, value_of(survey, node));
    return temporary;
}

static Targets read_spot(Survey *survey, Spot spot, const Node *node)
{
    raise_flag(survey, &survey->pointers.mod_ref->has_effects,
               node->type->is_volatile || node->type->has_volatile_part);
    spot_access(&survey->pointers, spot, node->type, node, false);
    return spot_load(&survey->pointers, spot, node->type, node);
}

/* `source` is NULL for ++ and --. */
static Targets assign(Survey *survey, const Node *target, const Node *source, bool is_update)
{
    Targets value = value_of(survey, source);
    Spot spot = spot_of(survey, target);
    if (is_update)
        value = targets_shifted(
            targets_union(read_spot(survey, spot, target), target->type->element ? nothing : value));
    raise_flag(survey, &survey->pointers.mod_ref->has_effects,
               target->type->is_volatile || target->type->has_volatile_part);
    spot_access(&survey->pointers, spot, target->type, target, true);
    spot_store(&survey->pointers, spot, target->type, value);
    return value;
}

static Targets all_arguments(const Call *call, unsigned from)
{
    Targets all = nothing;
    for (unsigned i = from; i < call->count; i++)
        if (from == 0 || call->node->children[i + 1]->type->element)
            all = targets_union(all, call->arguments[i]);
    return all;
}

/* What an area of the callee's summary is to the caller. */
static Targets resolve(Survey *survey, const Call *call, const Area *area)
{
    Targets targets = targets_of_kind(area->kind);
    if (area->kind == AREA_VARIABLE)
        targets = spot_address(&survey->pointers, (Spot){.variable = area->variable});
    else if (area->kind == AREA_ARGUMENT && area->argument >= call->callee->parameters->len)
        targets = all_arguments(call, area->argument);
    else if (area->kind == AREA_ARGUMENT)
        targets = area->argument < call->count ? targets_as_pointer(call->arguments[area->argument])
                                               : targets_of_kind(AREA_ANYWHERE);
    for (unsigned i = 0; i < area->load_count; i++)
        targets = spot_load(&survey->pointers, (Spot){.targets = targets, .offset = area->offsets[i]},
                            &any_pointer, area->loads[i]);
    return targets;
}

static Targets resolve_all(Survey *survey, const Call *call, const GPtrArray *areas)
{
    Targets all = nothing;
    for (unsigned i = 0; i < areas->len; i++)
        all = targets_union(all, resolve(survey, call, areas->pdata[i]));
    return targets_shifted(all);
}

static void inherit_flags(Survey *survey, const ModRef *callee)
{
    ModRef *own = survey->pointers.mod_ref;
    raise_flag(survey, &own->has_effects, callee->has_effects);
    raise_flag(survey, &own->sets_errno, callee->sets_errno);
    raise_flag(survey, &own->uses_streams, callee->uses_streams);
    raise_flag(survey, &own->has_directives, callee->has_directives);
    raise_flag(survey, &own->calls_elsewhere, callee->calls_elsewhere);
    note_example(survey, &own->output, callee->output);
    note_example(survey, &own->stop, callee->stop);
    note_example(survey, &own->exception, callee->exception);
    note_example(survey, &own->assertion, callee->assertion);
}

/* Where the callee loses track of a pointer, that may be any which its arguments hold or lead to. */
static void lose_arguments(Survey *survey, const Call *call)
{
    PointsTo *pointers = &survey->pointers;
    for (unsigned i = 0; i < call->count; i++) {
        Targets held = call->node->children[i + 1]->type->element
                           ? spot_load(pointers, spot_within(call->arguments[i]), NULL, call->node)
                           : call->arguments[i];
        held.areas &= ~targets_of_kind(AREA_ANYWHERE).areas;
        targets_escape(pointers, held);
    }
}

static Targets call_seen(Survey *survey, const Call *call)
{
    PointsTo *pointers = &survey->pointers;
    const ModRef *callee = usage_mod_ref(pointers->usage, call->callee);
    inherit_flags(survey, callee);
    if (callee->is_opaque)
        run_unseen_code(survey, callee->unseen, all_arguments(call, 0));
    Targets kept = resolve_all(survey, call, callee->kept),
            result = resolve_all(survey, call, callee->results);
    uint64_t used = kept.areas | result.areas;
    for (unsigned i = 0; i < callee->reads->len; i++)
        spot_access(pointers, (Spot){.variable = callee->reads->pdata[i]}, NULL, call->node, false);
    for (unsigned i = 0; i < callee->writes->len; i++)
        spot_access(pointers, (Spot){.variable = callee->writes->pdata[i]}, NULL, call->node, true);
    if (callee->writes->len > 0)
        targets_escape(pointers, kept);
    for (unsigned i = 0; i < callee->effects->len; i++) {
        const Effect *effect = callee->effects->pdata[i];
        Spot spot = {.targets = resolve(survey, call, &effect->area), .offset = effect->offset};
        used |= spot.targets.areas;
        spot_access(pointers, spot, effect->type, effect->node, effect->is_write);
        if (effect->is_write)
            spot_store(pointers, spot, effect->type, kept);
    }
    if (used & targets_of_kind(AREA_FRESH).areas)
        spot_store(pointers, spot_within(targets_of_kind(AREA_FRESH)), &any_pointer, kept);
    if (used & (targets_of_kind(AREA_ANYWHERE).areas | targets_of_kind(AREA_NUMBER).areas))
        lose_arguments(survey, call);
    return result;
}

/* The type of what an argument points to, before it was converted. */
static const Type *pointee_of(const Node *argument)
{
    while ((argument->kind == NODE_CAST || argument->kind == NODE_PAREN) &&
           argument->children[0]->type->element)
        argument = argument->children[0];
    return argument->type->element;
}

/* The pointers that a library function may write through an argument. One that is given no other memory and
 * has no input, such as free or memset, makes none up. */
static Targets written_by_library(Survey *survey, const Call *call, const LibraryFunction *known, unsigned at)
{
    const Type *pointee = pointee_of(call->node->children[at + 1]);
    bool is_blank = known->hidden == STATE_NONE && strchr("xW", (int)library_use(known, at));
    Targets written = is_blank ? nothing : targets_of_kind(AREA_ANYWHERE);
    for (unsigned i = 0; i < call->count; i++) {
        const Node *argument = call->node->children[i + 1];
        if (i != at && argument->type->element && may_carry_address(pointee_of(argument)))
            written = targets_union(
                written, spot_load(&survey->pointers, spot_within(call->arguments[i]), NULL, argument));
    }
    if (!library_forgets_arguments(known))
        written = targets_union(written, all_arguments(call, 0));
    return may_carry_address(pointee) ? written : nothing;
}

static void note_library_flags(Survey *survey, const Call *call, const LibraryFunction *known)
{
    ModRef *own = survey->pointers.mod_ref;
    bool is_output = known->hidden == STATE_STREAMS && known->result == RESULT_OPAQUE;
    raise_flag(survey, &own->has_effects,
               (known->hidden != STATE_NONE && !is_output) || known->result == RESULT_ERRNO);
    raise_flag(survey, &own->sets_errno, library_sets_errno(call->callee));
    raise_flag(survey, &own->uses_streams, library_stream(known, call->node) >= 0);
    note_example(survey, &own->output, is_output ? call->node : NULL);
    if (function_throws(call->callee))
        note_example(survey, &own->exception, call->node);
    if (known->result == RESULT_NEVER)
        note_example(survey, g_str_equal(call->callee->name, "__assert_fail") ? &own->assertion : &own->stop,
                     call->node);
    if (known->hidden == STATE_STRTOK)
        run_unseen_code(survey, NULL, all_arguments(call, 0));
}

/* With `count` below the call's own, the other arguments are left out. */
static Targets call_library(Survey *survey, const Call *call, const LibraryFunction *known)
{
    PointsTo *pointers = &survey->pointers;
    note_library_flags(survey, call, known);
    bool is_direct = library_of_call(call->node) != NULL;
    for (unsigned i = 0; i < call->count; i++) {
        const Node *argument = call->node->children[i + 1];
        ArgumentUse use = library_use(known, i);
        if (!argument->type->element || use == USE_STREAM)
            continue;
        Spot spot = spot_within(call->arguments[i]);
        raise_flag(survey, &pointers->mod_ref->has_effects,
                   pointee_of(argument)->is_volatile || pointee_of(argument)->has_volatile_part);
        spot_access(pointers, spot, NULL, argument, false);
        if (is_direct ? library_writes(call->node, i) : strchr(WRITING_USES, (int)use) != NULL) {
            spot_access(pointers, spot, NULL, argument, true);
            spot_store(pointers, spot, NULL, written_by_library(survey, call, known, i));
        }
    }
    Targets first = call->count > 0 ? targets_shifted(call->arguments[0]) : nothing;
    if (known->result == RESULT_FRESH && call->count > 0 && call->node->children[1]->type->element)
        spot_store(pointers, spot_within(targets_of_kind(AREA_FRESH)), NULL,
                   spot_load(pointers, spot_within(first), NULL, call->node));
    if (known->result == RESULT_FRESH)
        return targets_of_kind(AREA_FRESH);
    if (known->result == RESULT_FIRST || known->result == RESULT_WITHIN)
        return first;
    return known->result == RESULT_TABLE ? nothing : targets_of_kind(AREA_NUMBER);
}

static Targets listed_arguments(Survey *survey, Targets list, const Node *node)
{
    Spot spot = {.targets = list, .offset = LIST_ARGUMENTS};
    spot_access(&survey->pointers, spot, NULL, node, false);
    spot_access(&survey->pointers, spot, NULL, node, true);
    return targets_shifted(spot_load(&survey->pointers, spot_within(list), &any_pointer, node));
}

/* The format is not known, so it may have `%n`. */
static Targets call_on_list(Survey *survey, const Call *call, ListUse use)
{
    PointsTo *pointers = &survey->pointers;
    Targets listed = use == LIST_START
                         ? targets_of_argument(pointers, survey->function->parameters->len)
                         : listed_arguments(survey, call->arguments[call->count - 1], call->node);
    if (use == LIST_START || use == LIST_COPY) {
        spot_access(pointers, spot_within(call->arguments[0]), NULL, call->node, true);
        spot_store(pointers, spot_within(call->arguments[0]), &any_pointer, targets_shifted(listed));
    }
    if (use != LIST_FORMAT)
        return nothing;
    Function twin = plain_twin(call->node);
    const LibraryFunction *known = library_find(&twin);
    spot_access(pointers, spot_within(listed), NULL, call->node, false);
    spot_access(pointers, spot_within(listed), NULL, call->node, true);
    if (library_format_kind(known) == FORMAT_SCAN)
        spot_store(pointers, spot_within(listed), NULL, targets_of_kind(AREA_ANYWHERE));
    return call_library(survey, &(Call){call->node, &twin, call->arguments, call->count - 1}, known);
}

static Targets value_of_call(Survey *survey, const Node *node)
{
    ModRef *own = survey->pointers.mod_ref;
    g_autofree Targets *values = g_new0(Targets, node->count + 1);
    for (unsigned i = 0; i < node->count; i++)
        values[i] = value_of(survey, node->children[i]);
    Call call = {node, callee_of(node), values + 1, MAX(node->count, 1) - 1};
    const Function *callee = call.callee;
    if (callee && callee->variants)
        run_unseen_code(survey, NULL, all_arguments(&call, 0));
    if (list_use(node) != LIST_NONE)
        return call_on_list(survey, &call, list_use(node));
    if (callee && library_find(callee))
        return call_library(survey, &call, library_find(callee));
    const Function pointee = {.name = "", .contract = node->contract};
    if (node->contract && library_find(&pointee))
        return call_library(survey, &(Call){node, &pointee, call.arguments, call.count},
                            library_find(&pointee));
    if (callee && body_is_known(callee) && (call.count >= callee->parameters->len))
        return callee->variants ? targets_union(call_seen(survey, &call), targets_of_kind(AREA_ANYWHERE))
                                : call_seen(survey, &call);
    bool is_believed = callee && attributes_are_believed(callee);
    bool asks_runtime =
        is_believed && !callee->body && call.count == 0 && g_str_has_prefix(callee->name, "omp_get_");
    raise_flag(survey, &own->has_effects, asks_runtime);
    raise_flag(survey, &own->calls_elsewhere, callee && !callee->body);
    if (asks_runtime || (is_believed && callee->is_const))
        return targets_shifted(targets_union(all_arguments(&call, 0), targets_of_kind(AREA_NUMBER)));
    Targets result =
        run_unseen_code(survey, callee && !callee->body ? callee : NULL, all_arguments(&call, 0));
    if (!is_believed || !callee->is_malloc)
        return result;
    spot_store(&survey->pointers, spot_within(targets_of_kind(AREA_FRESH)), NULL, result);
    return targets_of_kind(AREA_FRESH);
}

static Targets value_of_parts(Survey *survey, const Node *node, unsigned from)
{
    Targets all = nothing;
    for (unsigned i = 0; i < node->count; i++) {
        Targets part = value_of(survey, node->children[i]);
        all = i >= from ? targets_union(all, part) : all;
    }
    return all;
}

static Targets value_of_binary(Survey *survey, const Node *node)
{
    Targets left = value_of(survey, node->children[0]), right = value_of(survey, node->children[1]);
    if (node->op >= OP_LESS)
        return node->op == OP_COMMA ? right : nothing;
    if (node->type->element)
        return targets_shifted(node->children[0]->type->element ? left : right);
    return targets_shifted(targets_union(left, right));
}

static Targets value_of_lvalue(Survey *survey, const Node *node)
{
    Spot spot = spot_of(survey, node);
    if (node->type->kind == TYPE_FUNCTION || node->type->kind == TYPE_VOID)
        return nothing;
    return node->type->kind == TYPE_ARRAY ? spot_address(&survey->pointers, spot)
                                          : read_spot(survey, spot, node);
}

static Targets value_of_unary(Survey *survey, const Node *node)
{
    if (node_is_step(node))
        return assign(survey, node->children[0], NULL, true);
    if (node->op == OP_DEREFERENCE)
        return value_of_lvalue(survey, node);
    if (node->op == OP_ADDRESS)
        return spot_address(&survey->pointers, spot_of(survey, node->children[0]));
    Targets operand = value_of(survey, node->children[0]);
    return node->op == OP_NOT ? nothing : targets_shifted(operand);
}

static bool is_named_variable(const Node *node, const void *data)
{
    Survey *survey = (Survey *)data;
    if (node->kind == NODE_VARIABLE) {
        Spot spot = {.variable = node->variable, .offset = ANY_OFFSET};
        spot_access(&survey->pointers, spot, NULL, node, true);
        targets_escape(&survey->pointers, spot_address(&survey->pointers, spot));
    }
    return false;
}

static Targets value_of_opaque(Survey *survey, const Node *node)
{
    if (is_next_argument(node)) {
        Targets listed = listed_arguments(survey, value_of(survey, node->children[0]), node);
        return node->type->element ? listed : targets_union(listed, targets_of_kind(AREA_NUMBER));
    }
    node_find(node, is_named_variable, survey);
    return run_unseen_code(survey, NULL, value_of_parts(survey, node, 0));
}

/* What happens on the way to the end of the program is nothing to the code behind the call. */
static void survey_unless_ending(Survey *survey, const Node *statement)
{
    const Node *ending = ending_call(survey->pointers.usage, statement);
    note_example(survey, &survey->pointers.mod_ref->stop, ending);
    if (!ending)
        value_of(survey, statement);
}

static Targets value_by_kind(Survey *survey, const Node *node)
{
    switch (node->kind) {
    case NODE_VARIABLE:
    case NODE_INDEX:
    case NODE_MEMBER:
        return value_of_lvalue(survey, node);
    case NODE_UNARY:
        return value_of_unary(survey, node);
    case NODE_BINARY:
        return value_of_binary(survey, node);
    case NODE_ASSIGN:
        return assign(survey, node->children[0], node->children[1], node->op != OP_NONE);
    case NODE_CONDITIONAL:
        return value_of_parts(survey, node, 1);
    case NODE_CALL:
        return value_of_call(survey, node);
    case NODE_OPAQUE:
        return value_of_opaque(survey, node);
    case NODE_DECLARE:
        if (node->variable->is_unusual)
            run_unseen_code(survey, NULL,
                            spot_address(&survey->pointers, (Spot){.variable = node->variable}));
        if (variable_is_local(node->variable))
            spot_store(&survey->pointers, (Spot){.variable = node->variable}, node->variable->type,
                       value_of(survey, node->children[0]));
        return nothing;
    case NODE_RETURN:
        survey->result = targets_union(survey->result, value_of_parts(survey, node, 0));
        return nothing;
    case NODE_IF:
        value_of(survey, node->children[0]);
        survey_unless_ending(survey, node->children[1]);
        survey_unless_ending(survey, node->children[2]);
        return nothing;
    case NODE_BLOCK:
        return value_of_parts(survey, node, MAX(node->count, 1) - 1);
    default:
        return value_of_parts(survey, node, 0);
    }
}

static Targets value_of(Survey *survey, const Node *node)
{
    if (!node)
        return nothing;
    raise_flag(survey, &survey->pointers.mod_ref->has_directives, node->directive != NULL);
    for (unsigned i = 0; operand_code(node, i); i++)
        value_of(survey, operand_code(node, i));
    Targets value = value_by_kind(survey, node);
    if (!node->type)
        return value;
    if (node->kind == NODE_CAST && node->type->element && type_is_integer(node->children[0]->type) &&
        !(node_bare(node->children[0])->kind == NODE_INTEGER && node_bare(node->children[0])->value == 0) &&
        !may_carry_address(node->children[0]->type))
        return targets_of_kind(AREA_ANYWHERE);
    return node->type->element ? targets_as_pointer(value) : may_carry_address(node->type) ? value : nothing;
}

static void set_parameters(Survey *survey)
{
    const GPtrArray *parameters = survey->function->parameters;
    for (unsigned i = 0; i < parameters->len; i++) {
        const Variable *parameter = parameters->pdata[i];
        Targets value = parameter->type->element
                            ? targets_of_argument(&survey->pointers, i)
                            : targets_of_kind(type_is_scalar(parameter->type) ? AREA_NUMBER : AREA_ANYWHERE);
        spot_store(&survey->pointers, (Spot){.variable = parameter}, parameter->type, value);
    }
}

bool survey_effects(Usage *usage, const Function *function, ModRef *mod_ref)
{
    Survey survey = {.function = function};
    PointsTo *pointers = &survey.pointers;
    points_to_begin(pointers, usage, mod_ref);
    set_parameters(&survey);
    const Node *ending = function->is_damaged ? NULL : ending_call(usage, function->body);
    raise_flag(&survey, &mod_ref->never_returns, ending != NULL);
    note_example(&survey, &mod_ref->stop, ending);
    pointers->is_unsettled = !ending;
    for (unsigned passes = 0; pointers->is_unsettled && passes < MAX_PASSES; passes++) {
        pointers->is_unsettled = false;
        value_of(&survey, function->body->parent);
        targets_escape(pointers, nothing);
    }
    if (pointers->is_unsettled || function->is_damaged)
        survey.result = run_unseen_code(&survey, NULL, nothing);
    points_to_end(pointers, survey.result);
    return pointers->has_grown;
}
