/* What the jurors said of a project. Every output format is a view of these structs, and codec.c gives their
 * JSON. All of a report lives in one arena. Its texts are UTF-8, and a share is rounded only where it is
 * written.
 */
#ifndef FUSION_REPORT_REPORT_H
#define FUSION_REPORT_REPORT_H

#include "analysis/directives.h"
#include "fusion/io/schema.h"
#include "fusion/io/snippet.h"
#include "fusion/project/discovery.h"
#include "fusion/report/statistics.h"

enum { VERDICT_KINDS = VERDICT_SEQUENTIAL + 1, DIRECTIVE_STATUSES = DIRECTIVE_RACE + 1 };

/* Whether a loop is parallel, as anyone may say it. */
typedef enum { ANSWER_NONE, ANSWER_SEQUENTIAL, ANSWER_PARALLEL, ANSWER_COUNT } Answer;

typedef enum { ACCESS_KIND_READ, ACCESS_KIND_WRITE, ACCESS_KIND_COUNT } AccessReportKind;

/* The construct that made a task. */
typedef struct {
    const char *text;
    unsigned line; /* 0 if it is in another file */
} TaskReport;

typedef struct {
    const char *text;
    AccessReportKind kind;
    Snippet at;
    const long long *iteration; /* the counter's value; or NULL */
    const TaskReport *task;     /* the innermost explicit one that makes the access; or NULL */
} AccessReport;

typedef struct {
    ReasonCode code;
    const char *message;
    Snippet at;
    GPtrArray *accesses;   /* AccessReport: of a dependence, the earlier one first */
    GPtrArray *parameters; /* Binding */
} ReasonReport;

/* A contract of the project's that a verdict rests on. */
typedef struct {
    const char *subject, *path;
    unsigned line;
} ContractReport;

/* The prover's say. */
typedef struct {
    VerdictKind kind;
    const char *pragma; /* or NULL */
    bool reassociates, calls_elsewhere;
    GPtrArray *assumptions; /* text */
    GPtrArray *contracts;   /* ContractReport; NULL if there is none */
    GPtrArray *reasons;     /* ReasonReport: one, of a sequential or unknown loop */
} VerdictReport;

typedef struct {
    const char *token;
    double shift;
    Snippet at; /* all zero if it stands for nothing in the loop's own file */
} InfluenceReport;

/* The model's say. */
typedef struct {
    Answer answer;
    double probability, uncertainty;
    bool is_confident;
    unsigned windows;
    GPtrArray *influences; /* InfluenceReport; NULL unless the vote is explained */
    const char *model;     /* its name, if it is a rival's; else NULL */
} VoteReport;

typedef enum { OBSERVED_INDEPENDENT, OBSERVED_DEPENDENT, OBSERVED_KINDS } ObservedVerdict;

/* What runs showed. It is no proof. */
typedef struct {
    ObservedVerdict verdict;
    long long entries, iterations;
    const ReasonReport *witness; /* of a dependent loop; else NULL */
    GPtrArray *unseen;           /* text: what it called whose accesses were not seen */
} ObservedReport;

typedef enum {
    OUTCOME_NONE,
    OUTCOME_AGREE,
    OUTCOME_DISAGREE,
    OUTCOME_UNDECIDED,
    OUTCOME_COUNT
} FusionOutcome;

typedef enum {
    ALONE_NONE,
    ALONE_TRUE_POSITIVE,
    ALONE_FALSE_POSITIVE,
    ALONE_TRUE_NEGATIVE,
    ALONE_FALSE_NEGATIVE,
    ALONE_UNVERIFIABLE,
    ALONE_COUNT
} ModelAlone;

typedef enum { BASIS_NONE, BASIS_PROOF, BASIS_ASSUMPTION, BASIS_MODEL, BASIS_COUNT } Basis;

typedef struct {
    FusionOutcome outcome;
    ModelAlone ml_alone;
    Answer verdict;
    Basis basis;
    ModelAlone ml_observed;
} Fusion;

/* Why a callee's body is not in sight. */
typedef enum {
    BODY_NOT_SOUGHT,
    BODY_UNDEFINED,
    BODY_IN_LIBRARY, /* undefined, and a system header declares it */
    BODY_HAS_ERRORS,
    BODY_AMBIGUOUS,
    BODY_TOO_LARGE,
    BODY_NO_OPENMP,
    BODY_COUNT
} BodyAbsence;

