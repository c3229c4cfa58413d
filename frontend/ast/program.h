/* One C file as plain data, after preprocessing; or a C++ file, lowered to the same. Everything in a Program
 * lives in its arena. */
#ifndef FRONTEND_AST_PROGRAM_H
#define FRONTEND_AST_PROGRAM_H

#include "frontend/ast/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Holds every value of every C integer type up to 64 bits, signed or not. */
__extension__ typedef __int128 Wide;

typedef struct Type Type;
typedef struct Variable Variable;
typedef struct Function Function;
typedef struct Node Node;
typedef struct Loop Loop;
typedef struct Directive Directive;
typedef struct Contract Contract;
typedef struct Contracts Contracts;
typedef struct BoundContract BoundContract;

/* The scanned file, or a header that is not the system's. */
typedef struct {
    const char *path;
    const char *text;
    size_t size;
    unsigned index;     /* in Program.files */
    GPtrArray *pragmas; /* Directive: its `#pragma omp` lines as they are spelled, in order */
    GPtrArray
        *skipped; /* Place: the directives that the preprocessor left out, or that no instantiation has */
    GPtrArray *remarks; /* Remark */
    bool is_imported;   /* another translation unit read it, and this one holds only some of its code */
} SourceFile;

/* Lines and columns count from 1, and columns count bytes. In a system header, all of it is 0. */
typedef struct {
    unsigned line, column, offset;
    const SourceFile *file;
} Place;

/* Lines that a definition is made from; or else a macro that an `#if` on the way finds undefined. */
typedef struct {
    const char *path;
    unsigned first, last;
    const char *macro;
} Origin;

/* A comment that begins with "loopjury:". */
typedef struct {
    const char *text; /* what follows the colon */
    Place place;
    unsigned end;
    unsigned line; /* that of the code beside it, or else of the next code */
} Remark;

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_FUNCTION,
    TYPE_OTHER, /* complex numbers, vectors, integers above 64 bits */
} TypeKind;

struct Type {
    TypeKind kind;
    const char *name; /* without typedefs; NULL for pointers and arrays */
    int64_t size;     /* in bytes; -1 where it is no constant */
    bool is_signed, is_enum, is_union;
    bool is_const, is_restrict;
    bool is_volatile;       /* or _Atomic */
    bool has_volatile_part; /* a member or an element, at any depth */
    bool has_const_part;    /* likewise */
    bool is_reference;      /* a pointer that the source uses as what it points to */
    bool is_owner;          /* a container's own: its size, or its pointer to elements that no other has */
    bool is_random;         /* the state of a library's random generator */
    bool is_constructed;    /* a class whose objects cannot be made or copied as mere bytes */
    const char *unmodelled; /* an attribute of it or of a member, or NULL */
    Type *element;          /* of a pointer or an array */
    int64_t count;          /* of an array; -1 where it is no constant */
    Variable *length;       /* of a variable-length array: a hidden variable that its declaration sets */
};

typedef struct {
    const char *name;
    /* The tag or typedef of its record, or else of the nearest named one around that, or "". With `name`, it
     * identifies the member in all files. */
    const char *record;
    int64_t offset, size; /* in bytes. For a bit-field, of its whole memory location (C11 3.14) */
    bool is_bit_field, in_union, is_last;
    bool is_hidden; /* the source does not name it: a base class, or a part of a library's class */
} Field;

typedef enum {
    STORAGE_AUTOMATIC,
    STORAGE_PARAMETER,
    STORAGE_STATIC,   /* static, in a function or at file scope */
    STORAGE_EXTERNAL, /* other files can name it */
} Storage;

