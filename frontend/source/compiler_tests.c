#include "frontend/source/compiler_tests.h"

#include "frontend/openmp/clause_table.h"
#include "frontend/source/words.h"

#include <string.h>

enum { MAX_ROUNDS = 16 };

typedef enum {
    VARIES = 1,     /* what it stands for may depend on the compiler */
    MAY_BE_OMP = 2, /* it may yield the word `omp` */
    MAY_BE_DEFINED = 4,
} Trait;

/* Of an `#if`, or of one around it. */
typedef struct {
    bool varies;  /* by its tests so far */
    bool is_dead; /* no compiler takes it */
} Group;

typedef struct {
    GHashTable *traits; /* Word -> its Traits */
    GHashTable *macros; /* char: all that our compiler defines */
    GArray *groups;     /* Group: those that are open */
    bool has_grown, may_vary;
} Survey;

/* Parts of the names, besides `_OPENMP`, by which code tells compilers apart. */
static const char *const asking[] = {"GNUC_", "_clang", "__llvm", "__has_"};
enum { SHORTEST_ASKING = 5 };

bool may_ask_for_compiler(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(asking); i++)
        if (strstr(text, asking[i]))
            return true;
    return strstr(text, "_OPENMP") != NULL;
}

static guint hash_word(const void *key)
{
    const Word *word = key;
    guint hash = 0;
    for (size_t i = 0; i < word->length; i++)
        hash = hash * 33 + (guchar)word->text[i];
    return hash;
}

static gboolean are_one_word(const void *left, const void *right)
{
    const Word *a = left, *b = right;
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static bool has_part(Word word, const char *part)
{
    return memmem(word.text, word.length, part, strlen(part)) != NULL;
}

static bool spells_omp(Word word)
{
    if (*word.text != '"')
        return is_word(word, "omp") || is_word(word, "ompx") || is_word(word, "__omp__");
    for (const char *at = word.text;
         (at = memmem(at, (size_t)(word.text + word.length - at), "omp", strlen("omp"))); at++)
        if (!g_ascii_isalpha(at[-1]))
            return true;
    return false;
}

static unsigned defined_traits(const Survey *survey, Word word)
{
    return (spells_omp(word) ? MAY_BE_OMP : 0) | GPOINTER_TO_UINT(g_hash_table_lookup(survey->traits, &word));
}

/* Those of the words from this one to the end of its line. All compilers define `_OPENMP`, and a name that is
 * pasted together may be any. */
static unsigned traits_of_line(const Survey *survey, Word word, bool asks_if_defined)
{
    unsigned traits = 0;
    for (; word.length > 0 && !word.begins_line; word = next_word(word)) {
        bool asks = g_str_has_prefix(word.text, "##") || (is_word(word, "_OPENMP") && !asks_if_defined);
        for (size_t i = 0; i < G_N_ELEMENTS(asking) && word.length >= SHORTEST_ASKING; i++)
            asks |= has_part(word, asking[i]);
        traits |= defined_traits(survey, word) | (asks ? VARIES : 0);
        asks_if_defined = is_word(word, "defined") || (asks_if_defined && is_word(word, "("));
    }
    return traits & (VARIES | MAY_BE_OMP);
}

static Group innermost(const Survey *survey)
{
    return survey->groups->len > 0 ? g_array_index(survey->groups, Group, survey->groups->len - 1)
                                   : (Group){0};
}

static bool is_never_defined(const Survey *survey, Word word)
{
    g_autofree char *name = g_strndup(word.text, word.length);
    return name[0] != '_' && defined_traits(survey, word) == 0 &&
           !g_hash_table_contains(survey->macros, name);
}

/* Only `defined A && !defined B && ...` is looked into. */
static bool is_never_true(const Survey *survey, Word word)
{
    bool is_false = false, is_denied = false, is_operand = false;
    for (; word.length > 0 && !word.begins_line; word = next_word(word)) {
        if (is_operand && word_length(word.text) > 0) {
            is_false |= !is_denied && is_never_defined(survey, word);
            is_denied = is_operand = false;
        } else if (is_word(word, "defined")) {
            is_operand = true;
        } else if (is_word(word, "!") && is_word(next_word(word), "defined")) {
            is_denied = true;
        } else if (!strchr("&()", *word.text)) {
            return false;
        }
    }
    return is_false;
}

static void define(Survey *survey, Word name)
{
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(survey->traits, &name)),
             traits = known | MAY_BE_DEFINED | traits_of_line(survey, next_word(name), false) |
                      (innermost(survey).varies ? VARIES : 0);
    if (traits != known)
        g_hash_table_insert(survey->traits, g_memdup2(&name, sizeof name), GUINT_TO_POINTER(traits));
    survey->has_grown |= traits != known;
}

