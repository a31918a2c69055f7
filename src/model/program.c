#include "model/program.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/store.h"
#include "gpu/launch.h"
#include "input/batch.h"

#include <assert.h>
#include <stdlib.h>

void program_release(struct program *program)
{
    free(program->entries.items);
    free(program->launches.items);
    free(program->notes.items);
    free(program->calls.items);
    free(program->recordings.gpus.items);
    free(program->recordings.gpus_of_name.items);
    free(program->recordings.stale.items);
    free(program->file_notes.items);
    free(program->unjoined_declarations.items);
    pool_destroy(program->pools.names);
    pool_destroy(program->pools.values);
    pool_destroy(program->pools.input_labels);
    pool_destroy(program->pools.input_values);
    FOR_EACH (struct usage_store, store, program->usage_stores) {
        store_release(&store->usages);
        pool_destroy(store->values);
    }
    free(program->usage_stores.items);
}

size_t program_name_count(const struct program *program)
{
    return pool_count(program->pools.names);
}

struct entry_list namesakes_of(const struct program *program, size_t index)
{
    struct entry *entries = program->entries.items;
    size_t first = index, end = index + 1;
    while (first > 0 && entries[first - 1].name == entries[index].name)
        first--;
    while (end < program->entries.count && entries[end].name == entries[index].name)
        end++;
    return (struct entry_list){.items = entries + first, .count = end - first};
}

struct launch_list launches_of(const struct program *program, const struct entry *entry)
{
    if (entry->launch_count == 0)
        return (struct launch_list){0};
    assert(entry->first_launch + entry->launch_count <= program->launches.count);
    return (struct launch_list){.items = program->launches.items + entry->first_launch,
                                .count = entry->launch_count};
}

void prefetch_usage(const struct entry *entry)
{
    __builtin_prefetch(entry->usage);
    __builtin_prefetch(&entry->usage->registers);
    __builtin_prefetch(&entry->usage->is_compiled);
}

bool entry_was_refused(const struct entry *entry, enum diagnostic_kind kind)
{
    return entry->refused & 1U << kind;
}

void append_file_note(struct buffer *text, const struct file_note *note)
{
    buffer_add(text, note->code->text);
    if (note->file)
        buffer_printf(text, " in %s", note->file->text);
}
