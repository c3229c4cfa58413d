/* `declare variant` lets a call go to another function than the one that it names (OpenMP 5.2, 7.5). */
#include "frontend/clang/reader.h"
#include "frontend/openmp/clause_table.h"
#include "frontend/openmp/selector.h"

#include <string.h>

enum { FIRST_LETTER = 0x100, LETTERS = 0x100 }; /* each takes two bytes, and may begin a name */

typedef struct {
    CXCursor cursor;
    const char *name;
    Place place, name_place;
    unsigned end;
} Declaration;

typedef struct {
    Reader *reader;
    GArray *declarations;
} Listing;

static enum CXChildVisitResult add_declaration(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Listing *listing = data;
    Reader *reader = listing->reader;
    if (cursor.kind != CXCursor_FunctionDecl)
        return clang_isStatement(cursor.kind) ? CXChildVisit_Recurse : CXChildVisit_Continue;
    CXSourceRange range = clang_getCursorExtent(cursor);
    Declaration declaration = {cursor, reader_string(reader, clang_getCursorSpelling(cursor)),
                               reader_place(reader, clang_getRangeStart(range)),
                               reader_place(reader, clang_getCursorLocation(cursor)),
                               reader_place(reader, clang_getRangeEnd(range)).offset};
    g_array_append_val(listing->declarations, declaration);
    return CXChildVisit_Recurse;
}

static GArray *list_declarations(Reader *reader)
{
    Listing listing = {reader, g_array_new(FALSE, FALSE, sizeof(Declaration))};
    clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), add_declaration, &listing);
    return listing.declarations;
}

static bool says(const Directive *directive, const char *words)
{
    g_autofree char *text = g_strdelimit(g_strdup(directive->expanded), "_", ' ');
    return g_str_has_prefix(text + strlen("omp"), words);
}

static bool has_directive(const Reader *reader, const char *words)
{
    for (unsigned i = 0; i < reader->spelled->len; i++)
        if (says(reader->spelled->pdata[i], words))
            return true;
    return false;
}

/* The innermost `begin declare variant` around a place, or around the inclusion of its file; or NULL. */
static const Directive *region_at(const Reader *reader, Place place)
{
    for (unsigned steps = 0; place.file && steps < reader->program->files->len; steps++) {
        g_autoptr(GPtrArray) open = g_ptr_array_new();
        for (unsigned i = 0; i < reader->spelled->len; i++) {
            Directive *directive = reader->spelled->pdata[i];
            if (directive->place.file != place.file || directive->place.offset >= place.offset)
                continue;
            if (says(directive, " begin declare variant"))
                g_ptr_array_add(open, directive);
            else if (says(directive, " end declare variant") && open->len > 0)
                g_ptr_array_set_size(open, (int)open->len - 1);
        }
        if (open->len > 0)
            return open->pdata[open->len - 1];
        place = overlay_of(reader, place.file)->included_at;
    }
    return NULL;
}

/* Whether the name has another declaration that may keep it. */
static bool has_namesake(const Reader *reader, const GArray *declarations, unsigned at)
{
    for (unsigned i = 0; i < declarations->len; i++) {
        const Declaration *other = &g_array_index(declarations, Declaration, i);
        if (i != at && g_str_equal(other->name, g_array_index(declarations, Declaration, at).name) &&
            (!region_at(reader, other->place) || (i < at && clang_isCursorDefinition(other->cursor))))
            return true;
    }
    return false;
}

static char unused_letter(const Reader *reader, const char **letters)
{
    while ((*letters)[1]) {
        char letter = *(*letters)++, pattern[] = {'\\', 'b', '[', letter, ']', '\\', 'b', '\0'};
        bool is_used = false;
        for (unsigned i = 0; i < reader->program->files->len && !is_used; i++)
            is_used = g_regex_match_simple(
                pattern, ((const SourceFile *)reader->program->files->pdata[i])->text, G_REGEX_RAW, 0);
        if (!is_used)
            return letter;
    }
    return **letters;
}

/* A compiler gives each definition in such a region a name of its own. Here that has the length of the old.
 */
