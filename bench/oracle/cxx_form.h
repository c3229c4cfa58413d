/* The programs as C++. They do the same, so that the C text runs in their place. */
#ifndef ORACLE_CXX_FORM_H
#define ORACLE_CXX_FORM_H

#include <glib.h>

extern const char cxx_prelude[];

void respell_as_cxx(GString *text); /* each line stays where it is */

#endif
