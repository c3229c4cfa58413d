#include "analysis/facts/libc_effects.h"

#include "analysis/facts/bound_contract.h"
#include "frontend/ast/pattern.h"
#include "frontend/contract/contract.h"

#include <string.h>

/* These also exist with the suffixes f and l (C11 7.12, 7.3). The floating-point flags are not modelled.
 * lgamma is missing because it sets signgam. The first row may set errno (7.12.1). */
static const LibraryFunction mathematics[] = {
    {"acos asin atan atan2 cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 exp10 expm1 ilogb ldexp log "
     "log10 log1p log2 logb scalbn scalbln hypot pow sqrt erf erfc tgamma lrint llrint lround llround fmod "
     "remainder nextafter nexttoward fdim j0 j1 jn y0 y1 yn cacos casin catan ccos csin ctan cacosh casinh "
     "catanh ccosh csinh ctanh cexp clog cabs cpow csqrt carg",
     "-", RESULT_PURE, STATE_NONE},
    {"cbrt fabs ceil floor nearbyint rint round trunc copysign fma cimag conj cproj creal inf huge_val isnan "
     "isinf finite signbit",
     "-", RESULT_PURE, STATE_NONE},
    {"nan", "r", RESULT_PURE, STATE_NONE},
    {"fmin", "-", RESULT_MINIMUM, STATE_NONE},
    {"fmax", "-", RESULT_MAXIMUM, STATE_NONE},
    {"frexp modf sincos", "-s", RESULT_OPAQUE, STATE_NONE},
    {"remquo", "--s", RESULT_OPAQUE, STATE_NONE},
};

