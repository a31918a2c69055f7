/* A batch's records by name. */
#ifndef PTXSTAT_MODEL_RECORD_INDEX_H
#define PTXSTAT_MODEL_RECORD_INDEX_H

#include "base/threads.h"
#include "input/batch.h"

#include <stddef.h>
#include <stdint.h>

struct record_index {
    const struct batch *batch;
    const struct record **by_name;
    uint32_t *name_starts; /* by a name's id: where its records start */
};

/* Records in the order of the input. */
struct record_range {
    const struct record *const *items;
    size_t count;
};

struct record_index record_index_create(const struct batch *batch, struct threads *threads);
void record_index_release(struct record_index *index);

struct record_range records_named(const struct record_index *index, size_t name_id);
/* The records of one name come in order of their runs, unless those runs are tangled. */
struct record_range records_in_run(struct record_range records, uint32_t run);
/* Its place in the batch, for the arrays that the model's steps keep beside the records. */
uint32_t record_number(const struct record_index *index, const struct record *record);

#endif