/* C11 6.10.1 */
static void read_conditional(Survey *survey, Word name)
{
    GArray *groups = survey->groups;
    Word first = next_word(name);
    bool varied = innermost(survey).varies, names_macro = has_part(name, "def");
    if (!g_str_has_prefix(name.text, "if")) {
        survey->may_vary |= groups->len == 0;
        g_array_set_size(groups, groups->len - (groups->len > 0));
    }
    if (is_word(name, "endif"))
        return;
    bool is_dead =
        innermost(survey).is_dead || (names_macro ? !has_part(name, "ndef") && is_never_defined(survey, first)
                                                  : is_never_true(survey, first));
    Group group = {varied || (!is_dead && (traits_of_line(survey, first, names_macro) & VARIES)), is_dead};
    g_array_append_val(groups, group);
}

static void read_line(Survey *survey, Word name)
{
    Word first = next_word(name);
    bool is_pragma = is_word(name, "pragma");
    if (g_str_has_prefix(name.text, "if") || g_str_has_prefix(name.text, "el") || is_word(name, "endif"))
        read_conditional(survey, name);
    else if (innermost(survey).is_dead)
        return;
    else if (is_word(name, "define") || is_word(name, "undef"))
        define(survey, first);
    else if (is_pragma && has_part(first, "_macro"))
        survey->may_vary = true;
    else if (g_str_has_prefix(name.text, "include") || is_word(name, "import") ||
             (is_pragma && (spells_omp(first) || is_word(first, "once"))))
        survey->may_vary |= innermost(survey).varies || (traits_of_line(survey, first, false) & VARIES);
}

/* What next_word takes for other tokens than a compiler does: a name that goes on in the next line, a raw
 * string, a number with separators, a digraph, and a `#` behind what is no ASCII space. */
static bool is_misread(Word word)
{
    const char *after = word.text + word.length;
    if (word_length(word.text) == 0)
        return (*word.text == '%' && *after == ':') || (*word.text == '#' && !word.in_directive);
    return (*after == '\\' && word_length(after + 1 + strspn(after + 1, "\r\n")) > 0) ||
           (*after == '"' && after[-1] == 'R') || (*after == '\'' && g_ascii_isdigit(*word.text));
}

/* Returns whether the text could be read. `lines` gets the names of its preprocessing directives, and `code`
 * the names and strings outside those. */
static bool split_text(const char *text, GArray *lines, GArray *code)
{
    for (Word word = next_word((Word){.text = text}); word.length > 0; word = next_word(word)) {
        if (is_misread(word))
            return false;
        Word name = word.in_directive && word.begins_line ? next_word(word) : (Word){0};
        if (name.length > 0 && !name.begins_line)
            g_array_append_val(lines, name);
        if (!word.in_directive && (*word.text == '"' || word_length(word.text) > 0))
            g_array_append_val(code, word);
    }
    return !strstr(text, "?\?=") && !strstr(text, "?\?/");
}

bool directives_may_vary(const GPtrArray *texts, GHashTable *macros)
{
    g_autoptr(GHashTable) traits = g_hash_table_new_full(hash_word, are_one_word, g_free, NULL);
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group)),
                      lines = g_array_new(FALSE, FALSE, sizeof(Word)),
                      code = g_array_new(FALSE, FALSE, sizeof(Word));
    Survey survey = {traits, macros, groups, true, false};
    for (unsigned i = 0; i < texts->len && !survey.may_vary; i++)
        survey.may_vary = !split_text(texts->pdata[i], lines, code);
    for (unsigned round = 0; survey.has_grown && !survey.may_vary; round++) {
        survey.has_grown = false;
        for (unsigned i = 0; i < lines->len; i++)
            read_line(&survey, g_array_index(lines, Word, i));
        survey.may_vary |= groups->len > 0 || round == MAX_ROUNDS;
    }
    /* A directive that is no line of its own is not followed. */
    for (unsigned i = 0; i < code->len && !survey.may_vary; i++)
        survey.may_vary = defined_traits(&survey, g_array_index(code, Word, i)) & MAY_BE_OMP;
    return survey.may_vary;
}
