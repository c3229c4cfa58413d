/* The attributes of types, members, variables and functions, however they are spelled. One that the table
 * lacks is unmodelled. The meanings are those of GCC's manual, "Attributes", and Clang's "Attributes in
 * Clang". */
#include "frontend/clang/attributes.h"

#include "frontend/clang/symbols.h"

#include <string.h>

typedef enum {
    ATTRIBUTE_UNMODELLED,
    ATTRIBUTE_HARMLESS,
    ATTRIBUTE_CONST,
    ATTRIBUTE_PURE,
    ATTRIBUTE_MALLOC,
    ATTRIBUTE_NORETURN,
    ATTRIBUTE_WEAK,
    ATTRIBUTE_ALIAS,
    ATTRIBUTE_IFUNC,
    ATTRIBUTE_HIDDEN_USE,
    ATTRIBUTE_SECTION,
    ATTRIBUTE_MAY_ALIAS,
    ATTRIBUTE_OPTIMIZE,
} AttributeKind;

static const struct {
    const char *names; /* each between spaces */
    AttributeKind kind;
} attributes[] = {
    /* They only give or silence diagnostics, or inform tools. */
    {" unused maybe_unused deprecated unavailable warning error diagnose_if warn_unused_result nodiscard "
     "format format_arg sentinel nonstring designated_init warn_if_not_aligned fallthrough annotate nodebug "
     "artificial flag_enum enum_extensibility availability analyzer_noreturn tainted_args fd_arg fd_arg_read "
     "fd_arg_write null_terminated_string_arg btf_decl_tag btf_type_tag ",
     ATTRIBUTE_HARMLESS},
    /* They promise something, and no proof relies on it. */
    {" nonnull returns_nonnull nothrow leaf alloc_size alloc_align assume_aligned align_value access "
     "noescape "
     "counted_by assume likely unlikely unsequenced reproducible ",
     ATTRIBUTE_HARMLESS},
    /* They shape code or calls, but not what those do. */
    {" always_inline forceinline gnu_inline noinline noclone noipa no_icf flatten hot cold minsize optnone "
     "target target_clones min_vector_width simd no_instrument_function no_profile_instrument_function "
     "no_sanitize no_sanitize_address no_sanitize_thread no_sanitize_memory no_sanitize_undefined "
     "no_sanitize_coverage no_address_safety_analysis no_stack_protector stack_protect no_split_stack "
     "no_builtin no_reorder noplt nocf_check patchable_function_entry zero_call_used_regs "
     "force_align_arg_pointer cdecl stdcall fastcall regparm ms_abi sysv_abi vectorcall visibility dllimport "
     "dllexport tls_model common nocommon uninitialized transparent_union ",
     ATTRIBUTE_HARMLESS},
    /* Their effect is in the sizes, offsets and types that libclang gives. */
    {" aligned align alignas Alignas packed mode vector_size ext_vector_type ms_struct gcc_struct ",
     ATTRIBUTE_HARMLESS},
    /* C++'s, whose effect is in the tree or in the symbols. */
    {" final override abi_tag constinit no_unique_address lifetimebound carries_dependency ",
     ATTRIBUTE_HARMLESS},
    /* OpenMP's, which are read as directives. */
    {" directive sequence decl ", ATTRIBUTE_HARMLESS},
    {" const ", ATTRIBUTE_CONST},
    {" pure ", ATTRIBUTE_PURE},
    {" malloc ", ATTRIBUTE_MALLOC},
    {" noreturn Noreturn ", ATTRIBUTE_NORETURN},
    {" weak weak_import selectany ", ATTRIBUTE_WEAK},
    {" alias weakref ", ATTRIBUTE_ALIAS},
    {" ifunc ", ATTRIBUTE_IFUNC},
    {" constructor destructor used retain externally_visible symver ", ATTRIBUTE_HIDDEN_USE},
    {" section ", ATTRIBUTE_SECTION},
    {" may_alias ", ATTRIBUTE_MAY_ALIAS},
    {" optimize ", ATTRIBUTE_OPTIMIZE},
};

