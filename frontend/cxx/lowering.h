/* What the files of this folder share. Names in brackets are sections of ISO C++20.
 *
 * A reference is a pointer, and `this` a parameter. A class that is not plain is passed and returned by its
 * address. Constructors and destructors are called where the language runs them. */
#ifndef FRONTEND_CXX_LOWERING_H
#define FRONTEND_CXX_LOWERING_H

#include "frontend/cxx/nodes.h"
#include "frontend/openmp/table.h"

/* The library's classes that are understood, by what they have in common. */
typedef enum {
    STD_NONE,
    STD_UNKNOWN, /* any other class of a system header that is more than data */
    STD_VECTOR,
    STD_BITS, /* vector<bool> */
    STD_STRING,
    STD_NODES, /* maps, sets and lists */
    STD_ARRAY,
    STD_VIEW, /* span, string_view and initializer_list */
    STD_ITERATOR,
    STD_NODE_ITERATOR,
    STD_BIT_REFERENCE,
    STD_COMPLEX,
    STD_PAIR,
    STD_TIME,
    STD_UNIQUE_POINTER,
    STD_SHARED_POINTER,
    STD_ATOMIC,
    STD_MUTEX,
    STD_GUARD,
    STD_STREAM,
    STD_MANIPULATOR,
    STD_ENGINE,
    STD_DISTRIBUTION,
    STD_CACHING_DISTRIBUTION,
    STD_COUNT
} LibraryClass;

typedef enum {
    SPECIAL_DEFAULT,
    SPECIAL_COPY,
    SPECIAL_MOVE,
    SPECIAL_COPY_ASSIGNMENT,
    SPECIAL_MOVE_ASSIGNMENT,
    SPECIAL_DESTRUCTOR,
    SPECIAL_COUNT
} Special;

/* A base class or a member. */
typedef struct {
    CXCursor member; /* null for a base */
    Type *type;
    Field *field; /* NULL if its place is not known */
} Subobject;

typedef struct {
    CXCursor declaration;
    Type *type;
    LibraryClass library;
    Type *element;                   /* of a library's class: what it holds, or NULL */
    GArray *subobjects;              /* Subobject, in the order of construction */
    GArray *methods;                 /* CXCursor: of an instantiation, those that have a body */
    bool is_provided[SPECIAL_COUNT]; /* by the user, and not defaulted */
    bool is_plain;                   /* it is copied as bytes, and has no destructor */
    bool is_inert;                   /* no code of the user's runs when it is copied or destroyed */
    bool starts_blank;               /* its default constructor does nothing */
    bool is_polymorphic, is_closure, is_final;
    bool is_open;           /* it is still being read, for a container of it that it holds */
    bool has_unseen_base;   /* a virtual one, or one that depends on a template's arguments */
    bool has_own_allocator; /* of a container: the user's code gets its memory */
    bool has_single_bases;  /* at each level, so that all begin where it does */
} Class;

/* A temporary object that the full expression has to destroy. */
typedef struct {
    Variable *object, *is_made; /* the latter only if that depends on a condition */
} Temporary;

/* The function that is being lowered. */
typedef struct {
    Variable *self, *result; /* NULL unless it has them: `this`, and where its result goes */
    bool returns_reference;
    GHashTable *locals;   /* clang's declaration -> Variable */
    GHashTable *captures; /* name -> Variable */
    GHashTable *members;  /* Node: the members that are named without `this` */
    GArray *temporaries;  /* Temporary; NULL between full expressions */
    unsigned depth;       /* of the objects within objects that are being made or destroyed */
    unsigned conditions;  /* around the expression that is being read */
} Body;

