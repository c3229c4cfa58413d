/* What each browser's own protocol has to do. */
#ifndef TESTS_BROWSER_DRIVER_H
#define TESTS_BROWSER_DRIVER_H

#include "tests/browser.h"

#include <stdio.h>

typedef struct {
    void (*start)(Browser *browser);
    void (*stop)(Browser *browser);
    void (*load)(Browser *browser, const char *url); /* NULL reloads */
    void (*press)(Browser *browser, const char *key);
    void (*resize)(Browser *browser, unsigned width, unsigned height);
    char *(*evaluate)(Browser *browser, const char *expression); /* of a promise of a text */
} Driver;

struct Browser {
    const Driver *driver;
    GPid process;
    FILE *to, *from;
    char *session;
    unsigned last_id;
    gboolean is_loaded;
};

extern const Driver chromium_driver, firefox_driver;

#endif
