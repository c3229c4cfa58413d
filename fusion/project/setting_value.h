/* What stands behind a key's `=`, as people type it: with quotes, and with a comment at its end. */
#ifndef FUSION_PROJECT_SETTING_VALUE_H
#define FUSION_PROJECT_SETTING_VALUE_H

/* Cuts it at one of the marks that stands first or behind a space, and outside quotes. */
char *cut_comment(char *value, const char *marks);
/* The items between these separators, without their quotes. NULL, with the fault, if it is no clear list. */
char **value_items(const char *value, const char *separators, const char **fault);

#endif
