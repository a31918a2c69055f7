/* Unpacks a library's machine code on every core, and reads none of it. That is the least that a
 * reader of whole cubins must do, so the benchmark holds ptxstat against it.
 *
 * usage: only_unpack LIBRARY */
#include "base/error.h"
#include "base/memory.h"
#include "base/slice.h"
#include "base/threads.h"
#include "input/binary/fatbin.h"
#include "input/binary/host.h"
#include "input/contents.h"
#include "input/rooms.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

/* So that no thread waits for memory, as one of ptxstat does. */
enum { ANY_NUMBER_OF_THREADS = 1024 };

struct work {
    ARRAY(struct fatbin_entry) entries;
    struct rooms *rooms;
};

static bool list_entries(struct work *work, struct slice bytes, struct error *error)
{
    for (struct fatbin_entry entry; bytes.length > 0;) {
        if (!take_entry(&bytes, &entry, error))
            return false;
        if (entry.kind == ENTRY_CUBIN &&
            (entry.packing == PACKING_LZ4 || entry.packing == PACKING_ZSTD))
            APPEND(work->entries, entry);
    }
    return true;
}

static bool unpack(void *context, size_t index, struct error *error)
{
    const struct work *work = context;
    const struct fatbin_entry *entry = &work->entries.items[index];
    struct room room = borrow_room(work->rooms, entry->unpacked_size);
    bool ok = unpack_entry(entry, room.bytes, error);
    return_room(work->rooms, room);
    return ok;
}

int main(int argc, char **argv)
{
    struct threads threads;
    threads_allow(&threads, 0);
    struct work work = {.rooms = rooms_create(ANY_NUMBER_OF_THREADS)};
    struct contents contents;
    struct gpu_code code = {0};
    struct error error = {"usage: only_unpack LIBRARY"};
    bool ok = argc == 2 && contents_map(&contents, open(argv[1], O_RDONLY), &error) &&
              find_code_in_host_file(&code, &contents, &error);
    FOR_EACH (const struct container, container, code.containers)
        if (ok && !container->is_cubin && container->role != ROLE_LINK_INPUT)
            ok = list_entries(&work, container->bytes, &error);
    ok = ok && run_loop(&threads, (struct loop){work.entries.count, &work, unpack, NULL}, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.text);
    free(work.entries.items);
    rooms_destroy(work.rooms);
    gpu_code_release(&code);
    return ok ? EXIT_SUCCESS : 2;
}
