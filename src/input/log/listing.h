/* A message in which ptxas or nvlink lists resources, parsed to its end. Nearly every line of a
 * large log is one. Parsing it needs nothing of the lines before, so any thread can do that. */
#ifndef PTXSTAT_INPUT_LOG_LISTING_H
#define PTXSTAT_INPUT_LOG_LISTING_H

#include "base/pool.h"
#include "base/slice.h"
#include "input/batch.h"
#include "input/log/fields.h"
#include "input/log/message.h"

#include <stdbool.h>
#include <stdint.h>

enum listing_kind {
    LISTING_NOTHING, /* a compile's time, or a message that is too damaged to tell anything */
    LISTING_MODULE,
    LISTING_KERNEL,
    LISTING_PROPERTIES,
    LISTING_FRAME,
    LISTING_USED,
    LISTING_LINKED_MODULE,
    LISTING_LINKED_PROPERTIES,
    LISTING_LINKED_USED,
};

/* Each kind sets only what it needs. */
struct listing {
    enum listing_kind kind;
    bool starts_something; /* a run, or a kernel of ptxas */
    bool is_whole;         /* of a list of used resources: it has all that such a list must */
    struct slice target;   /* of a kernel, or of what the linker lists; empty if it is not named */
    union {
        struct {
            struct slice name;
            uint32_t name_hash; /* only where names_a_kernel() */
        };
        struct fields fields;
    };
};

static inline bool names_a_kernel(const struct listing *listing)
{
    return listing->kind == LISTING_KERNEL || listing->kind == LISTING_LINKED_PROPERTIES;
}

/* Consumes the rest of the message. False if it is damaged, though it may still name a kernel. */
bool parse_listing(struct listing *listing, struct message *message);

/* These copy a listing's parts into the batch, so they are for the parser's thread. */

/* NULL if it names none. The latest run, which may be NULL, nearly always has that target. */
const struct atom *keep_listed_target(struct batch *batch, const struct listing *listing,
                                      const struct run *latest);
/* NULL if the list is not whole. */
const struct figures *keep_listed_figures(struct batch *batch, const struct listing *listing);

#endif