struct Lowering {
    Reader *reader;
    Arena *arena;
    BasicTypes types;
    GHashTable *pointers;   /* Type -> the Type of pointers to it */
    GHashTable *owned;      /* Type -> the same as a container's own */
    GHashTable *records;    /* the address of a Type's name -> CXType */
    GHashTable *classes;    /* clang's declaration -> Class */
    GHashTable *instances;  /* likewise -> GPtrArray of CXCursor: the methods that are instantiated */
    GHashTable *intrinsics; /* by name: the Function and Field that the source does not declare */
    GArray *definitions;    /* CXCursor: the functions to lower. It grows meanwhile */
    GArray *heirs;          /* CXCursor: the user's classes that have a base */
    GHashTable *scoped;     /* Variable: the hidden ones that are destroyed at the end of their scope */
    GHashTable *stand_ins;  /* Directive -> the names whose copies are constructed by lowered code */
    GPtrArray *arrays;      /* GArray: those of the classes */
    bool has_own_allocator,
        has_class_allocator; /* the user declares an `operator new` or `delete`; as a member */
    bool has_tuple_size;     /* the user specialises `std::tuple_size` */
    bool has_enum_operator;  /* the user declares an operator that the library may apply to an enumeration */
    bool has_unlisted_heirs;
    Body body;
};

/* A call of a function, a method or a constructor that is known by name. */
typedef struct {
    Site *site;
    CXCursor cursor, callee;
    const char *name; /* without its scope */
    Type *type;       /* of the expression */
    Class *owner;     /* of a method or a constructor */
    Node *object; /* of a method: an lvalue. Of a constructor: what it makes; NULL if only the value counts */
    Node *destination; /* where a result goes that is not plain, or NULL */
    GArray *arguments; /* CXCursor, without the object */
    unsigned spelled;  /* how many of them are no default arguments */
} Call;

/* names.c */
const char *cursor_name(Lowering *lowering, CXCursor cursor);
const char *qualified_name(Lowering *lowering, CXCursor declaration);
const char *tidy_name(Lowering *lowering,
                      const char *name); /* without places and the library's inner namespaces */
const char *mangled_name(Lowering *lowering, CXCursor declaration); /* NULL where it has C's linkage */
void describe_function(Reader *reader, Function *function, CXCursor declaration);
bool is_systems_own(const Lowering *lowering, CXCursor declaration);
bool is_in_std(Lowering *lowering, CXCursor declaration);
const char *word_at(Lowering *lowering, CXCursor cursor, unsigned at); /* among its first few tokens, or "" */
const char *word_behind(Lowering *lowering, CXCursor cursor);
CXCursor child_at(CXCursor cursor, int at); /* of its code, from the end if negative; or a null cursor */
CXType canonical_type(CXCursor cursor);
bool is_reference(CXType type);
Type *type_of(Lowering *lowering, CXCursor cursor);

/* classes.c */
void adjust_type(Reader *reader, Type *result, CXType type);
Class *class_declared(Lowering *lowering, CXType type); /* NULL unless it is a class */
Class *class_of(Lowering *lowering, const Type *type);  /* likewise; for an array, that of its elements */
bool is_plain(Lowering *lowering, const Type *type);
bool is_inert(Lowering *lowering, const Type *type);
Special special_kind(CXCursor method); /* SPECIAL_COUNT for any other */
CXCursor special_member(const Class *class, Special special);
CXCursor default_member_value(CXCursor member); /* or a null cursor */
Node *subobject(Site *site, Node *object, const Subobject *part);
/* How many bytes into the one class the other lies as a base; negative if that is not known. */
int64_t base_offset(Lowering *lowering, const Class *derived, const Class *base);
Node *as_base(Site *site, Node *object, const Class *base);

/* lifetimes.c. Each adds its steps to the site. The objects are stable. */
void zero_object(Site *site, Node *object);
void construct_default(Site *site, Node *object);
void construct_subobject(Site *site, Node *object, const Subobject *part); /* that no initialiser names */
void copy_object(Site *site, Node *to, Node *from, Special how);
void destroy_object(Site *site, Node *object);
void destroy_subobjects(Site *site, Node *object);