typedef struct {
    const char *name; /* without its scope, and the underscores around it */
    AttributeKind kind;
    CXSourceLocation location;
} Attribute;

typedef struct {
    Reader *reader;
    Symbols *symbols;
    GHashTable *visited; /* the system's declarations */
    GArray *dropped;     /* Attribute: those that Clang only warns of, and that wait for their declaration */
} Survey;

/* The source from where a token is spelled on; empty if the preprocessor made the token. */
static const char *text_from(const Reader *reader, CXSourceLocation token)
{
    CXFile file = NULL;
    unsigned offset = 0;
    size_t size = 0;
    clang_getFileLocation(token, &file, NULL, NULL, &offset);
    const char *text = file ? clang_getFileContents(reader->unit, file, &size) : NULL;
    return text && offset < size ? text + offset : "";
}

static AttributeKind kind_named(const char *name)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        if (strstr(attributes[i].names, word))
            return attributes[i].kind;
    return ATTRIBUTE_UNMODELLED;
}

/* Its name is NULL if nothing spells it, as with the marks of builtins and of `#pragma pack`. */
static Attribute attribute_at(Reader *reader, CXSourceLocation location)
{
    const char *word = NULL;
    if (!token_at(reader, location, &location, &word))
        return (Attribute){NULL, ATTRIBUTE_HARMLESS, location};
    const char *text = text_from(reader, location), *rest = text + MIN(strlen(word), strnlen(text, 64));
    rest += strspn(rest, " \t");
    if (g_str_has_prefix(rest, "::"))
        word = rest + strspn(rest, ": \t");
    word += strspn(word, "_");
    int length = 0;
    for (int i = 0; g_ascii_isalnum(word[i]) || word[i] == '_'; i++)
        length = word[i] == '_' ? length : i + 1;
    const char *name = arena_printf(reader->arena, "%.*s", length, word);
    return (Attribute){name, kind_named(name), location};
}

/* The options of `optimize` that change what C means are taken to hold for the whole file. */
static void read_options(Program *program, const char *text)
{
    gssize length = (gssize)strcspn(text, "\r\n");
    program->strict_aliasing &= !g_strstr_len(text, length, "no-strict-aliasing");
    program->signed_overflow_wraps |=
        g_strstr_len(text, length, "wrapv") || g_strstr_len(text, length, "no-strict-overflow");
}

/* libclang shows an attribute's arguments only where it prints the declaration. */
static void read_alias(Survey *survey, CXCursor declaration, const void *entity)
{
    static const char mark[] = "alias(\"";
    Reader *reader = survey->reader;
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, 1);
    const char *text = strstr(reader_string(reader, clang_getCursorPrettyPrinted(declaration, policy)), mark);
    clang_PrintingPolicy_dispose(policy);
    reader->program->has_hidden_uses = true;
    if (text)
        symbols_alias(survey->symbols, entity,
                      arena_printf(reader->arena, "%.*s", (int)strcspn(text + strlen(mark), "\""),
                                   text + strlen(mark)));
}

static void apply_to_function(Survey *survey, Function *function, CXCursor declaration, Attribute attribute)
{
    AttributeKind kind = attribute.kind;
    /* That is how <tgmath.h> chooses. The tree has the chosen function, and no other file knows its name. */
    if (g_strcmp0(attribute.name, "overloadable") == 0 && function->is_library && function->is_static &&
        function->body)
        return;
    function->is_const |= kind == ATTRIBUTE_CONST;
    function->is_pure |= kind == ATTRIBUTE_PURE;
    function->is_malloc |= kind == ATTRIBUTE_MALLOC;
    function->is_noreturn |= kind == ATTRIBUTE_NORETURN;
    function->is_replaceable |= kind == ATTRIBUTE_WEAK;
    function->has_hidden_callers |= kind == ATTRIBUTE_HIDDEN_USE || kind == ATTRIBUTE_UNMODELLED;
    survey->reader->program->has_hidden_uses |= kind == ATTRIBUTE_IFUNC;
    if (kind == ATTRIBUTE_UNMODELLED || kind == ATTRIBUTE_IFUNC)
        function->unmodelled = attribute.name;
    if (kind == ATTRIBUTE_ALIAS)
        read_alias(survey, declaration, function);
}

