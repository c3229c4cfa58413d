/* Marks at calls. A function that is in no list here, and that no marked file defines, is unseen. */
#include "frontend/ast/pattern.h"
#include "frontend/ast/print.h"
#include "frontend/ast/uses.h"
#include "fusion/mark/marker.h"

#include <string.h>

typedef enum {
    CALL_UNSEEN,
    CALL_HARMLESS, /* it touches nothing of the program's, or the compiler reports what it does */
    CALL_WRAPPED,  /* runtime/stub/libc.c has its twin */
    CALL_STREAM,   /* `number` is that of the argument; or less than 1 for a standard stream, negated */
    CALL_STATE,
    CALL_EVENT,
    CALL_SETJMP,
} CallKind;

typedef struct {
    CallKind kind;
    int number;
    const char *names; /* patterns, with spaces between */
} KnownCall;

static const KnownCall known_calls[] = {
    {CALL_WRAPPED, 0,
     "memcpy memmove mempcpy memset bcopy bzero memcmp memchr strlen strnlen strcpy stpcpy strncpy strcat "
     "strncat strcmp "
     "strncmp strchr strrchr strstr strdup strndup sprintf snprintf qsort rand_r malloc calloc realloc "
     "aligned_alloc "
     "posix_memalign free fclose omp_set_num_threads"},
    {CALL_HARMLESS, 0,
     "abs labs llabs div ldiv isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct "
     "isspace isupper "
     "isxdigit tolower toupper __ctype_* __errno_location __assert_fail exit abort alloca va_* constant_p "
     "object_size "
     "dynamic_object_size prefetch assume_aligned *_overflow nan* __atomic_* __c11_atomic_* __sync_* htonl "
     "htons ntohl "
     "ntohs omp_get_wti* omp_get_max_threads omp_get_num_procs omp_set_dynamic"},
    {CALL_STREAM, 0, "scanf getchar"},
    {CALL_STREAM, -1, "printf vprintf puts putchar"},
    {CALL_STREAM, -2, "perror"},
    {CALL_STREAM, 1, "fprintf vfprintf fscanf fgetc getc fflush fseek rewind"},
    {CALL_STREAM, 2, "fputs fputc putc ungetc"},
    {CALL_STREAM, 3, "fgets"},
    {CALL_STREAM, 4, "fread fwrite"},
    {CALL_STATE, 0, "rand srand random srandom"},
    {CALL_STATE, 1, "drand48 lrand48 mrand48 srand48"},
    {CALL_STATE, 2, "strtok"},
    {CALL_EVENT, LOOPJURY_SYNCHRONISES, "omp_*_lock"},
    {CALL_EVENT, LOOPJURY_DIVERGES, "omp_get_* omp_in_parallel"},
    {CALL_EVENT, LOOPJURY_JUMPS, "longjmp _longjmp siglongjmp"},
    {CALL_EVENT, LOOPJURY_VANISHES, "_exit _Exit quick_exit execl* execv*"},
    {CALL_SETJMP, 0, "setjmp _setjmp sigsetjmp __sigsetjmp"},
};

/* C11 7.3 and 7.12, each also with `f` or `l` behind it. */
static const char mathematics[] =
    "acos asin atan atan2 cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 exp10 expm1 ilogb ldexp log "
    "log10 log1p log2 "
    "logb scalbn cbrt fabs hypot pow sqrt erf erfc tgamma ceil floor nearbyint rint lrint llrint round "
    "lround llround trunc "
    "fmod remainder copysign nextafter fdim fmax fmin fma j0 j1 jn y0 y1 yn cacos casin catan ccos csin ctan "
    "cacosh casinh "
    "catanh ccosh csinh ctanh cexp clog cabs cpow csqrt carg cimag conj cproj creal finite isnan isinf";

static bool is_among(const char *patterns, const char *name, bool has_suffixes)
{
    g_auto(GStrv) list = g_strsplit(patterns, " ", -1);
    for (char **pattern = list; *pattern; pattern++) {
        const char *rest = has_suffixes && g_str_has_prefix(name, *pattern) ? name + strlen(*pattern) : "?";
        if (matches_pattern(*pattern, name) || g_str_equal(rest, "f") || g_str_equal(rest, "l"))
            return true;
    }
    return false;
}

static KnownCall known_call(const Function *function)
{
    if (function->body || (!function->is_library && !g_str_has_prefix(function->name, "omp_")))
        return (KnownCall){0};
    for (size_t i = 0; i < G_N_ELEMENTS(known_calls); i++)
        if (is_among(known_calls[i].names, plain_name(function), false))
            return known_calls[i];
    return (KnownCall){.kind =
                           is_among(mathematics, plain_name(function), true) ? CALL_HARMLESS : CALL_UNSEEN};
}

/* From this argument on, and but for a stream. */
static bool passes_memory(const Node *call, unsigned first, int stream)
{
    for (unsigned i = first; i < call->count; i++) {
        const Node *argument = node_bare(call->children[i]);
        if ((int)i != stream && argument->type && argument->type->element && argument->kind != NODE_STRING)
            return true;
    }
    return false;
}

