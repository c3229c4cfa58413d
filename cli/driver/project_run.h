/* What the commands that analyse a project share: their options, the project's files, and their reports. */
#ifndef CLI_DRIVER_PROJECT_RUN_H
#define CLI_DRIVER_PROJECT_RUN_H

#include "cli/support/arguments.h"
#include "fusion/scan/scanner.h"

typedef struct {
    Arguments arguments;
    const char *const *formats; /* the first is the default; NULL for those of a report */
    bool writes_no_report;      /* so it takes no format and no model */
    bool has_shards;
    bool adds_project; /* to the named files: those of the current folder */
    bool has_rivals;   /* it takes several models */
    char *build, *config, *format, *shard, **models;
    gboolean has_no_cache, has_no_model, is_integer, whole_program, shows_notes, fails_on_unread,
        allows_empty;
    char **observed;
    Traces *traces;
    Arena *arena; /* of its reports */
    loopjury_scanner *scanner;
    GPtrArray *sources;
    GPtrArray *others;  /* Source: the rest of the database, which only supplies callees; or NULL */
    GPtrArray *program; /* both */
    Omissions omissions;
} ProjectRun;

bool project_run_parse(ProjectRun *run, char **arguments, const char *summary, const GOptionEntry *own,
                       int *status);
bool project_run_has_format(const ProjectRun *run, const char *format);
/* Reads the model, the configuration and the database, and lists the files. Says why if it cannot. */
bool project_run_prepare(ProjectRun *run);
/* A FileReport for each file that these sources read. */
GPtrArray *project_run_files(const ProjectRun *run, const GPtrArray *sources,
                             const loopjury_scanner *scanner);
/* Of its program, or NULL. With `keeps_loops`, each file that has one can be had back from it. */
Archive *project_run_archive(const ProjectRun *run, bool keeps_loops);
Report *project_run_report(const ProjectRun *run);                   /* on its own sources */
char *project_run_text(const ProjectRun *run, const Report *report); /* in the chosen format */
/* Writes the text, tells the report's errors, and returns the exit status that those call for. */
int project_run_write(const ProjectRun *run, const Report *report, const char *text);
int project_run_shard(const ProjectRun *run, Level fail_on); /* all that is left to do with --shard */
void project_run_clear(ProjectRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProjectRun, project_run_clear)

#endif