/* The linker names a section's bounds, so what lies in one can be reached without its own name. */
static void apply_to_variable(Survey *survey, Variable *variable, CXCursor declaration, Attribute attribute)
{
    AttributeKind kind = attribute.kind;
    variable->is_weak |= kind == ATTRIBUTE_WEAK;
    variable->has_hidden_uses |= kind == ATTRIBUTE_HIDDEN_USE || kind == ATTRIBUTE_SECTION;
    variable->is_unusual |= kind == ATTRIBUTE_UNMODELLED;
    if (kind == ATTRIBUTE_ALIAS)
        read_alias(survey, declaration, variable);
}

static Type *innermost(Type *type)
{
    return type->element ? innermost(type->element) : type;
}

/* The tree's types have no typedefs, so all that have the same name are marked. */
static void mark_types(Reader *reader, CXType marked, const char *attribute)
{
    const char *name = innermost(read_type(reader, marked))->name;
    GHashTableIter types;
    g_hash_table_iter_init(&types, reader->types);
    for (void *type = NULL; g_hash_table_iter_next(&types, NULL, &type);)
        if (g_strcmp0(innermost(type)->name, name) == 0)
            innermost(type)->unmodelled = attribute;
}

static void *entity_of(const Reader *reader, CXCursor declaration)
{
    return g_hash_table_lookup(reader->declarations, clang_getCanonicalCursor(declaration).data[0]);
}

static void apply(Survey *survey, CXCursor declaration, Attribute attribute)
{
    Reader *reader = survey->reader;
    if (attribute.kind == ATTRIBUTE_HARMLESS)
        return;
    /* Casts, typeof and members carry such a type further than its name shows. */
    if (attribute.kind == ATTRIBUTE_MAY_ALIAS) {
        reader->program->strict_aliasing = false;
    } else if (attribute.kind == ATTRIBUTE_OPTIMIZE) {
        read_options(reader->program, text_from(reader, attribute.location));
    } else if (kind_is_function(declaration.kind) || declaration.kind == CXCursor_FunctionTemplate) {
        if (!reader->dialect || entity_of(reader, declaration)) /* else it is a template's, or unused */
            apply_to_function(survey, read_function(reader, declaration), declaration, attribute);
    } else if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl) {
        if (entity_of(reader, declaration))
            apply_to_variable(survey, entity_of(reader, declaration), declaration, attribute);
    } else if (attribute.kind == ATTRIBUTE_UNMODELLED && reader->dialect) {
        reader->program->strict_aliasing = false;
        reader->program->has_hidden_uses = true;
    } else if (attribute.kind == ATTRIBUTE_UNMODELLED) {
        CXCursor owner =
            declaration.kind == CXCursor_FieldDecl ? clang_getCursorSemanticParent(declaration) : declaration;
        mark_types(reader, clang_getCursorType(owner), attribute.name);
    }
}

/* An attribute that stands at its declaration's own name comes from `#pragma weak NAME`, or from
 * `#pragma weak NAME = TARGET`, which makes two. But those that Clang gives to a builtin stand at its name as
 * well, behind one that stands nowhere. */