static const LibraryFunction others[] = {
    {"isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit "
     "isascii "
     "tolower toupper div ldiv lldiv isinf_sign isfinite isnormal fpclassify isgreater isgreaterequal isless "
     "islessequal islessgreater isunordered popcount popcountl popcountll clz clzl clzll ctz ctzl ctzll ffs "
     "ffsl "
     "ffsll parity parityl parityll bswap16 bswap32 bswap64 __bswap_16 __bswap_32 __bswap_64 htonl htons "
     "ntohl "
     "ntohs prefetch difftime",
     "-", RESULT_PURE, STATE_NONE},
    {"__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc strerror", "-", RESULT_TABLE, STATE_NONE},
    {"__errno_location __error", "-", RESULT_ERRNO, STATE_NONE},
    {"abs labs llabs imaxabs", "-", RESULT_ABSOLUTE, STATE_NONE},
    {"expect assume_aligned", "-", RESULT_FIRST, STATE_NONE},

    {"memset", "W-n", RESULT_FIRST, STATE_NONE},
    {"bzero", "Wn", RESULT_OPAQUE, STATE_NONE},
    {"memcpy memmove", "WRn", RESULT_FIRST, STATE_NONE},
    {"memcmp", "RRn", RESULT_PURE, STATE_NONE},
    {"memchr", "b-n", RESULT_WITHIN, STATE_NONE},
    {"strlen strcmp strcasecmp strspn strcspn atoi atol atoll atof", "r", RESULT_PURE, STATE_NONE},
    {"strnlen", "rn", RESULT_PURE, STATE_NONE},
    {"strncmp strncasecmp", "rrn", RESULT_PURE, STATE_NONE},
    {"strchr strrchr strstr strpbrk", "r", RESULT_WITHIN, STATE_NONE},
    {"strcpy", "wr", RESULT_FIRST, STATE_NONE},
    {"strncpy", "Wrn", RESULT_FIRST, STATE_NONE},
    {"strcat strncat", "ar", RESULT_FIRST, STATE_NONE},
    {"sprintf", "wP", RESULT_OPAQUE, STATE_NONE},
    {"snprintf", "wnP", RESULT_OPAQUE, STATE_NONE},
    {"swprintf", "wNP", RESULT_OPAQUE, STATE_NONE},
    {"strtol strtoul strtoll strtoull strtoimax strtoumax strtod strtof strtold", "re-", RESULT_OPAQUE,
     STATE_NONE},
    {"sscanf swscanf", "rS", RESULT_OPAQUE, STATE_NONE},
    {"wcslen wcscmp", "r", RESULT_PURE, STATE_NONE},

    {"malloc calloc aligned_alloc memalign", "-", RESULT_FRESH, STATE_NONE},
    {"strdup strndup", "r", RESULT_FRESH, STATE_NONE},
    {"realloc", "u-", RESULT_FRESH, STATE_NONE},
    {"free", "x", RESULT_OPAQUE, STATE_NONE},

    {"puts putchar perror", "r", RESULT_OPAQUE, STATE_STREAMS},
    {"printf wprintf", "P", RESULT_OPAQUE, STATE_STREAMS},
    {"fprintf fwprintf", "FP", RESULT_OPAQUE, STATE_STREAMS},
    {"openlog closelog", "r-", RESULT_OPAQUE, STATE_STREAMS},
    {"write pwrite", "-Rn-", RESULT_OPAQUE, STATE_STREAMS},
    {"dprintf syslog", "-P", RESULT_OPAQUE, STATE_STREAMS},
    {"fputs", "bF", RESULT_OPAQUE, STATE_STREAMS},
    {"fwrite", "b--F", RESULT_OPAQUE, STATE_STREAMS},
    {"fopen", "r", RESULT_FILE, STATE_STREAMS},
    {"remove rename", "r", RESULT_INPUT, STATE_STREAMS},
    {"fputc putc ungetc", "-F", RESULT_OPAQUE, STATE_STREAMS},
    {"fflush fclose fseek rewind clearerr", "F-", RESULT_OPAQUE, STATE_STREAMS},
    {"getchar getc fgetc feof ferror ftell", "F", RESULT_INPUT, STATE_STREAMS},
    {"scanf wscanf", "S", RESULT_INPUT, STATE_STREAMS},
    {"fscanf fwscanf", "FS", RESULT_INPUT, STATE_STREAMS},
    {"gets", "f", RESULT_WITHIN, STATE_STREAMS},
    {"fgets", "f-F", RESULT_WITHIN, STATE_STREAMS},
    {"fread", "f--F", RESULT_INPUT, STATE_STREAMS},

    {"rand random drand48 lrand48 mrand48", "-", RESULT_INPUT, STATE_RANDOM},
    {"srand srandom srand48", "-", RESULT_OPAQUE, STATE_RANDOM},
    {"strtok", "ur", RESULT_OPAQUE, STATE_STRTOK},
    {"clock omp_get_wtime sleep usleep sched_yield sched_getcpu", "-", RESULT_OPAQUE, STATE_CLOCK},
    {"time gettimeofday", "i", RESULT_OPAQUE, STATE_CLOCK},
    {"clock_gettime", "-i", RESULT_OPAQUE, STATE_CLOCK},

    {"exit _exit _Exit quick_exit abort trap unreachable __assert_fail", "-", RESULT_NEVER, STATE_NONE},

    /* The steps that the C++ library's operations are lowered to. */
    {"__cxx_value", "-", RESULT_OPAQUE, STATE_NONE},
    {"__cxx_known", "-", RESULT_KNOWN, STATE_NONE},
    {"__cxx_is_own_stream", "-", RESULT_OWN_STREAM, STATE_NONE},
    {"__cxx_choice", "-", RESULT_INPUT, STATE_NONE},
    {"__cxx_allocate", "-", RESULT_FRESH, STATE_NONE},
    {"__cxx_read", "Rn", RESULT_OPAQUE, STATE_NONE},
    {"__cxx_inspect", "b-", RESULT_OPAQUE, STATE_NONE},
    {"__cxx_find", "b-", RESULT_WITHIN, STATE_NONE},
    {"__cxx_write", "Wn-", RESULT_OPAQUE, STATE_NONE},
    {"__cxx_reorder", "un", RESULT_OPAQUE, STATE_NONE},
    {"__cxx_update", "u-", RESULT_OPAQUE, STATE_NONE},
    {"__cxx_discard", "d-", RESULT_OPAQUE, STATE_NONE},
    {"__cxx_print", "-", RESULT_OPAQUE, STATE_STREAMS},
    {"__cxx_clock", "-", RESULT_OPAQUE, STATE_CLOCK},
    {THROW_SYMBOL, "-", RESULT_NEVER, STATE_NONE},
};

