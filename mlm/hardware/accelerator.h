/* The hardware for a graph. */
#ifndef MLM_HARDWARE_ACCELERATOR_H
#define MLM_HARDWARE_ACCELERATOR_H

#include "mlm/integer/graph.h"

/* How many values each operator takes in a cycle. */
typedef struct {
    unsigned of[OPERATORS];
} Lanes;

/* lanes.c */
extern const char *const operator_names[OPERATORS];
/* "4", "linear=16,attention=8" or "4,linear=16". Those that are not named are 1, as are all for NULL. */
bool lanes_parse(Lanes *lanes, const char *text, GError **error);
bool lanes_fit(const Lanes *lanes, const Graph *graph, GError **error); /* an error names the layer */
/* From the first token's to the last score's, if neither stream stalls. */
uint64_t cycles_for(const Lanes *lanes, const Graph *graph, unsigned tokens);

/* memory_images.c */
/* Adds the memory-initialisation files (name -> GString), and returns the bits that they hold. */
uint64_t add_images(GTree *files, const Graph *graph, const Lanes *lanes);
uint64_t working_bits(const Graph *graph);

#define TOP_MODULE "loopjury_accelerator"

/* The two streams are AXI4-Stream, and a port's name ends in that of its signal. */
typedef struct {
    const char *name;
    bool is_input;
    unsigned bits;
} Port;

enum { PORTS = 11 };

/* ip_xact.c */
GString *component_description(const Model *model, GTree *files);

/* package.c */
extern const Port ports[PORTS];

typedef struct {
    GTree *files; /* name -> GString */
    uint64_t fixed_bits;
} Package;

Package package_new(const Model *model, const Graph *graph, const Lanes *lanes);
void package_clear(Package *package);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Package, package_clear)

#endif
