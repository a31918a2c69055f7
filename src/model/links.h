/* Pairs each linked record with the compiles that it finishes. A linked record is one of the
 * linker, or of a compiled file. It has the final figures, and its compile has the spills. */
#ifndef PTXSTAT_MODEL_LINKS_H
#define PTXSTAT_MODEL_LINKS_H

#include "base/pool.h"
#include "base/threads.h"
#include "input/batch.h"
#include "model/record_index.h"

#include <stdbool.h>

/* What the user says that the input may not show. */
struct link_assumptions {
    const struct atom *target;      /* for records that name none; may be NULL */
    const struct atom *link_target; /* the same, only for a link whose compiles are missing */
    bool relocatable;
};

struct record_link {
    const struct record *counterpart; /* the compile of a linked record, and the other way round */
    const struct atom *target;        /* of a linked record that names none */
    bool is_claimed;                  /* a linked record that some compile has as its counterpart */
    const struct record *original;    /* the record of a compiled file that this one only repeats */
};

struct run_link {
    const struct atom *inferred_target; /* of a link that names none */
    bool has_linked_kernel;             /* the linker lists one of this compile's kernels */
    bool has_unclear_link;              /* the linker lists one, but perhaps for another target */
};

struct links {
    const struct record_index *index;
    struct link_assumptions assumed;
    struct record_link *of_record; /* NULL if nothing is linked; see link_of() */
    struct run_link *of_run;
};

struct links links_find(const struct record_index *index, struct link_assumptions assumed,
                        struct threads *threads);
void links_release(struct links *links);

struct record_link link_of(const struct links *links, const struct record *record);
bool is_linked_record(const struct links *links, const struct record *record);
/* As printed, inferred or assumed. NULL if unknown. */
const struct atom *target_of(const struct links *links, const struct record *record);
/* For comparing, as a log and a compiled file may spell a suffix differently. 0 if unknown. */
int target_number_of(const struct links *links, const struct record *record);

#endif
