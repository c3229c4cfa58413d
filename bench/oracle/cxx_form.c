#include "bench/oracle/cxx_form.h"

const char cxx_prelude[] =
    "#include <algorithm>\n#include <array>\n#include <utility>\n#define restrict __restrict\n"
    "namespace form {\n"
    "template <typename T> class Cells { T *first; public: Cells(T *from) : first(from) {} "
    "T &operator[](long at) const { return first[at]; } };\n"
    "template <typename T> Cells<T> cells(T *first) { return first; }\n"
    "struct Tag { long unused = 1; };\n"
    "template <typename T> struct Owned { T *first; Owned(T *from) : first(from) {} ~Owned() { first = "
    "nullptr; } };\n"
    "struct Late : Tag, Owned<unsigned> { Late(unsigned *from) : Owned(from) {} "
    "unsigned &operator[](long at) { auto &[one, other] = *&(pair = {first, at}); return one[other]; } "
    "std::pair<unsigned *, long> pair; };\n"
    "template <typename F> struct Through { F source; auto &operator[](long at) const { return source()[at]; "
    "} };\n"
    "template <typename F> Through<F> through(F source) { return {source}; }\n"
    "struct Any { void *block; template <typename T> operator T *() const { return static_cast<T *>(block); "
    "} };\n"
    "}\n";

static const struct {
    const char *pattern, *replacement;
} spellings[] = {
    {"(?<![\\w.>&]|unsigned )a\\[", "form::Cells<unsigned>{a}["},
    {"(?<![\\w.>&]|unsigned )b\\[", "std::data(b)["},
    {"(?<![\\w.>&]|unsigned )p\\[", "form::cells(p)["},
    {"(?<![\\w.>&]|unsigned )q\\[", "form::through([&] { return q; })["},
    {"(?<![\\w.>&]|unsigned )bins\\[", "form::Late{bins}["},
    {"(?<!&)\\bgain\\b(?! *[-+*^|&]?=[^=]|\\+\\+|--)", "std::as_const(gain)"},
    {"\\blarger\\(", "std::max<unsigned>("},
    {"\\b([mc]alloc\\((?:[^()]|\\([^()]*\\))*\\))", "form::Any{\\1}"},
};

void respell_as_cxx(GString *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autofree char *outside_directives = g_strconcat("^#.*$(*SKIP)(*FAIL)|", spellings[i].pattern, NULL);
        g_autoptr(GRegex) pattern = g_regex_new(outside_directives, G_REGEX_MULTILINE, 0, NULL);
        g_autofree char *respelled =
            g_regex_replace(pattern, text->str, -1, 0, spellings[i].replacement, 0, NULL);
        g_string_assign(text, respelled);
    }
}