/* What unproven directives have in common. */
typedef struct {
    ReasonCode code;     /* REASON_NONE if a stored shard does not say */
    const char *subject; /* the callee, the pointer to one, or the index array; or NULL */
    BodyAbsence absence;
    GPtrArray *files;     /* text: those that define the callee, or the one with compile errors; or NULL */
    const char *contract; /* a line for .loopjury that the user may correct and state; or NULL */
} Cause;

/* One thing that stops a directive's proof. */
typedef struct {
    Cause cause;
    const char *message;
    Snippet at;
} Blocker;

typedef struct {
    const char *text;
    unsigned line;
    DirectiveStatus status;
    GPtrArray *blockers;  /* Blocker: of an unproven one, also those of the regions around it; else NULL */
    GPtrArray *contracts; /* ContractReport; NULL if there is none */
} LoopDirective;

typedef struct {
    unsigned line, column;
} Position;

typedef struct {
    Position begin, end;
} Extent;

/* How an audit recognises a loop in a tool's output, and places a compiler's remark. */
typedef struct {
    const char *names; /* a set of bits, in Base64 */
    unsigned index;    /* in Program.loops */
    Position header_end, end;
    GPtrArray *whiles;   /* Extent: the loops of other kinds in it */
    bool is_insuperable; /* no compiler could get around its dependence */
} LoopSignature;

typedef struct {
    unsigned line, column, end_line;
    const char *function, *counter; /* either may be NULL */
    unsigned depth;
    const VerdictReport *verdict; /* NULL only if the scanner skips verdicts */
    VoteReport *vote;             /* or NULL */
    Fusion fusion;
    const ObservedReport *observed; /* or NULL */
    const LoopDirective *directive; /* or NULL */
    const LoopSignature *signature; /* only for `audit` */
    const bool *prints, *is_simple; /* only for `eval` */
    GPtrArray *rivals;              /* VoteReport: likewise, of the further models; or NULL */
    Extension extension;
} LoopReport;

/* The directive at fault. */
typedef struct {
    const char *text;
    Snippet at;
    unsigned end_line; /* of its statement */
} FindingDirective;

/* What first stopped a proof. */
typedef struct {
    ReasonCode code;
    Snippet at;
} FindingCause;

/* The bytes of a directive, in the file that has this checksum. */
typedef struct {
    unsigned offset, length;
    const char *sha256;
} FixItEdit;

typedef struct {
    const char *message;
    Repair repair;
    const FixItEdit *edit; /* NULL if a macro spells what has to change */
} FixIt;

typedef enum {
    SILENCER_NONE,
    SILENCER_COMMENT,
    SILENCER_CONFIGURATION,
    SILENCER_BASELINE,
    SILENCER_UNCHANGED,
    SILENCER_COUNT
} Silencer;

/* Each pointer but `message`, `fingerprint` and `accesses` may be NULL. */
typedef struct {
    Rule rule;
    Level level;
    Snippet at;
    const char *message, *function, *fingerprint;
    GPtrArray *accesses; /* AccessReport */
    const FindingDirective *directive;
    const FindingCause *cause;
    GPtrArray *blockers; /* Blocker: the cause, and all others */
    const FixIt *fix_it;
    GPtrArray *parameters; /* Binding */
    Silencer silenced_by;
} Finding;

/* What a baseline keeps of a directive. */
typedef struct {
    const char *text, *function; /* the function may be NULL */
    DirectiveStatus status;
    bool is_region;         /* it is not the directive of a loop */
    const char *subject;    /* its name, a slash, and its loop's test */
    const char *digest;     /* of its statement's code */
    GPtrArray *within;      /* text: the directives in its statement */
    GPtrArray *assumptions; /* text: its own, if it is conditional */
} DirectiveRecord;

/* A loop's or a region's directive. */
typedef struct {
    DirectiveRecord record;
    Snippet at;
    unsigned end_line;
    /* These are for the finding that it gets if it loses its proof. */
    const char *fingerprint;
    Silencer unguarded_by;
    GPtrArray *reach; /* Origin, if the scanner traces that, until report_new; else NULL */
} DirectiveReport;

typedef struct {
    const char *path;
    Snippet at; /* only its line and column, which are 0 if it has no place */
    const char *message;
} ErrorReport;

/* From best to worst. */
typedef enum { FILE_OK, FILE_PARTIAL, FILE_FAILED, FILE_STATUSES } FileStatus;