static void read_weak_pragma(Survey *survey, CXCursor declaration, CXCursor cursor, Attribute attribute)
{
    Reader *reader = survey->reader;
    g_autoptr(GArray) children = cursor_children(declaration);
    CXSourceLocation location = clang_getCursorLocation(cursor);
    unsigned count = 0;
    bool is_builtin = false;
    for (unsigned i = 0; i < children->len; i++) {
        CXSourceLocation other = clang_getCursorLocation(g_array_index(children, CXCursor, i));
        is_builtin |= clang_equalLocations(other, clang_getNullLocation());
        count += clang_equalLocations(other, location);
    }
    const char *rest = text_from(reader, attribute.location);
    while (g_ascii_isalnum(*rest) || *rest == '_')
        rest++;
    rest += strspn(rest, " \t");
    if (is_builtin && (*rest == '(' || *rest == ')' || !clang_isCursorDefinition(declaration)))
        return;
    apply(survey, declaration, (Attribute){"weak", ATTRIBUTE_WEAK, attribute.location});
    reader->program->has_hidden_uses |= count > 1;
    const char *target = rest + strspn(rest, "= \t");
    if (*rest == '=' && entity_of(reader, declaration))
        symbols_alias(survey->symbols, entity_of(reader, declaration),
                      arena_printf(reader->arena, "%.*s", (int)strcspn(target, " \t\r\n/"), target));
    else if (count > 1)
        apply(survey, declaration, (Attribute){"weak", ATTRIBUTE_UNMODELLED, attribute.location});
}

static void read_attribute(Survey *survey, CXCursor cursor, CXCursor declaration)
{
    Reader *reader = survey->reader;
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
    if (cursor.kind == CXCursor_AsmLabelAttr) {
        /* The system's headers choose so among the versions of a function. */
        if (!clang_Location_isInSystemHeader(start) && entity_of(reader, declaration))
            symbols_rename(survey->symbols, entity_of(reader, declaration),
                           reader_string(reader, clang_getCursorSpelling(cursor)));
        return;
    }
    /* Clang declares the form for each size where the generic one is used, with a builtin's marks. */
    if (declaration.kind == CXCursor_FunctionDecl &&
        g_str_has_prefix(reader_string(reader, clang_getCursorSpelling(declaration)), "__sync_"))
        return;
    Attribute attribute = attribute_at(reader, start);
    bool has_symbol = declaration.kind == CXCursor_FunctionDecl || declaration.kind == CXCursor_VarDecl;
    if (attribute.name && has_symbol &&
        g_str_equal(cursor_first_word(reader, cursor),
                    reader_string(reader, clang_getCursorSpelling(declaration))))
        read_weak_pragma(survey, declaration, cursor, attribute);
    else if (cursor.kind != CXCursor_VisibilityAttr)
        apply(survey, declaration, attribute);
}

static enum CXChildVisitResult survey_cursor(CXCursor cursor, CXCursor parent, CXClientData data);

/* Of the system's declarations only those are read that the program uses, and not their code. */
static enum CXChildVisitResult survey_system(CXCursor cursor, CXCursor parent, CXClientData data)
{
    return clang_isStatement(cursor.kind) || cursor.kind == CXCursor_ParmDecl
               ? CXChildVisit_Continue
               : survey_cursor(cursor, parent, data);
}

static enum CXChildVisitResult survey_cursor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Survey *survey = data;
    if (clang_isAttribute(cursor.kind))
        read_attribute(survey, cursor, parent);
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_TypeRef) {
        CXCursor declaration = clang_getCursorReferenced(cursor);
        if (survey->reader->dialect && declaration.kind != CXCursor_TypedefDecl &&
            !entity_of(survey->reader, declaration))
            return CXChildVisit_Recurse;
        if (g_hash_table_add(survey->visited, (void *)declaration.data[0]) &&
            (declaration.kind == CXCursor_FunctionDecl ||
             clang_Location_isInSystemHeader(clang_getCursorLocation(declaration))))
            clang_visitChildren(declaration, survey_system, survey);
    }
    return CXChildVisit_Recurse;
}