/* C11 7.21, 7.22.2 and 7.24, POSIX, and GCC's manual for the builtins. RAND_MAX is an int, and no object has
 * more than PTRDIFF_MAX bytes. */
static const struct {
    const char *names; /* each between spaces */
    int64_t low, high;
} ranges[] = {
    {" rand rand_r random lrand48 nrand48 ", 0, G_MAXINT32},
    {" mrand48 jrand48 ", G_MININT32, G_MAXINT32},
    {" drand48 erand48 ", 0, 1},
    {" getchar getc fgetc putchar putc fputc ungetc ", -1, G_MAXUINT8},
    {" strlen strnlen wcslen strspn strcspn fread fwrite ", 0, G_MAXINT64},
    {" scanf fscanf sscanf wscanf fwscanf swscanf ftell time clock ", -1, G_MAXINT64},
    {" tolower toupper ", G_MININT8, G_MAXUINT8},
    {" fflush fclose fseek remove rename ", -1, 0},
    {" parity parityl parityll ", 0, 1},
    {" popcount ffs ", 0, 32},
    {" popcountl popcountll ffsl ffsll ", 0, 64},
    {" clz ctz ", 0, 31},
    {" clzl clzll ctzl ctzll ", 0, 63},
};

/* Compilers have these only as builtins, so a plain function of such a name is the user's own. */
static const char *const builtin_patterns[] = {
    "expect",    "assume_aligned", "trap", "unreachable", "prefetch", "inf*",       "huge_val*",
    "popcount*", "clz*",           "ctz*", "parity*",     "bswap*",   "isinf_sign", NULL,
};

static void add_names(GHashTable *index, const LibraryFunction *function, const char *suffix)
{
    g_auto(GStrv) names = g_strsplit(function->names, " ", -1);
    for (char **name = names; *name; name++) {
        bool is_builtin = false;
        for (const char *const *pattern = builtin_patterns; *pattern; pattern++)
            is_builtin |= matches_pattern(*pattern, *name);
        g_hash_table_insert(index, g_strconcat("__builtin_", *name, suffix, NULL), (void *)function);
        if (!is_builtin)
            g_hash_table_insert(index, g_strconcat(*name, suffix, NULL), (void *)function);
    }
}

static void *build_index(void *data)
{
    (void)data;
    static const char *const suffixes[] = {"", "f", "l"};
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(mathematics); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(suffixes); j++)
            add_names(index, &mathematics[i], suffixes[j]);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        add_names(index, &others[i], "");
    return index;
}

bool attributes_are_believed(const Function *function)
{
    return !function->unmodelled && !(function->is_library && (function->body || function->definers));
}

const LibraryFunction *library_find(const Function *function)
{
    static GOnce once = G_ONCE_INIT;
    if (function->contract)
        return function->contract->outline;
    return function->body || function->unmodelled || function->definers
               ? NULL
               : g_hash_table_lookup(g_once(&once, build_index, NULL), function_symbol(function));
}

ArgumentUse library_use(const LibraryFunction *function, unsigned argument)
{
    return (ArgumentUse)function->arguments[MIN(argument, strlen(function->arguments) - 1)];
}

const LibraryFunction *library_of_call(const Node *node)
{
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    return callee ? library_find(callee) : NULL;
}

int library_format(const LibraryFunction *function)
{
    const char *format = strpbrk(function->arguments, "PS");
    return format ? (int)(format - function->arguments) : -1;
}

