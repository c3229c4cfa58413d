/* loopjury-train: a program of its own, so that nothing else loads libtorch. */
#include "mlm/train/training.h"

#include <locale.h>

int main(int count, char **arguments)
{
    (void)count;
    (void)setlocale(LC_CTYPE, "");
    g_auto(TrainOptions) options = {0};
    g_autoptr(GError) error = NULL;
    if (train_options_parse(&options, arguments, &error) && options.shows_version)
        g_print("loopjury %s\n", LOOPJURY_VERSION);
    else if (!error)
        train_model(&options, &error);
    if (error)
        g_printerr("loopjury: %s\n", error->message);
    return error ? 2 : 0;
}
