/* Headless Chromium, driven through the DevTools protocol on a pipe. */
#ifndef TESTS_BROWSER_H
#define TESTS_BROWSER_H

#include "fusion/io/json.h"

typedef struct Browser Browser;

/* Shows a file of the current folder. The name may end in a #fragment. */
Browser *browser_open(const char *name);
/* Fails the test if the page has logged an error or has asked for anything but itself. */
void browser_close(Browser *browser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Browser, browser_close)

void browser_visit(Browser *browser, const char *name);
void browser_send(Browser *browser, const char *method, const char *parameters);
void browser_press(Browser *browser, const char *key);
/* Evaluates JavaScript, in which `one` and `all` take a selector, and compares the result as text. */
void assert_page(Browser *browser, const char *expression, const char *expected);

#endif