static bool may_be_unseen(const Marker *marker, const Node *call, const Function *callee, KnownCall known)
{
    if (known.kind == CALL_WRAPPED)
        return g_str_has_suffix(callee->name, "printf") && passes_memory(call, 2, 0);
    if (known.kind == CALL_STREAM || known.kind == CALL_STATE)
        return passes_memory(call, 1, known.kind == CALL_STREAM ? known.number : 0);
    bool is_inlined = callee->body || g_str_has_prefix(callee->name, "__builtin_");
    return known.kind == CALL_UNSEEN && !is_users(marker->unit, callee) &&
           (!is_inlined || passes_memory(call, 1, 0));
}

const char *open_call(Marker *marker, const Node *call)
{
    const Function *callee = callee_of(call);
    if (!callee || !is_first_mark(marker, call, 0))
        return NULL;
    KnownCall known = known_call(callee);
    g_autoptr(GString) before = g_string_new(NULL);
    bool is_atomic = known.kind == CALL_STREAM || known.kind == CALL_STATE ||
                     strstr(callee->name, "atomic_") || g_str_has_prefix(callee->name, "__sync_");
    int site = is_atomic || known.kind == CALL_WRAPPED ? add_site(marker, call, is_atomic) : NO_SITE;
    if (site != NO_SITE)
        edits_paint(marker->edits, call->place.offset, call->end, site);
    if (known.kind == CALL_SETJMP) {
        edits_insert(marker->edits, call->place.offset, NO_SITE, "({ int loopjury_result = ");
        return arena_printf(marker->arena, "; loopjury_land(loopjury_result, __builtin_dwarf_cfa(), %u); })",
                            marker->depth);
    }
    if (may_be_unseen(marker, call, callee, known))
        g_string_append_printf(before, "loopjury_call(&loopjury_callees[%u]), ",
                               callee_row(marker, callee->name));
    if (known.kind == CALL_STREAM && known.number < 1)
        g_string_append_printf(before, "loopjury_stream(0, %d), ", -known.number);
    if (known.kind == CALL_STATE || known.kind == CALL_EVENT)
        g_string_append_printf(before, "loopjury_%s(%d), ", known.kind == CALL_STATE ? "state" : "note",
                               known.number);
    if (before->len > 0)
        edits_insert(marker->edits, call->place.offset, site, "(%s", before->str);
    return before->len > 0 ? ")" : NULL;
}

const char *open_argument(Marker *marker, const Node *call, unsigned index)
{
    const Function *callee = callee_of(call);
    const Node *argument = call->children[index];
    if (!callee && index == 0 && is_first_mark(marker, call, 1)) {
        edits_insert(marker->edits, argument->place.offset, NO_SITE, "({ __auto_type loopjury_target = (");
        return arena_printf(
            marker->arena,
            "); loopjury_call_through((void *)loopjury_target, &loopjury_callees[%u]); loopjury_target; })",
            callee_row(marker, spell_node(marker->arena, argument)));
    }
    /* Clang would give a block of a constant size a place among the variables. */
    if (callee && index == 1 && calls_alloca(call->children[0]) && is_first_mark(marker, call, 2)) {
        edits_insert(marker->edits, argument->place.offset, NO_SITE, "({ unsigned long loopjury_size = (");
        return "); loopjury_size; })";
    }
    KnownCall known = callee && index > 0 && callee->is_library ? known_call(callee) : (KnownCall){0};
    if (known.kind != CALL_STREAM || known.number != (int)index || !is_first_mark(marker, call, 2))
        return NULL;
    edits_insert(marker->edits, argument->place.offset, add_site(marker, call, true), "loopjury_stream(");
    return ", 1)";
}

void mark_function_name(Marker *marker, const Node *name)
{
    if (known_call(name->function).kind != CALL_WRAPPED || !is_first_mark(marker, name, 3))
        return;
    unsigned kept = name->end - (unsigned)strlen(plain_name(name->function));
    const Node *call = name->parent;
    edits_blank(marker->edits, name->place.offset, name->end);
    edits_insert(marker->edits, kept,
                 marker->function && call->kind == NODE_CALL ? add_site(marker, call, false) : NO_SITE,
                 "loopjury_%s", plain_name(name->function));
}

static bool is_assembly(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_OPAQUE && g_strcmp0(node->text, "inline assembly") == 0;
}

/* Clang's pass leaves out all but 1, 2, 4, 8 and 16 bytes, and so the 10 of a long double. */
static bool is_too_wide(const Node *node, const void *marker)
{
    return is_access(node) && node->type &&
           ((node->type->kind == TYPE_OTHER && node->type->size > 16) ||
            (node->type->kind == TYPE_FLOAT && node->type->size > 8)) &&
           (node->kind != NODE_VARIABLE ||
            lies_in_memory(&((const Marker *)marker)->watches, node->variable));
}

const char *unreported_part(const Marker *marker, const Node *code)
{
    return node_find(code, is_assembly, NULL) ? "inline assembly"
           : marker->unit->is_clangs && node_find(code, is_too_wide, marker)
               ? "an access of over 8 bytes, under Clang"
               : NULL;
}

static bool is_alloca(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_FUNCTION && g_str_equal(plain_name(node->function), "alloca");
}

bool calls_alloca(const Node *code)
{
    return node_find(code, is_alloca, NULL) != NULL;
}
