/* What all files of a program say of sizes, and of who calls whom. */
#ifndef FUSION_ANNOTATE_SURVEY_H
#define FUSION_ANNOTATE_SURVEY_H

#include "fusion/annotate/sizes.h"
#include "fusion/scan/scanner.h"

typedef struct {
    const char *name; /* the label of a variable or a parameter */
    const Size *size;
} SizeStore;

typedef struct {
    const char *caller; /* NULL for threads */
    const char *callee;
} CallEdge;

typedef struct {
    FileReport file;
    GPtrArray *stores;     /* SizeStore */
    GPtrArray *calls;      /* CallEdge */
    GPtrArray *pointed_to; /* the labels of functions whose address is taken */
} FileSurvey;

/* file_survey.c */
FileSurvey *survey_source(Arena *arena, const loopjury_scanner *scanner, const Source *source);
GPtrArray *named_functions(Arena *arena, const Node *code); /* their labels */

typedef struct Survey Survey;
Survey *survey_new(Arena *arena, const GPtrArray *files); /* of FileSurvey, which must outlive it */
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

SizeRange survey_range(const Survey *survey, const Size *size);
/* Threads call the function with this label, and so all that it calls. */
void survey_add_threads(Survey *survey, const char *function);
bool survey_has_threads(const Survey *survey, const char *function);

#endif
