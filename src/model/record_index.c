#include "model/record_index.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/relay.h"
#include "base/threads.h"
#include "input/batch.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

struct id_fetch {
    const struct record *records;
    uint32_t *name_ids; /* by record */
};

/* Each name lies in another part of memory, so this is the slow step. */
static void fetch_name_ids(void *context, struct turn turn)
{
    const struct id_fetch *fetch = context;
    for (size_t i = turn.first; i < turn.end; i++)
        fetch->name_ids[i] = fetch->records[i].name->id;
}

/* A counting sort, which keeps the order of the input within each name. */
struct record_index record_index_create(const struct batch *batch, struct threads *threads)
{
    enum { RECORDS_PER_TURN = 16384 };
    size_t names = pool_count(batch->names), count = batch->records.count;
    uint32_t *ids = allocate(count, sizeof *ids), *starts = allocate(names + 2, sizeof *starts);
    const struct record **by_name = allocate(count, sizeof *by_name);
    run_relay(threads,
              (struct relay){count, RECORDS_PER_TURN, &(struct id_fetch){batch->records.items, ids},
                             .work = fetch_name_ids});
    prefaulted(starts, names * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[ids[i] + 2]++;
    for (size_t i = 2; i < names + 2; i++)
        starts[i] += starts[i - 1];
    prefaulted(by_name, count * sizeof *by_name);
    for (size_t i = 0; i < count; i++)
        by_name[starts[ids[i] + 1]++] = &batch->records.items[i];
    free(ids);
    return (struct record_index){batch, by_name, starts};
}

void record_index_release(struct record_index *index)
{
    free(index->by_name);
    free(index->name_starts);
}

struct record_range records_named(const struct record_index *index, size_t name_id)
{
    assert(name_id < pool_count(index->batch->names));
    const uint32_t *start = &index->name_starts[name_id];
    return (struct record_range){index->by_name + start[0], start[1] - start[0]};
}

struct record_range records_in_run(struct record_range records, uint32_t run)
{
    size_t first = 0, end = records.count;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (records.items[middle]->run < run)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < records.count && records.items[end]->run == run)
        end++;
    return (struct record_range){records.items + first, end - first};
}

uint32_t record_number(const struct record_index *index, const struct record *record)
{
    return (uint32_t)(record - index->batch->records.items);
}