/* initializers.c */
CXCursor without_wrappers(CXCursor expression); /* those that leave it the same object of the same class */
bool is_default_argument(CXCursor expression);
bool is_built_in_place(Lowering *lowering, const Type *type, CXCursor initializer);
bool is_blank(Lowering *lowering, const Type *type, CXCursor initializer); /* it leaves the object unset */
/* Whether it takes a call or another address, neither of which the items of a list show. */
bool is_conversion_hidden(Lowering *lowering, const Type *from, const Type *to);
void initialize(Site *site, Node *object, CXCursor initializer);
void initialize_from(Site *site, Node *object, Node *value, bool moves);
Node *temporary_object(Site *site, Type *type); /* a stable lvalue, which the full expression destroys */
Node *materialize(Lowering *lowering, CXCursor expression);
Node *with_temporaries(Lowering *lowering, Node *expression); /* ends a full expression */

/* variables.c */
Variable *lower_variable(Lowering *lowering, CXCursor declaration);
Node *lower_name(Lowering *lowering, CXCursor cursor);
Node *variable_object(Site *site, Variable *variable); /* for a reference, what it refers to */
void lower_declaration(Lowering *lowering, CXCursor declaration, GPtrArray *nodes); /* adds NODE_DECLARE */
/* The same for one whose initialiser is `value`, as in a range-based `for`. */
void declare_from(Lowering *lowering, CXCursor declaration, Node *value, GPtrArray *nodes);
Node *lower_declarations(Lowering *lowering, CXCursor statement);

/* expressions.c */
Node *lower_code(Reader *reader, CXCursor cursor);
Node *lower(Lowering *lowering, CXCursor cursor);
Node *lower_constant(Lowering *lowering, CXCursor cursor); /* a number, or NULL. It ignores side effects */
Node *lower_this(Site *site);
CXCursor object_expression(CXCursor member); /* a null cursor for an implicit `this` */
Node *member_named(Site *site, Node *object, CXCursor field);
Node *lower_unknown(Lowering *lowering, CXCursor cursor, const char *what);
void add_hole(Lowering *lowering, CXCursor cursor);
Node *thrown(Site *site);

/* casts.c. They give NULL for what C has too. */
Node *lower_implicit(Lowering *lowering, CXCursor cursor);
Node *lower_cast(Lowering *lowering, CXCursor cursor);

/* calls.c */
bool makes_object(Lowering *lowering, CXCursor call); /* its result is a new object that is not plain */
Node *lower_call(Lowering *lowering, CXCursor cursor, Node *destination);
/* `object` is an lvalue or NULL; the arguments are as they are passed, and default ones are added. */
Node *call_function(Site *site, CXCursor callee, Node *object, Node *destination, GPtrArray *arguments);
Node *argument_at(const Call *call, unsigned at);
Node *unknown_call(const Call *call);

/* dispatch.c */
void set_dynamic_type(Site *site, Node *object, const Class *class);
Node *call_virtual(const Call *call, GPtrArray *arguments);

/* allocation.c */
Node *lower_new(Lowering *lowering, CXCursor cursor);
Node *lower_delete(Lowering *lowering, CXCursor cursor);
bool has_own_allocator(Lowering *lowering, const Type *type);
Node *allocated(Site *site, Type *type, Node *count, bool is_zeroed); /* `count` is NULL for one */
Node *new_array(Site *site, Type *type, Node *count, bool is_zeroed);
void delete_object(Site *site, Node *pointer, bool is_array);

/* lambdas.c */
void make_closure(Site *site, Node *object, CXCursor lambda);
void open_closure(Site *site, Node *object); /* at the start of its body: declares what it has captured */

/* statements.c */
bool has_init_statement(Lowering *lowering, CXCursor cursor);
Node *lower_statement(Lowering *lowering, CXCursor cursor); /* NULL for what C has too */

/* ranges.c */
Node *lower_range_for(Lowering *lowering, CXCursor cursor);

/* scopes.c */
void close_scopes(Lowering *lowering, Node **body,
                  Node *destroyed); /* the latter is `*this` in a destructor */

/* sharing.c */
void lower_sharing(Lowering *lowering, Node **body);
void finish_sharing(Lowering *lowering);

#endif
