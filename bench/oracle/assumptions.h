/* What loopjury's assumptions ask of a run. One that is not understood here counts as met, and so does one
 * about an array that the program fills itself: the code in sight must not break it. */
#ifndef ORACLE_ASSUMPTIONS_H
#define ORACLE_ASSUMPTIONS_H

/* The Needs of runtime/inputs.h that make inputs meet the assumptions in this text, as C. */
char *needs_of(const char *said);
/* C that tells, before the loop, whether one assumption holds; or NULL. */
char *condition_of(const char *assumption);

#endif
