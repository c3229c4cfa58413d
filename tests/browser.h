/* A headless browser. */
#ifndef TESTS_BROWSER_H
#define TESTS_BROWSER_H

#include "fusion/io/json.h"

typedef struct Browser Browser;
typedef enum { BROWSER_CHROMIUM, BROWSER_FIREFOX } BrowserKind;

/* Chromium fails the test if a page logs an error or asks for anything but itself. */
Browser *browser_start(BrowserKind kind);
Browser *browser_open(const char *name); /* in Chromium */
void browser_close(Browser *browser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Browser, browser_close)

/* Shows a file of the current folder. The name may end in a #fragment. */
void browser_visit(Browser *browser, const char *name);
void browser_reload(Browser *browser);
void browser_resize(Browser *browser, unsigned width, unsigned height);
void browser_press(Browser *browser, const char *keys); /* with spaces between them */
void browser_send(Browser *browser, const char *method, const char *parameters); /* to Chromium */
/* Evaluates JavaScript, and compares the result as text. In it, `one` and `all` take a selector, and
 * `drawn()` promises the next frame. */
void assert_page(Browser *browser, const char *expression, const char *expected);

#endif