bool rename_variants(Reader *reader)
{
    if (!has_directive(reader, " begin declare variant"))
        return false;
    g_autoptr(GArray) declarations = list_declarations(reader);
    const char *letters = "$QZXYWVUJqz";
    unsigned count = 0;
    for (unsigned i = 0; i < declarations->len; i++) {
        const Declaration *declaration = &g_array_index(declarations, Declaration, i);
        Place place = declaration->name_place;
        if (!place.file || !region_at(reader, place) || !has_namesake(reader, declarations, i) ||
            !clang_isCursorDefinition(declaration->cursor) ||
            !g_str_has_prefix(place.file->text + place.offset, declaration->name))
            continue;
        char *name = edited_text(reader, place.file) + place.offset;
        if (declaration->name[1])
            g_unichar_to_utf8(FIRST_LETTER + count % LETTERS, name);
        else
            name[0] = unused_letter(reader, &letters);
        count++;
    }
    return count > 0;
}

static void add_variant(Reader *reader, Function *base, Function *variant)
{
    base->variants = base->variants ? base->variants : arena_list(reader->arena);
    for (unsigned i = 0; base->calls && i < base->calls->len; i++)
        ((Node *)base->calls->pdata[i])->chosen = NULL;
    base->is_library = base->is_const = base->is_pure = base->is_malloc = base->is_noreturn = false;
    g_ptr_array_add(base->variants, variant);
}

static Function *function_named(Reader *reader, const GArray *declarations, const char *name, size_t length)
{
    for (unsigned i = 0; i < declarations->len; i++) {
        const Declaration *declaration = &g_array_index(declarations, Declaration, i);
        if (strlen(declaration->name) == length && strncmp(declaration->name, name, length) == 0)
            return read_function(reader, declaration->cursor);
    }
    return NULL;
}

static Function *variant_named(Reader *reader, const GArray *declarations, const Directive *directive)
{
    const char *open = strchr(directive->expanded, '('), *name = open ? open + 1 + strspn(open + 1, " ") : "";
    return function_named(reader, declarations, name, word_length(name));
}

/* Whether the constructs around a call may bear on the choice, or the directive changes the arguments. */
static bool is_intricate(const Directive *directive)
{
    return strstr(directive->expanded, "construct") || strstr(directive->expanded, "_args") ||
           strstr(directive->expanded, "condition");
}

static bool comes_before(const Reader *reader, Place first, Place second)
{
    for (unsigned i = 0; first.file && first.file != second.file && i < reader->program->files->len; i++)
        first = overlay_of(reader, first.file)->included_at;
    return first.file && first.file == second.file && first.offset < second.offset;
}

/* `variant` is NULL unless it is the only one. */
static void choose_at_calls(const Reader *reader, Function *base, Function *variant,
                            const Directive *directive)
{
    for (unsigned i = 0; variant && base->calls && i < base->calls->len; i++) {
        Node *call = base->calls->pdata[i];
        if (comes_before(reader, directive->place, call->place))
            call->chosen = choose_variant(directive, call, base, variant);
    }
}

static bool is_next(const Declaration *declaration, const Directive *directive, const Declaration *first)
{
    if (declaration->place.file != directive->place.file || declaration->end <= directive->place.offset)
        return false;
    return !first || declaration->place.offset < first->end;
}