struct Variable {
    const char *name;
    const char *symbol; /* as a function's */
    unsigned index;     /* in Program.variables */
    Type *type;
    Type *written_type; /* of a parameter: before an array became a pointer */
    Storage storage;
    bool is_defined;          /* this file holds its storage */
    bool is_thread_local;     /* _Thread_local or threadprivate */
    bool is_hidden;           /* the length of an array, which the source does not name */
    bool is_unusual;          /* has an attribute that is not modelled, such as a cleanup function */
    bool is_weak;             /* the linker may choose another definition, or none */
    bool has_hidden_uses;     /* it can be reached without its name */
    bool is_imported;         /* only another translation unit's code names it */
    const Variable *alias_of; /* the one whose storage it names, or NULL */
    Node *declaration;
    Node *initializer;
    GPtrArray *origins; /* as a function's */
    /* Each is a list of Node in source order, or NULL. */
    GPtrArray *uses;
    GPtrArray *changes; /* its declaration, and what assigns it, steps it or takes its address */
    GPtrArray *fills;   /* plain assignments to an element whose node_origin it is */
};

/* Why a function has no body. */
typedef enum {
    ABSENT_UNDEFINED, /* no file of the run defines it */
    ABSENT_ERRORS,    /* the file that does has compile errors */
    ABSENT_AMBIGUOUS, /* several files do, and differ */
    ABSENT_TOO_LARGE, /* with all that it calls */
    ABSENT_NO_OPENMP, /* it uses OpenMP, but unlike this file is compiled without */
    ABSENT_ALIASED,   /* an alias or an assembler name gives its symbol to something else */
} Absence;

struct Function {
    const char *name;
    const char *symbol; /* what the linker and the library's tables know it by; NULL if that is its name */
    unsigned index;     /* in Program.functions */
    Type *result;
    GPtrArray *parameters; /* Variable */
    Node *lengths;         /* a block that sets the lengths of array parameters */
    Node *body;            /* NULL where it is defined elsewhere */
    GPtrArray *calls;      /* Node, in source order; or NULL */
    GPtrArray *variants; /* Function: those that a call may go to instead, NULL for an unknown one; or NULL */
    bool is_static, is_variadic, is_inline;
    bool is_library;                                /* a system header or the compiler declares it first */
    bool is_const, is_pure, is_noreturn, is_malloc; /* attributes */
    bool is_replaceable;                            /* weak: the linker may choose another body */
    bool has_hidden_callers;                        /* a constructor, for one */
    const Function *weak_alias; /* another name, which the linker may give to another body; or NULL */
    const char *unmodelled;     /* an attribute, or NULL */
    bool takes_no_directives; /* C++: it is a template's or constexpr, or has what Clang takes in no region */
    bool is_damaged;          /* a compile error may have changed or removed parts */
    bool is_imported;         /* its body is another translation unit's; no loop of it is judged */
    const BoundContract *contract; /* what stands for its body, or NULL; set once the program is linked */
    GPtrArray *origins;            /* Origin, its own lines first; NULL unless the program has_origins */
    Absence absence;
    GPtrArray *definers; /* char: the files that define it, if it has no body all the same; or NULL */
};

typedef enum {
    OP_NONE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_AND,
    OP_OR,
    OP_COMMA,
    OP_PLUS,
    OP_NEGATE,
    OP_BIT_NOT,
    OP_NOT,
    OP_ADDRESS,
    OP_DEREFERENCE,
    OP_PRE_INCREMENT,
    OP_PRE_DECREMENT,
    OP_POST_INCREMENT,
    OP_POST_DECREMENT,
} Operator;

