/* Some tools run jobs in parallel and mark each line with its job, as MSBuild does with `2>`. The
 * lines of one mark are a channel, and are read apart from the others. */
#ifndef PTXSTAT_INPUT_LOG_CHANNELS_H
#define PTXSTAT_INPUT_LOG_CHANNELS_H

#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "input/batch.h"
#include "input/log/nvlink.h"
#include "input/log/overlap.h"
#include "input/log/ptxas.h"

#include <stdbool.h>

struct channel {
    struct ptxas ptxas;
    struct nvlink nvlink;
};

struct channels {
    struct channel *current;   /* a line with no mark continues it */
    ARRAY(struct channel) all; /* by the id of their mark; the first has the empty one */
    struct pool *marks;
    struct overlap *overlap;
};

void channels_start(struct channels *channels, struct overlap *overlap);
/* Takes what stands before a message. Only a message that starts something may open a channel, so
 * a prefix that merely looks like a mark, such as a line number, cannot part a kernel's lines. */
void channels_select(struct channels *channels, struct slice prefix, bool may_open);
void channels_finish(struct channels *channels, struct batch *batch);
void channels_release(struct channels *channels);

#endif
