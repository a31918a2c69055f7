/* A kernel's occupancy on the page, with its curves over block size and over shared memory. */
#ifndef PTXSTAT_REPORT_HTML_CURVES_H
#define PTXSTAT_REPORT_HTML_CURVES_H

#include "base/pool.h"
#include "gpu/occupancy.h"
#include "gpu/placement.h"
#include "report/html/lists.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

BEGIN_UNPADDED

struct curve_step {
    int up_to;
    struct occupancy level;
};

END_UNPADDED

struct curve {
    struct curve_step *items;
    size_t count, capacity;
};

/* Starts zeroed, may be filled again, and is released with free(block_curve.items). */
struct occupancy_sheet {
    struct placement placement; /* with the block size that it is about */
    bool is_best;               /* none is known, so the best one stands in */
    struct curve block_curve;   /* empty if there is no size to choose, or none would launch */
};

/* The slow part, which any thread may do. */
void fill_occupancy_sheet(struct occupancy_sheet *sheet, struct placement placement);
/* Its index in LIST_OCCUPANCIES, or UNKNOWN if the figures do not give one. */
int64_t share_occupancy(struct item_list *lists, const struct occupancy_sheet *sheet);

#endif
