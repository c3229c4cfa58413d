/* Holds the shipped contracts of BLAS and LAPACK to the libraries themselves.
 *
 * Each routine runs on random sizes, strides and flags. What its contract does not let it read is NaN, so a
 * read shows in the results; what it may not write must stay as it was; and what it surely writes must be
 * set. */
#include "frontend/contract/contract.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

enum { TRIALS = 120, MARGIN = 16, ROOM = 160, CELLS = ROOM + 2 * MARGIN, MAX_WORDS = 20, UNSET = -7777 };
enum { MAY_READ = 1, MAY_WRITE = 2, IS_WRITTEN = 4 };

typedef struct {
    const ContractParameter *parameter;
    size_t size, part; /* of an element, and of its real part; `part` is 0 for an integer */
    int64_t number;
    int marks[CELLS];
    _Alignas(16) char before[CELLS * 16], now[CELLS * 16];
} Argument;

typedef struct {
    const Contract *contract;
    const char *name;
    char letter;
    Argument arguments[MAX_WORDS];
} Call;

static bool is_refused;

/* The libraries call these on a wrong argument. */
#define REFUSAL(name)                                                                                        \
    __attribute__((visibility("default"))) void name(void);                                                  \
    void name(void)                                                                                          \
    {                                                                                                        \
        is_refused = true;                                                                                   \
    }
REFUSAL(xerbla_)
REFUSAL(LAPACKE_xerbla)

static int64_t value_of(const Call *call, const Amount *amount)
{
    if (!amount || amount->kind == AMOUNT_NUMBER)
        return amount ? amount->value : 1;
    if (amount->kind != AMOUNT_OPERATOR && amount->kind != AMOUNT_CHOICE)
        return call->arguments[amount->argument].number;
    int64_t a = value_of(call, amount->operands[0]), b = value_of(call, amount->operands[1]);
    if (amount->kind == AMOUNT_CHOICE)
        return a ? b : value_of(call, amount->operands[2]);
    const int64_t results[] = {[OP_ADD] = a + b,
                               [OP_SUBTRACT] = a - b,
                               [OP_MULTIPLY] = a * b,
                               [OP_DIVIDE] = b ? a / b : 0,
                               [OP_LESS] = a<b, [OP_LESS_EQUAL] = a <= b, [OP_GREATER] = a> b,
                               [OP_GREATER_EQUAL] = a >= b,
                               [OP_EQUAL] = a == b,
                               [OP_NOT_EQUAL] = a != b,
                               [OP_AND] = a && b,
                               [OP_OR] = a || b};
    return results[amount->op];
}

static int64_t leading_dimension(const char *matrix)
{
    return 6 + matrix[0] % 3;
}

static int64_t choose(const ContractParameter *parameter)
{
    static const struct {
        const char *prefix, *letters;
        int least, greatest;
    } choices[] = {{"layout", "", 101, 102},
                   {"trans", "NTCn", 111, 113},
                   {"uplo", "ULuA", 121, 122},
                   {"diag", "NU", 131, 132},
                   {"side", "LRl", 141, 142},
                   {"job", "NVASO", 0, 0},
                   {"norm", "M1IF", 0, 0},
                   {"which", "E", 0, 0},
                   {"inc", "", -2, 2},
                   {"itype", "", 1, 3},
                   {"beta", "", 0, 2},
                   {"alpha", "", 1, 1},
                   {"", "", 1, 4}};
    const char *name = parameter->name;
    if (g_str_has_prefix(name, "ld"))
        return leading_dimension(name + 2);
    if (name[0] == 'l' && g_str_has_suffix(name, "work"))
        return g_test_rand_int_range(0, 8) == 0 ? -1 : ROOM;
    size_t at = 0;
    while (!g_str_has_prefix(name, choices[at].prefix))
        at++;
    if (parameter->sort == SORT_CHARACTER)
        return choices[at].letters[g_test_rand_int_range(0, (int)strlen(choices[at].letters))];
    int number = g_test_rand_int_range(choices[at].least, choices[at].greatest + 1);
    return number == 0 && name[0] == 'i' ? 1 : number;
}

