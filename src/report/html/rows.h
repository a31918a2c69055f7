/* The rows of the page's table. Without --run-on, each is one build of a kernel. With it, each is a
 * kernel on one of those GPUs, and a build has a row of its own only for findings that concern none
 * of them. So every finding about a kernel has a row to point to. */
#ifndef PTXSTAT_REPORT_HTML_ROWS_H
#define PTXSTAT_REPORT_HTML_ROWS_H

#include "base/json_output.h"
#include "base/pool.h"
#include "check/outcome.h"
#include "gpu/gpu.h"
#include "model/status.h"
#include "report/report.h"

#include <stdbool.h>
#include <stddef.h>

/* Of rows, of findings and of changes. More would make a page slow to open. */
enum { MAX_LISTED = 100000 };

struct row {
    const struct result *build;   /* one of the outcome's results */
    const struct gpu *gpu;        /* NULL for the build's own target */
    const struct result *figures; /* the build or its visit; NULL if the GPU has no code to load */
    enum status status;
};

struct page_rows {
    struct row *items; /* failures first, and then those nearest a limit */
    size_t count, capacity;
    size_t total; /* with those past MAX_LISTED */
    struct pool *keys;
};

struct page_rows list_rows(struct report *report);
void rows_release(struct page_rows *rows);

/* Both write an array of the indexes of rows, and return whether it has any: those that a finding
 * counts for, and those that show a build's figures. The build may be NULL. */
bool put_rows_of_finding(struct json_output *json, const struct page_rows *rows,
                         const struct outcome *outcome, const struct finding *finding);
bool put_rows_of_build(struct json_output *json, const struct page_rows *rows,
                       const struct outcome *outcome, const struct result *build);

#endif
