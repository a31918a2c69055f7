/* What the inputs mean: their kernels, with the launches and the diagnostics that belong to each.
 * The model writes a program, or the baseline's reader does. All later stages only read it. */
#ifndef PTXSTAT_MODEL_PROGRAM_H
#define PTXSTAT_MODEL_PROGRAM_H

#include "base/buffer.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/store.h"
#include "gpu/images.h"
#include "gpu/launch.h"
#include "gpu/usage.h"
#include "input/batch.h"

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One list of images for each way in which an entry was built. See pool_array(). */
struct image_sets {
    size_t count;
    const struct images *items[]; /* NULL where a compile does not show its images */
};

/* A kernel or a device function, for one target and with one set of figures. */
struct entry {
    const struct atom *name;      /* mangled; empty if the input gives none */
    const struct usage *usage;    /* equal ones mostly share an address, but need not */
    const struct usage *least;    /* the best of its candidates; NULL unless it is ambiguous */
    const struct labels *sources; /* only those that the input proves */
    const struct traits *traits;  /* its place and its spills' lines; NULL unless it is compiled */
    const struct image_sets
        *image_sets; /* what is embedded beside it; NULL if nothing shows that */
    uint32_t first_launch, launch_count; /* in the program's table */
    uint16_t refused; /* a bit for each kind of diagnostic with which the toolchain refused it */
    bool is_function : 1;
    bool is_final : 1;
    bool is_dropped : 1;     /* the linker left it out of the program */
    bool is_only_linked : 1; /* the log has its link, but not its compile */
    bool lacks_notes : 1; /* only the log of a compile shows performance notes, and there is none */
    bool is_cut_off : 1;
    bool is_assumed_whole : 1; /* nothing shows whether the code is relocatable */
    bool has_unbounded_stack : 1;
    bool is_for_every_gpu : 1; /* Triton compiles it on each GPU, or only a recording shows it */
};

static_assert(DIAGNOSTIC_KIND_COUNT <= 16, "`refused` has a bit for each kind");

/* One with no capacity is a view of entries that lie elsewhere. */
struct entry_list {
    struct entry *items;
    size_t count, capacity;
};

/* A diagnostic, with what it is about. */
struct note {
    struct diagnostic diagnostic;
    uint32_t entry; /* NO_INDEX if it is about a whole file, or an unknown function */
    const struct atom *target, *source; /* NULL if unknown */
};

/* A performance loss that no entry holds. A report stores it as "C7508 in a.cu". */
struct file_note {
    const struct atom *code;
    const struct atom *file;     /* without its folder; NULL if unknown */
    const struct atom *function; /* NULL unless the note names one that has no entry */
};

struct file_note_list {
    struct file_note *items;
    size_t count, capacity;
};

void append_file_note(struct buffer *text, const struct file_note *note);

/* A device function with a stack or spills, and a kernel that it counts for. */
struct call {
    const struct atom *function;
    const struct atom *kernel; /* NULL where any kernel may call it */
};

/* The GPU that some launches were recorded on. Both are numbers of architectures. */
struct recording_gpu {
    int ran_on;
    int acted_as; /* 0 if it was itself */
};

/* A recorded launch that the build's own file made, of a kernel that it no longer has. */
struct stale_launch {
    const struct atom *kernel, *caller;
    int32_t dynamic_smem;
};

/* What became of the recorded launches. */
struct recordings {
    ARRAY(struct recording_gpu) gpus;
    ARRAY(uint64_t)
    gpus_of_name; /* by a name's id: a bit for each of the first 64 that launched it */
    ARRAY(struct stale_launch) stale;
    size_t joined, left_out; /* the second are of kernels that the input lacks */
    bool are_the_input;      /* no build stands beside them */
};

/* Threads that make usages each fill one. */
struct usage_store {
    struct store usages;
    struct pool *values; /* what they point to */
};

struct program {
    struct entry_list entries;   /* those of one name stand together, except in a stored report */
    struct launch_list launches; /* those of one entry stand together */
    ARRAY(struct note) notes;
    struct file_note_list file_notes;
    struct label_list unjoined_declarations; /* kernels that declare_launch names, and it lacks */
    struct recordings recordings;
    ARRAY(struct call) calls;
    const struct labels *compiled_sources; /* with or without kernels */
    size_t kernel_count;                   /* as the input lists them, with repeats */
    bool saw_text;                         /* the input held more than white space */
    bool is_from_command;                  /* ptxstat ran the build */
    bool has_compiled_file;
    const struct atom *needless_target; /* --arch, if no record needed it; else NULL */

    /* These own all that the above points to. A name's id is below program_name_count(). */
    struct {
        struct pool *names, *values, *input_labels, *input_values;
    } pools;
    ARRAY(struct usage_store) usage_stores;
};

void program_release(struct program *program);

size_t program_name_count(const struct program *program);
/* The entries around the one at that index that share its name. */
struct entry_list namesakes_of(const struct program *program, size_t index);
/* What the inputs say of its launches. Settings can add one; see plan.h. */
struct launch_list launches_of(const struct program *program, const struct entry *entry);
/* Asks the processor for its usage, ahead of a walk that jumps about in memory. */
void prefetch_usage(const struct entry *entry);
bool entry_was_refused(const struct entry *entry, enum diagnostic_kind kind);

#endif
