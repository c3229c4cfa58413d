/* Refuses code on which libclang would crash, or work for minutes. */
#ifndef FRONTEND_SOURCE_LIMITS_H
#define FRONTEND_SOURCE_LIMITS_H

#include <glib.h>
#include <stdbool.h>

bool is_within_limits(const char *text, GError **error);

#endif