static void mark(Call *call, const ContractAccess *access)
{
    int64_t count = value_of(call, access->count), run = value_of(call, access->run),
            step = ABS(value_of(call, access->step));
    bool is_made = value_of(call, access->when) && value_of(call, call->contract->when);
    int *marks = call->arguments[access->pointer->argument].marks + MARGIN;
    for (int64_t i = 0; is_made && i < count; i++)
        for (int64_t j = 0; j < run; j++)
            marks[i * step + j] |= ((access->reads ? MAY_READ : 0) | (access->writes ? MAY_WRITE : 0) |
                                    (access->writes && access->is_certain ? IS_WRITTEN : 0));
}

static void put_real(char *place, size_t size, double value)
{
    float narrow = (float)value;
    memcpy(place, size == sizeof narrow ? (void *)&narrow : (void *)&value, size);
}

static bool is_unset(const char *place, size_t part)
{
    return part == 0               ? *(const int *)place == UNSET
           : part == sizeof(float) ? isnan(*(const float *)place)
                                   : isnan(*(const double *)place);
}

/* A heavy diagonal makes a matrix definite, and pivots leave the rows in their places. */
static void fill(Argument *argument)
{
    const ContractParameter *parameter = argument->parameter;
    bool is_pivot = g_str_equal(parameter->name, "ipiv"), is_beta = g_str_equal(parameter->name, "beta");
    for (int i = 0; i < CELLS; i++) {
        char *place = argument->now + (size_t)i * argument->size;
        bool is_set = (argument->marks[i] & MAY_READ) ||
                      (i == MARGIN && (parameter->is_followed || !parameter->is_pointer));
        bool is_diagonal = (i - MARGIN) % (leading_dimension(parameter->name) + 1) == 0;
        int number = !is_set ? UNSET : is_pivot ? i - MARGIN + 1 : (int)argument->number;
        if (argument->part == 0)
            memcpy(place, &number, sizeof number);
        for (size_t j = 0; argument->part > 0 && j < argument->size; j += argument->part)
            put_real(place + j, argument->part,
                     !is_set   ? NAN
                     : is_beta ? (double)argument->number
                               : g_test_rand_double() + 9 * (is_diagonal && j == 0));
    }
    memcpy(argument->before, argument->now, sizeof argument->now);
}

static void prepare(Call *call)
{
    const Contract *contract = call->contract;
    for (unsigned i = 0; i < contract->parameters->len; i++) {
        const ContractParameter *parameter = contract->parameters->pdata[i];
        size_t part = parameter->sort < SORT_FLOAT ? 0
                      : strchr("sc", call->letter) ? sizeof(float)
                                                   : sizeof(double);
        bool is_complex = parameter->sort == SORT_SCALAR && strchr("cz", call->letter);
        call->arguments[i] = (Argument){parameter,
                                        part == 0    ? sizeof(int)
                                        : is_complex ? 2 * part
                                                     : part,
                                        part, .number = choose(parameter)};
    }
    for (unsigned i = 0; i < contract->accesses->len; i++)
        mark(call, contract->accesses->pdata[i]);
    for (unsigned i = 0; i < contract->parameters->len; i++)
        fill(&call->arguments[i]);
}

/* On x86-64 and AArch64, floating arguments have registers of their own, and each other one takes a word.
 * Returns whether a floating result is NaN. */
static bool run(Call *call, void *routine)
{
#define FIVE(list, at) (list)[at], (list)[(at) + 1], (list)[(at) + 2], (list)[(at) + 3], (list)[(at) + 4]
#define FIVE_OF(type) type, type, type, type, type
    double (*function)(FIVE_OF(long), FIVE_OF(long), FIVE_OF(long), FIVE_OF(long), FIVE_OF(double)) = NULL;
    long words[MAX_WORDS];
    double reals[5] = {0};
    unsigned word_count = 0, real_count = 0;
    for (unsigned i = 0; i < call->contract->parameters->len; i++) {
        Argument *argument = &call->arguments[i];
        char *first = argument->now + MARGIN * argument->size;
        if (argument->parameter->is_pointer ||
            (argument->size == 2 * argument->part && g_str_has_prefix(call->name, "cblas_")))
            words[word_count++] = (long)first;
        else if (argument->part == 0)
            words[word_count++] = argument->number;
        else
            memcpy(&reals[real_count++], first, argument->part);
    }
    while (word_count < MAX_WORDS)
        words[word_count++] = 1; /* the lengths of characters */
    memcpy((void *)&function, (void *)&routine, sizeof function);
    double result =
        function(FIVE(words, 0), FIVE(words, 5), FIVE(words, 10), FIVE(words, 15), FIVE(reals, 0));
    bool is_narrow = strchr("sc", call->letter) && !strstr(call->name, "dsdot");
    float narrow = 0;
    memcpy(&narrow, &result, sizeof narrow);
    return call->contract->is_pure && !strstr(call->name, "amax") &&
           (is_narrow ? isnan(narrow) : isnan(result));
}

