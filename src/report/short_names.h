/* Names for a list of kernels: as short as the width asks, and still distinct from one another. */
#ifndef PTXSTAT_REPORT_SHORT_NAMES_H
#define PTXSTAT_REPORT_SHORT_NAMES_H

#include "base/arena.h"
#include "report/report.h"

#include <stddef.h>

struct short_names {
    const char **items; /* one for each kernel */
    size_t widest;      /* in characters */
    struct arena texts;
};

struct short_names short_names_of(const struct result_refs *kernels, const struct report *report,
                                  size_t width);
void short_names_release(struct short_names *names);

#endif