FormatKind library_format_kind(const LibraryFunction *function)
{
    return strchr(function->arguments, USE_SCAN_FORMAT) ? FORMAT_SCAN : FORMAT_PRINT;
}

/* As far as the call itself shows its format. */
static GArray *spelled_conversions(const LibraryFunction *function, const Node *call)
{
    unsigned at = (unsigned)(library_format(function) + 1);
    if (at == 0 || at >= call->count)
        return g_array_new(FALSE, FALSE, sizeof(Conversion));
    return format_conversions(call, at, library_format_kind(function), node_bare(call->children[at])->string);
}

bool library_writes(const Node *call, unsigned argument)
{
    const LibraryFunction *function = library_of_call(call);
    int format = library_format(function);
    if (format < 0 || argument <= (unsigned)format)
        return strchr(WRITING_USES, (int)library_use(function, argument)) != NULL;
    g_autoptr(GArray) conversions = spelled_conversions(function, call);
    for (unsigned i = 0; i < conversions->len; i++) {
        const Conversion *conversion = &g_array_index(conversions, Conversion, i);
        if (conversion_writes(conversion) && (unsigned)format + 1 + conversion->argument == argument)
            return true;
    }
    return false;
}

bool library_forgets_arguments(const LibraryFunction *function)
{
    return function->hidden != STATE_STRTOK && !strchr(function->arguments, USE_END);
}

int library_stream(const LibraryFunction *function, const Node *call)
{
    const char *use = strchr(function->arguments, USE_STREAM);
    int at = use ? (int)(use - function->arguments) : -1;
    if (at < 0 || (unsigned)at + 1 >= call->count)
        return -1;
    const Variable *variable = node_bare(call->children[at + 1])->variable;
    return variable && is_standard_stream(variable) ? -1 : at;
}

bool is_standard_stream(const Variable *variable)
{
    return variable->storage == STORAGE_EXTERNAL &&
           g_strv_contains((const char *const[]){"stdin", "stdout", "stderr", NULL}, variable->name);
}

void library_range(const Function *function, Wide *low, Wide *high)
{
    g_autofree char *word = g_strconcat(" ", plain_name(function), " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        if (strstr(ranges[i].names, word)) {
            *low = MAX(*low, ranges[i].low);
            *high = MIN(*high, ranges[i].high);
        }
    }
}

bool library_reports_failure(const LibraryFunction *function)
{
    if (!function->names) /* a contract's outline */
        return function->result != RESULT_PURE;
    return function->hidden == STATE_STREAMS || function->result == RESULT_FRESH ||
           library_format(function) >= 0 || strchr(function->arguments, USE_END);
}

bool library_sets_errno(const Function *function)
{
    if (function->contract)
        return contract_sets_errno(function->contract->contract);
    const LibraryFunction *known = library_find(function);
    return known == &mathematics[0] || library_reports_failure(known) ||
           g_str_has_prefix(plain_name(function), "ato");
}

bool library_prints_errno(const Node *call)
{
    const Function *callee = callee_of(call);
    if (callee && callee->is_library &&
        g_strv_contains((const char *const[]){"perror", "warn", "vwarn", "err", "verr", NULL}, callee->name))
        return true;
    const LibraryFunction *function = library_of_call(call);
    g_autoptr(GArray) conversions =
        function && library_format(function) >= 0 ? spelled_conversions(function, call) : NULL;
    for (unsigned i = 0; conversions && i < conversions->len; i++)
        if (g_array_index(conversions, Conversion, i).kind == CONVERSION_ERROR)
            return true;
    return false;
}

bool library_uses_fenv(const Function *function)
{
    static const char *const names[] = {"fesetround",      "fesetenv",   "feupdateenv", "fetestexcept",
                                        "fegetexceptflag", "_mm_setcsr", "_mm_getcsr",  NULL};
    return !function->body && g_strv_contains(names, function->name);
}
