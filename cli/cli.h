/* What the commands share. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "fusion/report/report.h"

enum { STATUS_DONE = 0, STATUS_FOUND = 1, STATUS_TROUBLE = 2 };

/* Each takes its NULL-terminated arguments, the first of which is its own name, and returns the exit status.
 */
int command_scan(char **arguments);
int command_check(char **arguments);
int command_audit(char **arguments);
int command_annotate(char **arguments);
int command_eval(char **arguments);
int command_merge(char **arguments);
int command_export(char **arguments);
int command_tokens(char **arguments);
int command_corpus(char **arguments);
int command_train(char **arguments);

/* arguments.c */
/* Reads the options of a NULL-terminated list of tables. Returns false if the command is over, with this
 * status. */
bool options_parse(char **arguments, const char *summary, const GOptionEntry *const *tables, int *status);

/* Of the commands that read C files. */
typedef struct {
    char **paths;
    char **flags; /* those behind `--` */
    char *output;
    int jobs;
    double timeout; /* in seconds for a file; 0 for none */
    int max_memory; /* likewise, in megabytes */
} Arguments;

/* Returns false if the command is over, with this status. */
bool arguments_parse(Arguments *parsed, char **arguments, const char *summary, const GOptionEntry *entries,
                     int *status);
/* The same for a NULL-terminated list of tables. It does not insist on a path. */
bool arguments_parse_all(Arguments *parsed, char **arguments, const char *summary,
                         const GOptionEntry *const *tables, int *status);
void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)
/* Returns false if there is no such variant, and says so. */
bool variant_exists(int variant);

/* formats.c */
extern const char *const report_formats[];
char *listed(const char *const *words);
bool format_exists(const char *format, const char *const *formats); /* NULL does. It says why not. */
char *report_text(const loopjury_report *report, const char *format, bool is_check, bool has_colour,
                  bool shows_notes);

/* review.c */
typedef struct {
    Arguments arguments;
    const char *const *formats; /* the first is the default; NULL for those of a report */
    bool writes_no_report;      /* so it takes no format and no model */
    bool has_shards;
    char *build, *config, *format, *model, *shard;
    gboolean has_no_cache, has_no_model, is_integer, whole_program, shows_notes;
    loopjury_scanner *scanner;
    GPtrArray *sources;
    Omissions omissions;
} Review;

bool review_parse(Review *review, char **arguments, const char *summary, const GOptionEntry *own,
                  int *status);
bool review_is(const Review *review, const char *format);
/* Reads the model, the configuration and the database, and lists the files. Says why if it cannot. */
bool review_prepare(Review *review);
cJSON *review_files(const Review *review);
cJSON *review_sources(const Review *review, const GPtrArray *sources, const loopjury_scanner *scanner);
char *review_text(const Review *review, const loopjury_report *report); /* in the chosen format */
/* Writes the text, tells the report's errors, and returns the exit status that those call for. */
int review_write(const Review *review, const loopjury_report *report, const char *text);
int review_shard(const Review *review, Level fail_on); /* all that is left to do with --shard */
void review_clear(Review *review);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Review, review_clear)

/* output.c */
/* Each writes a line to standard error. `complain` returns STATUS_TROUBLE. */
void tell(const char *format, ...) G_GNUC_PRINTF(1, 2);
int complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
int complain_of_usage(const char *message);
int show_version(void);
/* Refuses, before any work is done, an output file that is one of the inputs, if any, or has no folder. */
bool output_is_usable(const char *path, const GPtrArray *sources);
bool output_spares(const char *path, const char *input);
/* To a file, all at once, or without a path to standard output. Says why if it cannot. */
bool output_write(const char *path, const char *text);
/* Files (name -> GString) in a folder, which is made if need be. After a failure, none of them is there. */
bool output_write_folder(const char *path, GTree *files);
bool output_write_bytes(const char *path, const char *bytes, size_t size);
bool output_has_colour(const char *path);
/* Tells the errors of the files' entries, and returns the exit status that they call for. */
int tell_errors(const cJSON *entries);

/* workers.c */
/* Gives a file's entry, to which it may add. */
typedef cJSON *Work(const Source *source, const void *data);
/* An array of entries in the order of the sources. A crash, or a limit that is passed, costs one file. */
cJSON *run_workers(const GPtrArray *sources, const Arguments *arguments, Work *work, const void *data);

#endif