/* Each kind is shown with its children; `?` marks one that may be NULL. */
typedef enum {
    NODE_INTEGER,      /* also characters, enumerators and a constant sizeof */
    NODE_FLOAT,        /* */
    NODE_STRING,       /* */
    NODE_VARIABLE,     /* */
    NODE_FUNCTION,     /* */
    NODE_PAREN,        /* operand */
    NODE_CAST,         /* operand */
    NODE_UNARY,        /* operand */
    NODE_BINARY,       /* left, right */
    NODE_ASSIGN,       /* target, value; `op` is that of a compound assignment */
    NODE_CONDITIONAL,  /* test, then, else */
    NODE_CALL,         /* callee, arguments... */
    NODE_INDEX,        /* left, right */
    NODE_MEMBER,       /* record, or a pointer to it */
    NODE_LIST,         /* initialisers... */
    NODE_SIZEOF,       /* operands...; of a variable-length array */
    NODE_BLOCK_VALUE,  /* block */
    NODE_OPAQUE,       /* parts...; an expression or statement that is not modelled, which `text` names */
    NODE_BLOCK,        /* statements... */
    NODE_DECLARATIONS, /* declarations... */
    NODE_DECLARE,      /* initialiser? */
    NODE_IF,           /* test, then, else? */
    NODE_FOR,          /* start?, test?, step?, body */
    NODE_WHILE,        /* NULL, test, NULL, body */
    NODE_DO,           /* NULL, test, NULL, body */
    NODE_SWITCH,       /* value, body */
    NODE_CASE,         /* statement, lowest?, highest?; `default` has no values */
    NODE_LABEL,        /* statement */
    NODE_GOTO,         /* */
    NODE_BREAK,        /* */
    NODE_CONTINUE,     /* */
    NODE_RETURN,       /* value? */
    NODE_EMPTY,        /* */
} NodeKind;

enum { LOOP_START, LOOP_TEST, LOOP_STEP, LOOP_BODY };

/* Every later pass recurses over the tree, so this bounds their stacks too. */
enum { MAX_NESTING = 2000 };

struct Node {
    NodeKind kind;
    Operator op;
    Type *type; /* of an expression */
    Node *parent;
    Node **children;
    unsigned count;
    unsigned first, last; /* this node's number in source order, and that of its last descendant */
    Place place;
    unsigned end; /* the offset behind it */
    bool from_macro;
    bool is_implicit; /* a cast or `;` that the source does not spell, a list with designators, an opaque
                         `for` */
    const char
        *text; /* a literal's spelling, a label's name, or what keeps a `for`'s header from being judged */
    const char *string; /* a string literal in its quotes, also where a macro made it */
    Wide value;
    Variable *variable;
    Function *function;
    Function *chosen; /* of a call to one with variants: where the directives send it, if that is known */
    const BoundContract *contract; /* of a call through a pointer, or NULL; set once the program is linked */
    Field *field;
    GPtrArray *unevaluated; /* of a constant `sizeof`: the names in its operand; or NULL */
    Field *initialised;     /* of an item in a list: the innermost member that it sets, if that is known */
    Type *part;             /* likewise: the type of what it sets, or NULL if that is not known, */
    int64_t offset;         /* and how many bytes into the list's object that lies */
    Node *target;           /* of a jump: the label, loop or switch, if it is known. Of a case: its switch */
    Loop *loop;             /* of a `for` that is not in a system header */
    Directive *directive;   /* the outermost one on this statement */
};

typedef enum { TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_VARIABLE } TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    const Variable *variable;
    const Loop *loop; /* on its `for` */
} Token;

struct Loop {
    unsigned index; /* in Program.loops */
    Place place;
    unsigned depth;     /* 1, and one more for each `for` around it */
    Function *function; /* NULL if an error removed that too */
    Node *node;         /* NULL if an error removed it from the tree */
    Directive *directive;
    GPtrArray *counters;             /* Variable: those that its first clause assigns */
    unsigned first_token, end_token; /* its tokens are [first_token, end_token) */
};

typedef struct {
    const char *path;
    unsigned line, column;
    const char *message;
} CompileError;

/* A file that was read, the system's too. */
typedef struct {
    const char *path, *digest;
} Input;

char *input_digest(const char *text, size_t size);
char *input_stamp(const char *path); /* differs once the file is written; NULL if it is gone */

