#include "analysis/facts/libc_effects.h"

#include "frontend/ast/pattern.h"

#include <string.h>

/* These also exist with the suffixes f and l (C11 7.12, 7.3). errno and the floating-point flags belong to
 * each thread, and are not modelled. lgamma is missing because it sets signgam. */
static const LibraryFunction mathematics[] = {
    {"acos asin atan atan2 cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 exp10 expm1 ilogb ldexp log "
     "log10 "
     "log1p log2 logb scalbn scalbln cbrt fabs hypot pow sqrt erf erfc tgamma ceil floor nearbyint rint "
     "lrint llrint "
     "round lround llround trunc fmod remainder copysign nextafter nexttoward fdim fma j0 j1 jn y0 y1 yn "
     "cacos casin "
     "catan ccos csin ctan cacosh casinh catanh ccosh csinh ctanh cexp clog cabs cpow csqrt carg cimag conj "
     "cproj "
     "creal inf huge_val isnan isinf finite signbit",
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
    {"__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc", "-", RESULT_TABLE, STATE_NONE},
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
    {"sprintf", "wr", RESULT_OPAQUE, STATE_NONE},
    {"snprintf", "wnr", RESULT_OPAQUE, STATE_NONE},
    {"strtol strtoul strtoll strtoull strtod strtof strtold", "rs-", RESULT_OPAQUE, STATE_NONE},
    {"sscanf", "rri", RESULT_OPAQUE, STATE_NONE},

    {"malloc calloc aligned_alloc memalign", "-", RESULT_FRESH, STATE_NONE},
    {"strdup strndup", "r", RESULT_FRESH, STATE_NONE},
    {"realloc", "u-", RESULT_FRESH, STATE_NONE},
    {"free", "x", RESULT_OPAQUE, STATE_NONE},

    {"printf puts putchar perror wprintf", "r", RESULT_OPAQUE, STATE_STREAMS},
    {"fprintf", "-r", RESULT_OPAQUE, STATE_STREAMS},
    {"fputs fwrite", "b-", RESULT_OPAQUE, STATE_STREAMS},
    {"fopen remove rename", "r", RESULT_INPUT, STATE_STREAMS},
    {"fputc putc fflush fclose fseek rewind ungetc clearerr", "-", RESULT_OPAQUE, STATE_STREAMS},
    {"getchar getc fgetc feof ferror ftell", "-", RESULT_INPUT, STATE_STREAMS},
    {"scanf", "ri", RESULT_INPUT, STATE_STREAMS},
    {"fscanf", "-ri", RESULT_INPUT, STATE_STREAMS},
    {"gets fgets", "f-", RESULT_WITHIN, STATE_STREAMS},
    {"fread", "f-", RESULT_INPUT, STATE_STREAMS},

    {"rand random drand48 lrand48 mrand48", "-", RESULT_INPUT, STATE_RANDOM},
    {"srand srandom srand48", "-", RESULT_OPAQUE, STATE_RANDOM},
    {"rand_r erand48 nrand48 jrand48", "u", RESULT_OPAQUE, STATE_NONE},
    {"strtok", "ur", RESULT_OPAQUE, STATE_STRTOK},
    {"clock omp_get_wtime", "-", RESULT_OPAQUE, STATE_CLOCK},
    {"time gettimeofday", "i", RESULT_OPAQUE, STATE_CLOCK},
    {"clock_gettime", "-i", RESULT_OPAQUE, STATE_CLOCK},

    {"exit _exit _Exit quick_exit abort trap unreachable __assert_fail", "-", RESULT_NEVER, STATE_NONE},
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

const LibraryFunction *library_find(const Function *function)
{
    static const LibraryFunction known_pure = {"", "b", RESULT_PURE, STATE_NONE};
    static GOnce once = G_ONCE_INIT;
    if (function->is_known_pure && !function->body)
        return &known_pure;
    return function->body || function->unmodelled
               ? NULL
               : g_hash_table_lookup(g_once(&once, build_index, NULL), function->name);
}

ArgumentUse library_use(const LibraryFunction *function, unsigned argument)
{
    return (ArgumentUse)function->arguments[MIN(argument, strlen(function->arguments) - 1)];
}

bool library_writes(const LibraryFunction *function, unsigned argument)
{
    return strchr(WRITING_USES, (int)library_use(function, argument)) != NULL;
}

bool library_forgets_arguments(const LibraryFunction *function)
{
    return function->hidden != STATE_STRTOK && !g_str_has_prefix(function->arguments, "rs");
}