typedef struct {
    const char *path;
    const char *raw_path; /* its bytes, if those are not UTF-8; else NULL */
    FileStatus status;
    bool has_traces;                 /* they were sought for its loops */
    GPtrArray *errors;               /* ErrorReport */
    GPtrArray *loops;                /* LoopReport */
    GPtrArray *directives;           /* DirectiveReport; NULL in a shard of the first version */
    GPtrArray *findings, *silenced;  /* Finding */
    GPtrArray *skipped_directives;   /* unsigned: their lines */
    GPtrArray *unchecked_directives; /* likewise, of synchronisation that no region in sight runs; or NULL */
    GPtrArray *checked_elsewhere; /* Origin: such of other files, which it runs, until report_new; or NULL */
    GPtrArray *headers;           /* FileReport: those that it includes, until merge_files; or NULL */
    GPtrArray *inputs;            /* the path of each file that was read for it; likewise */
    GPtrArray *excluded_headers;  /* the paths of those with directives, until report_new; or NULL */
} FileReport;

typedef struct {
    Proportion decided; /* on the loops that the prover decided */
    Range bounds;       /* if every unverifiable yes is wrong, or right */
} ModelFigure;

typedef struct {
    unsigned unverifiable_yes;
    ModelFigure precision, recall;
} ModelQuality;

/* The model's votes against what runs showed. */
typedef struct {
    unsigned counts[ALONE_COUNT];
    Proportion precision, recall;
} ObservedQuality;

typedef struct {
    unsigned verdicts[OBSERVED_KINDS];
    unsigned incomplete;          /* of the independent ones, those with accesses that were not seen */
    unsigned never_ran;           /* for two iterations */
    const ObservedQuality *model; /* NULL without votes */
} ObservedCounts;

typedef struct {
    ObservedCounts all, open; /* the latter, of the loops that the prover left open */
    unsigned broken_assumptions,
        contradictions; /* loops that were dependent, though conditional or parallel */
} ObservedSummary;

/* The unproven directives that wait on one cause. */
typedef struct {
    Cause cause;
    unsigned loops;   /* one with several causes counts under each */
    unsigned alone;   /* those of them that have no other */
    unsigned regions; /* with a doubt of their own, and no unproven loop in them */
    const char *path; /* of the first */
    unsigned line;
    const char *description, *remedy;
} CauseGroup;

typedef struct {
    unsigned files[FILE_STATUSES], loops;
    unsigned verdicts[VERDICT_KINDS], outcomes[OUTCOME_COUNT], ml_alone[ALONE_COUNT];
    unsigned directives[DIRECTIVE_STATUSES]; /* of loops and regions */
    unsigned regions[DIRECTIVE_STATUSES];
    GPtrArray *causes; /* CauseGroup, the commonest first; NULL if there is none */
    unsigned findings[LEVEL_COUNT], silenced[SILENCER_COUNT];
    unsigned skipped_directives, unchecked_directives;
    bool has_cxx; /* so that a skipped directive may be a template's */
    Omissions omissions;
    unsigned repairs;
    const ModelQuality *model;       /* NULL without votes */
    const ObservedSummary *observed; /* NULL without traces */
} Summary;

typedef struct {
    unsigned version; /* of its JSON */
    GPtrArray *files; /* FileReport */
    Summary summary;
    Extension extension;
} Report;

/* report.c */
FileReport file_report(Arena *arena, const char *path, FileStatus status); /* with empty lists */
FileReport file_report_failed(Arena *arena, const char *path, const char *message);
const char *file_on_disk(const FileReport *file); /* the path that opens it */
void file_add_error(Arena *arena, FileReport *file, const CompileError *error);
/* Appends the one line that tells why the file was not analysed in full, if it was not. */
void file_tell_error(const FileReport *file, GString *text);
/* Moves the findings that pass the test to the silenced ones. */
void file_silence(FileReport *file, Silencer by,
                  bool (*test)(const FileReport *file, const Finding *finding, const void *data),
                  const void *data);
/* Whether it quotes code of that other file, or names one of its lines. */
bool file_cites(const FileReport *file, const char *path);
const Snippet *earlier_access(const GPtrArray *accesses); /* or NULL */

Answer observed_answer(const ObservedReport *observed); /* none without one, or if accesses were not seen */
ModelAlone model_alone(Answer truth, Answer vote);

/* merge.c: one FileReport for each file, headers too, from one for each translation unit, which it uses up */
GPtrArray *merge_files(Arena *arena, const GPtrArray *units);
void sort_findings(FileReport *file); /* by place */

/* summary.c */
Report *report_new(Arena *arena, GPtrArray *files, const Omissions *omissions);
unsigned findings_from(const Report *report, Level level); /* at that level or above */

#endif
