/* The contracts in library/, built into the program. Only those that a name asks for are parsed. */
#include "frontend/contract/parser.h"

#include <string.h>

#define PART(name) ".incbin \"" LIBRARY_DATA name ".ini\"\n"

// clang-format off
__asm__(".pushsection .rodata\n"
        ".hidden shipped_contracts\n"
        ".global shipped_contracts\n"
        "shipped_contracts:\n"
        PART("libc") PART("builtins") PART("intrinsics") PART("blas") PART("cblas") PART("lapack") PART("lapacke")
        PART("fftw") PART("mpi")
        ".byte 0\n"
        ".popsection\n");
// clang-format on

extern const char shipped_contracts[];

typedef struct {
    const char *text;
    size_t name_length, length;
    bool has_wildcard;
} Entry;

static void *find_entries(void *data)
{
    (void)data;
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (const char *line = shipped_contracts, *end = NULL; *line; line = end + 1) {
        end = strchr(line, '\n');
        while (end > line && end[-1] == '\\')
            end = strchr(end + 1, '\n');
        if (strchr("#[\n", *line))
            continue;
        size_t name_length = strcspn(line, "( ");
        Entry entry = {line, name_length, (size_t)(end - line), memchr(line, '*', name_length) != NULL};
        g_array_append_val(entries, entry);
    }
    return entries;
}

static const GArray *all_entries(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_entries, NULL);
}

static const char *parse_entry(Arena *arena, const GArray *entries, unsigned at, const Contract **contract)
{
    const Entry *entry = &g_array_index(entries, Entry, at);
    g_autofree char *text = g_strdelimit(g_strndup(entry->text, entry->length), "\\", ' ');
    return parse_function_contract(arena, &(ContractLine){text, NULL, at + 1}, contract);
}

bool shipped_find(Arena *arena, const char *name, bool is_system, ContractTest *test, void *data)
{
    const GArray *entries = all_entries();
    for (unsigned i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        const Contract *contract = NULL;
        char letter = 0;
        if ((is_system || !entry->has_wildcard) &&
            pattern_gives(entry->text, entry->name_length, name, &letter) &&
            !parse_entry(arena, entries, i, &contract) &&
            test(contract, (char)(letter ? letter : contract->letter), data))
            return true;
    }
    return false;
}

const char *shipped_check(Contracts *contracts)
{
    const GArray *entries = all_entries();
    for (unsigned i = 0; i < entries->len; i++) {
        const Contract *contract = NULL;
        const char *fault = parse_entry(contracts->arena, entries, i, &contract);
        if (fault)
            return arena_printf(contracts->arena, "%s: %s", contract->subject, fault);
        g_ptr_array_add(contracts->functions, (void *)contract);
    }
    return NULL;
}
