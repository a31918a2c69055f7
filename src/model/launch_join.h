/* Gives each launch that the inputs hold to the records of the kernel that it names. */
#ifndef PTXSTAT_MODEL_LAUNCH_JOIN_H
#define PTXSTAT_MODEL_LAUNCH_JOIN_H

#include "base/chains.h"
#include "gpu/launch.h"
#include "model/links.h"
#include "model/program.h"

struct launch_join {
    struct launch_list launches;
    struct chains of_record; /* by record: indexes of its launches */
    bool *is_marker;         /* by a name's id */
};

/* Writes into the program which launches found no kernel. */
struct launch_join launch_join_create(const struct links *links, struct program *program);
void launch_join_release(struct launch_join *join);

#endif
