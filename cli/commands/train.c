/* loopjury train: hands over to loopjury-train. */
#include "cli/commands/commands.h"
#include "cli/support/inputs.h"
#include "cli/support/output.h"
#include "mlm/train/options.h"

#include <errno.h>
#include <unistd.h>

#define TRAINER "loopjury-train"

/* Beside this program, or else on the path. */
static char *find_trainer(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = self ? g_path_get_dirname(self) : NULL;
    g_autofree char *beside = folder ? g_build_filename(folder, TRAINER, NULL) : NULL;
    return beside && g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE) ? g_steal_pointer(&beside)
                                                                    : g_find_program_in_path(TRAINER);
}

int command_train(char **arguments)
{
    g_auto(TrainOptions) options = {0};
    g_autoptr(GError) error = NULL;
    if (!train_options_parse(&options, arguments, &error))
        return complain_of_usage(error->message);
    if (options.shows_version)
        return show_version();
    inputs_add_all(options.corpora);
    inputs_add_model(options.start);
    g_autofree char *checkpoint = g_strconcat(options.output, ".checkpoint", NULL);
    if (!output_is_usable(options.output) || !output_is_usable(checkpoint))
        return STATUS_TROUBLE;
    g_autofree char *trainer = find_trainer();
    if (!trainer)
        return complain(
            TRAINER
            " was not found; install the package of that name, or in a checkout use `./dev run train ...`");
    arguments[0] = trainer;
    execv(trainer, arguments);
    return complain("%s: %s", trainer, g_strerror(errno));
}