static const char *fault_of(const Argument *argument, int cell)
{
    size_t at = (size_t)cell * argument->size;
    int marks = argument->marks[cell];
    if (!(marks & MAY_WRITE))
        return memcmp(argument->now + at, argument->before + at, argument->size) != 0 ? "is written" : NULL;
    return (marks & (MAY_READ | IS_WRITTEN)) && is_unset(argument->now + at, argument->part)
               ? "is not set, or depends on what is not to be read"
               : NULL;
}

static void check_routine(Call *call, void *routine)
{
    unsigned accepted = 0;
    const char *fault = NULL;
    for (unsigned trial = 0; (trial < TRIALS || accepted == 0) && trial < 20 * TRIALS && !fault; trial++) {
        prepare(call);
        is_refused = false;
        bool gives_nan = run(call, routine);
        accepted += !is_refused;
        for (unsigned i = 0; i < call->contract->parameters->len && !is_refused && !fault; i++) {
            for (int cell = 0; cell < CELLS && !fault; cell++) {
                fault = gives_nan ? "is fine, but the result is NaN" : fault_of(&call->arguments[i], cell);
                if (fault)
                    g_printerr("%s: %s[%d] %s, with", call->name, call->arguments[i].parameter->name,
                               cell - MARGIN, fault);
            }
        }
    }
    for (unsigned i = 0; fault && i < call->contract->parameters->len; i++)
        g_printerr(" %s=%d", call->arguments[i].parameter->name, (int)call->arguments[i].number);
    if (fault || accepted == 0) {
        g_printerr("%s\n", fault ? "" : call->name);
        g_test_fail();
    }
}

/* Adds the names that a pattern without `*` gives. */
static void expand(const char *pattern, GPtrArray *names)
{
    size_t close = strcspn(pattern, "}>"), open = close;
    if (!pattern[close]) {
        g_ptr_array_add(names, g_strdup(pattern));
        return;
    }
    while (!strchr("{<", pattern[open]))
        open--;
    for (size_t at = open + 1; at < close + (pattern[open] == '{');) {
        size_t length = pattern[open] == '<' ? 1 : strcspn(pattern + at, ",}");
        g_autofree char *one =
            g_strdup_printf("%.*s%.*s%s", (int)open, pattern, (int)length, pattern + at, pattern + close + 1);
        expand(one, names);
        at += length + (pattern[open] == '{');
    }
}

static void test_routines(const void *library)
{
    void *handle = dlopen(library, RTLD_NOW);
    g_assert_nonnull(handle);
    g_autoptr(Contracts) contracts = contracts_new();
    g_assert_cmpstr(shipped_check(contracts), ==, NULL);
    g_autoptr(GHashTable) checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree Call *call = g_new0(Call, 1);
    for (unsigned i = 0; i < contracts->functions->len; i++) {
        call->contract = contracts->functions->pdata[i];
        const char *pattern = call->contract->name;
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        if (strchr(pattern, '<') &&
            g_str_has_prefix(pattern, "LAPACKE_") == (strstr(library, "lapacke") != NULL))
            expand(pattern, names);
        for (unsigned j = 0; j < names->len; j++) {
            call->name = names->pdata[j];
            g_assert_true(pattern_gives(pattern, strlen(pattern), call->name, &call->letter));
            /* A later contract for a name is for another way of passing arguments. */
            if (dlsym(handle, call->name) && g_hash_table_add(checked, g_strdup(call->name)))
                check_routine(call, dlsym(handle, call->name));
        }
    }
    g_test_message("%u routines", g_hash_table_size(checked));
    g_assert_cmpuint(g_hash_table_size(checked), >, 60);
}

int main(int count, char **arguments)
{
    g_setenv("OPENBLAS_NUM_THREADS", "1", TRUE);
    g_setenv("OMP_NUM_THREADS", "1", TRUE);
    g_test_init(&count, &arguments, NULL);
    g_test_add_data_func("/library/blas-and-lapack", "libopenblas.so.0", test_routines);
    g_test_add_data_func("/library/lapacke", "liblapacke.so.3", test_routines);
    return g_test_run();
}
