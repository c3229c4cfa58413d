/* Which original a file of another tree, or of another machine, stands for, and which loop is which. */
#ifndef FUSION_AUDIT_ORIGINALS_H
#define FUSION_AUDIT_ORIGINALS_H

#include "fusion/scan/scanner.h"

/* loop_signature.c: the reports that an audit is made from need it */
LoopHook add_signature;

/* originals.c */
typedef struct Originals Originals;
Originals *originals_new(const GPtrArray *files); /* FileReport */
void originals_free(Originals *originals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Originals, originals_free)
/* The file whose path ends most like this one; NULL if none does, or several do equally. */
const FileReport *original_named(const Originals *originals, const char *path);
const FileReport *original_of(const Originals *originals,
                              const FileReport *output); /* also by its functions */

/* align_loops.c: adds original loop -> output loop to `twins` */
void align_loops(const FileReport *original, const FileReport *output, GHashTable *twins);

#endif