typedef struct {
    Arena *arena;
    GPtrArray *files;      /* SourceFile, the scanned one first */
    GPtrArray *variables;  /* Variable */
    GPtrArray *functions;  /* Function */
    GPtrArray *top_level;  /* Node: the file's declarations and function bodies, in order */
    GPtrArray *loops;      /* Loop, in source order, file by file */
    GPtrArray *directives; /* Directive, likewise */
    GPtrArray *errors;     /* CompileError */
    GPtrArray *inputs;     /* Input, the scanned file first */
    GPtrArray *aliased;    /* char: the symbols that do not belong to just the C name that spells them */
    GArray *tokens;        /* Token: the code with macros expanded, without comments and directives */
    unsigned own_tokens;   /* how many of them are the scanned file's; those of headers with loops follow */

    GPtrArray *clause_macros; /* char: the words of a suggested directive that a macro would replace */
    bool strict_aliasing, signed_overflow_wraps;
    bool is_cxx;
    bool has_origins;
    bool has_all_digests; /* else the headers among the files have their stamps instead, and others none */
    bool is_fragment;     /* its declarations are guesses, so its function counts as damaged */
    bool asks_for_openmp; /* by a flag. Its directives are read either way */
    bool has_hidden_uses; /* an alias or assembly may use names where the tree shows no use */
    bool lacks_stores; /* another file sets a function pointer that matters, in code that is not imported */
    bool assumes_no_alias; /* by the user's word: pointers of different origin do not overlap */
    /* These are NULL until the program is linked, and without a contract of the project's. */
    const Contracts *contracts;
    GHashTable *reliances; /* a judged loop or region -> list of Contract: those that it rests on */
    GPtrArray *breaches;   /* Breach */
} Program;

Program *program_new(void); /* an empty one */
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* Whether a compile error, an alias or a constructor may use the file's names where the tree shows no use. */
bool program_has_hidden_uses(const Program *program);
/* Adds the node to the lists of the variable or the function that it uses. */
void node_list_uses(Arena *arena, Node *node);

/* The text of the line that holds a place, as valid UTF-8. */
char *place_line(Place place);
int place_compare(Place a, Place b);
Place place_at(Place from, unsigned offset); /* `from` itself, unless the offset lies behind it */

#define STANDARD_INPUT "-" /* as a path */
#define FRAGMENT_REASON "this is a fragment, and its declarations are only guessed"

/* Whether the loop's tree can be trusted to be what the source says. */
bool loop_is_intact(const Loop *loop);

#define THROW_SYMBOL "__cxx_throw" /* of the function that stands for `throw` */

const char *function_symbol(const Function *function);
const char *variable_symbol(const Variable *variable);
bool function_throws(const Function *function);      /* whether it is that one */
char *function_short_name(const Function *function); /* without its scopes and a template's arguments */
const char *plain_name(const Function *function);    /* without `__builtin_` */
GPtrArray *function_loops(const Function *function); /* Loop, in the order of the tree */

/* The function whose body holds the place, or NULL. */
Function *function_at(const Program *program, Place place);
const Function *function_of(const Node *node); /* whose body holds it, or NULL */

/* The expression inside any parentheses; `node_bare` also looks through implicit casts. */
const Node *node_unwrapped(const Node *node);
const Node *node_bare(const Node *node);
const Node *node_spelled(const Node *node); /* bare, and of a container's elements, the container */
const Variable *
node_origin(const Node *node); /* that which an element, a member or an address starts from, or NULL */
bool node_contains(const Node *outer, const Node *inner);
bool node_is_loop(const Node *node);
bool node_is_step(const Node *node);         /* ++ or -- */
const Node *item_value(const Node *item);    /* of an item in a list, without its designators */
const Function *callee_of(const Node *call); /* NULL for a call through a pointer */

/* The first node in source order, `root` included, that passes the test. */
typedef bool NodeTest(const Node *node, const void *data);
const Node *node_find(const Node *root, NodeTest *test, const void *data);
bool node_mentions(const Node *root, const Variable *variable);

/* The same in all files, and for the members of a union that lie on each other. */
char *field_key(const Field *field);

bool type_is_integer(const Type *type);
bool type_is_scalar(const Type *type);
bool types_are_alike(const Type *a, const Type *b); /* in kind, size and sign; never if one is NULL */
bool variable_is_local(const Variable *variable);
/* std::cout and its kin, which threads may use at once ([iostream.objects.overview]). */
bool variable_is_iostream(const Variable *variable);

#endif