/* A dropped attribute belongs to the first declaration that has not ended before it. */
static void apply_dropped(Survey *survey, CXCursor declaration)
{
    Place end = reader_place(survey->reader, clang_getRangeEnd(clang_getCursorExtent(declaration)));
    bool has_body = declaration.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(declaration);
    size_t limit = end.offset + (end.file && !has_body ? strcspn(end.file->text + end.offset, ";") : 0);
    for (unsigned i = survey->dropped->len; i-- > 0;) {
        Attribute attribute = g_array_index(survey->dropped, Attribute, i);
        Place place = reader_place(survey->reader, attribute.location);
        if (place.file == end.file && place.offset <= limit) {
            apply(survey, declaration, attribute);
            g_array_remove_index_fast(survey->dropped, i);
        }
    }
}

/* Some of the system's functions are, for their directives. */
static bool is_read(const Reader *reader, CXCursor declaration)
{
    CXSourceLocation location = clang_getCursorLocation(declaration);
    if (!clang_Location_isInSystemHeader(location) || reader_place(reader, location).file)
        return true;
    const Function *function =
        declaration.kind == CXCursor_FunctionDecl
            ? g_hash_table_lookup(reader->declarations, clang_getCanonicalCursor(declaration).data[0])
            : NULL;
    return function && function->body;
}

static enum CXChildVisitResult survey_external(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Survey *survey = data;
    if (!clang_isDeclaration(cursor.kind) || !is_read(survey->reader, cursor))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_UnexposedDecl) { /* assembly, or a lone `;` */
        const char *text = reader_string(survey->reader, clang_getCursorPrettyPrinted(cursor, NULL));
        if (strstr(text, "asm"))
            symbols_assembly(survey->symbols, text);
        return CXChildVisit_Continue;
    }
    if (cursor.kind == CXCursor_FunctionDecl && clang_Cursor_hasAttrs(cursor) && !survey->reader->dialect)
        read_function(survey->reader, cursor);
    clang_visitChildren(cursor, survey_cursor, survey);
    apply_dropped(survey, cursor);
    return CXChildVisit_Continue;
}

/* GCC may honour what Clang does not know, or does not expect in that place. */
static void find_dropped(Survey *survey)
{
    Reader *reader = survey->reader;
    for (unsigned i = 0; i < clang_getNumDiagnostics(reader->unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(reader->unit, i);
        const char *option = reader_string(reader, clang_getDiagnosticOption(diagnostic, NULL));
        bool is_unknown = g_str_equal(option, "-Wunknown-attributes");
        if (is_unknown || g_str_equal(option, "-Wignored-attributes")) {
            CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
            Attribute attribute = attribute_at(reader, location);
            if (attribute.kind == ATTRIBUTE_MAY_ALIAS || attribute.kind == ATTRIBUTE_OPTIMIZE)
                apply(survey, clang_getNullCursor(), attribute);
            else if (attribute.kind == ATTRIBUTE_WEAK || (is_unknown && attribute.kind != ATTRIBUTE_HARMLESS))
                g_array_append_vals(survey->dropped, &(Attribute){attribute.name, attribute.kind, location},
                                    1);
        }
        clang_disposeDiagnostic(diagnostic);
    }
}

void read_attributes(Reader *reader)
{
    static const char pragma[] = "GCC optimize";
    g_autoptr(Symbols) symbols = symbols_new(reader->program);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) dropped = g_array_new(FALSE, FALSE, sizeof(Attribute));
    Survey survey = {reader, symbols, visited, dropped};
    find_dropped(&survey);
    clang_visitChildren(clang_getTranslationUnitCursor(reader->unit), survey_external, &survey);
    symbols_link(symbols);
    for (unsigned i = 0; i < reader->program->files->len; i++)
        for (const char *at = strstr(((const SourceFile *)reader->program->files->pdata[i])->text, pragma);
             at; at = strstr(at + 1, pragma))
            read_options(reader->program, at);
}