/* The base is the function that is declared next. If that is in another file, it may be any. */
static void read_declared(Reader *reader, const GArray *declarations, const Directive *directive)
{
    Function *variant = variant_named(reader, declarations, directive);
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    const Function *around = function_at(reader->program, directive->place);
    for (unsigned i = 0; i < declarations->len; i++) {
        Declaration *declaration = &g_array_index(declarations, Declaration, i);
        bool is_around = around && declaration->place.offset < directive->place.offset &&
                         clang_isCursorDefinition(declaration->cursor);
        if (!is_around && is_next(declaration, directive, bases->len > 0 ? bases->pdata[0] : NULL))
            g_ptr_array_add(bases, declaration);
    }
    unsigned begin = directive->place.offset,
             end = bases->len > 0 ? ((Declaration *)bases->pdata[0])->place.offset : 0;
    bool is_known = bases->len > 0 && (end <= begin || !memmem(directive->place.file->text + begin,
                                                               end - begin, "include", strlen("include")));
    for (unsigned i = 0; is_known && i < bases->len; i++) {
        Function *base = read_function(reader, ((Declaration *)bases->pdata[i])->cursor);
        add_variant(reader, base, is_intricate(directive) ? NULL : variant);
        choose_at_calls(reader, base, base->variants->len == 1 && bases->len == 1 ? variant : NULL,
                        directive);
    }
    for (unsigned i = 0; !is_known && i < reader->program->functions->len; i++)
        if (!((Function *)reader->program->functions->pdata[i])->is_library)
            add_variant(reader, reader->program->functions->pdata[i], NULL);
}

static void read_enclosed(Reader *reader, const GArray *declarations, const Declaration *declaration)
{
    Place place = declaration->name_place;
    const char *name = place.file->text + place.offset;
    bool is_renamed =
        !g_str_has_prefix(name, declaration->name) && word_length(name) == strlen(declaration->name);
    Function *variant = read_function(reader, declaration->cursor);
    variant->has_hidden_callers = true;
    Function *base = is_renamed ? function_named(reader, declarations, name, word_length(name)) : variant;
    bool is_plain = base != variant;
    for (unsigned i = 0; i < reader->spelled->len; i++)
        is_plain &= !says(reader->spelled->pdata[i], " begin declare variant") ||
                    !is_intricate(reader->spelled->pdata[i]);
    if (base) {
        variant->name = base->name;
        add_variant(reader, base, is_plain ? variant : NULL);
    }
}

static bool is_for_device(const Reader *reader, Place place)
{
    const Directive *region = region_at(reader, place);
    return region && (g_regex_match_simple("\\b(nohost|gpu|fpga|nvptx|nvptx64|amdgcn|nvidia)\\b",
                                           region->expanded, G_REGEX_RAW, 0) ||
                      is_for_device(reader, region->place));
}

static Place place_of_error(const Reader *reader, const CompileError *error)
{
    for (unsigned i = 0; i < reader->program->files->len; i++) {
        const SourceFile *file = reader->program->files->pdata[i];
        if (reader->handles->pdata[i] && error->line > 0 && g_str_equal(file->path, error->path))
            return reader_place(reader, clang_getLocation(reader->unit, reader->handles->pdata[i],
                                                          error->line, error->column));
    }
    return (Place){0};
}

/* The host's compiler leaves out a region for a device, so what is wrong there is no error of the file. The
 * functions that it may have damaged stay so. */
static void excuse_devices(const Reader *reader)
{
    GPtrArray *errors = reader->program->errors;
    for (unsigned i = errors->len; i-- > 0;)
        if (is_for_device(reader, place_of_error(reader, errors->pdata[i])))
            g_ptr_array_remove_index(errors, i);
}

void read_variants(Reader *reader)
{
    if (!has_directive(reader, " declare variant") && !has_directive(reader, " begin declare variant"))
        return;
    g_autoptr(GArray) declarations = list_declarations(reader);
    for (unsigned i = 0; i < reader->spelled->len; i++) {
        const Directive *directive = reader->spelled->pdata[i];
        Function *variant =
            says(directive, " declare variant") ? variant_named(reader, declarations, directive) : NULL;
        if (variant)
            variant->has_hidden_callers = true;
    }
    for (unsigned i = 0; i < declarations->len; i++) {
        const Declaration *declaration = &g_array_index(declarations, Declaration, i);
        if (declaration->name_place.file && region_at(reader, declaration->name_place) &&
            clang_isCursorDefinition(declaration->cursor))
            read_enclosed(reader, declarations, declaration);
    }
    for (unsigned i = 0; i < reader->spelled->len; i++)
        if (says(reader->spelled->pdata[i], " declare variant"))
            read_declared(reader, declarations, reader->spelled->pdata[i]);
    excuse_devices(reader);
}
