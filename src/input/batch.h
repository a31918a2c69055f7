/* What one input holds, with every figure as the input gives it. A loader writes a batch, the
 * merge adds batches up, and the model only reads their sum.
 *
 * A job is a step of a build. It has runs, each of one tool over one file for one target. A run has
 * a record for each function. A pointer into a pool that is added here needs a line in merge.c. */
#ifndef PTXSTAT_INPUT_BATCH_H
#define PTXSTAT_INPUT_BATCH_H

#include "base/arena.h"
#include "base/figure.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/banks.h"
#include "gpu/bounds.h"
#include "gpu/images.h"
#include "gpu/launch.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum tool {
    TOOL_PTXAS,
    TOOL_NVLINK,
    TOOL_CUOBJDUMP,
    TOOL_TEXT_CUBIN,
    TOOL_BUILD,  /* a build tool or a host compiler */
    TOOL_BINARY, /* nothing was printed: the run is a cubin of a compiled file */
    TOOL_DRIVER, /* the run holds the kernel of a recorded launch, as no build is given */
};

BEGIN_UNPADDED

/* A `Used ...` line or its like. Sizes are in bytes; any figure may be UNKNOWN. */
struct figures {
    int32_t registers, barriers, lmem, stack;
    int32_t smem, smem_second; /* N and M of `N+M bytes smem`; a cubin's N is the user's bytes */
    const struct banks *banks; /* among the values; batch_keep_figures() sets it */
};

/* A line of source code. */
struct place {
    const struct atom *file; /* among the labels; NULL if unknown */
    int64_t line;            /* from 1 */
};

struct spill_site {
    struct place place;
    int32_t stores, loads;
};

/* Sorted by file and line, with one site for each. See pool_array(). */
struct spill_sites {
    size_t count;
    struct spill_site items[];
};

/* What a compiled file shows of a function, and no log does. */
struct traits {
    struct place place;                    /* of its own first line */
    const struct spill_sites *spill_sites; /* among the values; NULL if none are known */
    struct bounds bounds;
    int16_t may_use_dynamic_smem;
    int16_t has_unbounded_stack; /* the file marks its stack as unknown */
};

END_UNPADDED

/* By file and then by line. Both have a file, from one pool. */
int place_order(struct place one, struct place other);

/* A `... bytes stack frame` line. */
struct frame {
    int32_t size, spill_stores, spill_loads;
};

#define UNKNOWN_FIGURES                                                                            \
    ((struct figures){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, NULL})
#define UNKNOWN_FRAME ((struct frame){UNKNOWN, UNKNOWN, UNKNOWN})

/* Whether a record's figures are the ones that run. Before its link, relocatable code's are not. */
enum finality { FINALITY_UNSHOWN, FINALITY_FINAL, FINALITY_NOT_FINAL };

/* What one run says about one function. */
struct record {
    const struct atom *name;       /* empty if the input gives none */
    const struct figures *figures; /* NULL if missing; if ambiguous, the worst of the candidates */
    const struct figures *least;   /* the best of the candidates; NULL unless ambiguous */
    const struct traits *traits;   /* among the values; NULL unless it is from a compiled file */
    struct frame frame;
    uint32_t run;
    uint8_t finality; /* an enum finality */
    bool is_kernel;
    bool is_in_last_kernel; /* a compiled file shows that only the kernel before it calls it */
    bool cut_off;
    bool frame_ambiguous; /* the frame is the worst of several printed under this name */
};

enum code_kind { CODE_UNKNOWN, CODE_WHOLE_PROGRAM, CODE_RELOCATABLE };

struct run {
    const struct atom *target;   /* NULL if not printed */
    const struct images *images; /* embedded with this one; among the values; NULL if unshown */
    struct banks banks;          /* those of the whole file */
    uint32_t job;
    enum tool tool;
    bool has_header;            /* its `bytes gmem` line, or the like, was seen */
    bool tangled;               /* it may hold records of another run */
    bool is_as_compiled;        /* a compiled file holds its code as ptxas made it, with no link */
    enum code_kind dumped_code; /* what cuobjdump's own text shows; a linked program is whole */
};

/* In a log, the stretch under one command or progress line. In a compiled file, one fatbin. */
struct job {
    const struct atom *source;  /* NULL unless the log proves it */
    const struct atom *product; /* the CMake target or object file that it builds, or NULL */
    const struct atom *target;  /* the one target that its command names, or NULL */
    const struct atom *module;  /* the ID by which a device link knows its code, or NULL */
    enum code_kind code;
    uint32_t expected_runs, compiler_runs; /* of ptxas: as its command implies, and as seen */
    uint32_t link_end;                     /* one past its last run of nvlink; 0 with none */
    bool link_spoke;                       /* it links, and the linker's figures are in the log */
    bool is_device_link;
    bool is_in_linked_file; /* a compiled file shows that a device link took its module */
    bool printed_whole;     /* Ninja never mixes the output of two jobs */
    bool doubtful;          /* jobs ran in parallel, so its runs may be another's */
    bool
        may_be_whole; /* it is doubtful, and counts as relocatable though some candidates are not */
    bool is_lto_link; /* it ran ptxas, over code for link-time optimisation or over PTX */
    bool has_unlisted_inputs; /* it links libraries, or the log does not show what it links */
};

/* A product that a job's command links. */
struct link_input {
    const struct atom *product;
    uint32_t job;
};

/* How often a product is made by compiles that need a link, and how often links take it. */
struct product_tally {
    uint32_t compiles, links;
};

enum diagnostic_kind {
    DIAGNOSTIC_SMEM,
    DIAGNOSTIC_CMEM,
    DIAGNOSTIC_LMEM,
    DIAGNOSTIC_PARAMS,
    DIAGNOSTIC_REGISTERS,
    DIAGNOSTIC_SPILL,
    DIAGNOSTIC_DOUBLE_DEMOTED,
    DIAGNOSTIC_PERFORMANCE_LOSS,
    DIAGNOSTIC_UNBOUNDED_STACK,
    DIAGNOSTIC_OTHER,
    DIAGNOSTIC_ABORTED, /* only repeats that there were errors */
    DIAGNOSTIC_BUILD_STOPPED,
    DIAGNOSTIC_RUN_FAILED, /* the command of --capture or --act-as; the text says how */
    DIAGNOSTIC_DAMAGED_LINE,
    DIAGNOSTIC_CLIPPED,        /* the log says that a part of it is missing */
    DIAGNOSTIC_UNCHECKED_CODE, /* GPU code that gave no figures; the text says why, after `file` */
    DIAGNOSTIC_KIND_COUNT
};

/* Whether a compile printed nothing because its device link makes the machine code. */
enum awaited_link { AWAITS_NO_LINK, MAY_AWAIT_A_LINK, AWAITS_A_LINK };

/* An error, a warning or a remark of the toolchain, or damage that a loader found. */
struct diagnostic {
    enum diagnostic_kind kind;
    enum tool tool;
    const struct atom *text;
    const struct atom *code;          /* such as C7510, for the toolchain's own */
    const struct atom *name, *target; /* NULL if not printed */
    const struct atom *file;          /* of unchecked code, such as libops.a(scan.o); else NULL */
    const char *help;            /* a string literal, where the loader knows the cure; or NULL */
    int64_t used, limit, system; /* each may be UNKNOWN; for a spill, stores and loads */
    uint32_t next_record, next_run, job; /* its place in the input */
    enum awaited_link awaited_link;      /* of unchecked code */
    bool is_error;
    bool made_its_record; /* the merge made `next_record` out of it, as the input has no other */
};

/* A launch that an input holds. */
struct named_launch {
    const struct atom *kernel; /* among the names */
    struct launch launch;      /* its atoms are among the labels */
    uint32_t record;           /* the one that it belongs to, or NO_INDEX to join it by name */
    /* The rest describes the build that a recorded launch loaded, by the driver's figures. */
    const struct atom *target;
    int32_t registers, static_smem, local, max_block_size;
};

struct batch {
    struct pool *names;  /* of functions, and nothing else */
    struct pool *labels; /* targets, sources, products and messages */
    struct arena figures;
    struct pool *values; /* other structs */
    ARRAY(struct record) records;
    ARRAY(struct run) runs;
    ARRAY(struct job) jobs;
    ARRAY(struct link_input) link_inputs;
    ARRAY(struct diagnostic) diagnostics;
    ARRAY(struct named_launch) launches;
    struct label_list compiled_files; /* their names without folders, as a launch's caller is */
    struct label_list linked_modules; /* those that the compiled files' device links took */
    size_t kernel_count;
    bool saw_text; /* the input held more than white space */
    bool has_log;
    bool is_from_command; /* ptxstat ran the build, so the verbose flags were on */
};

struct batch *batch_create(void);
void batch_destroy(struct batch *batch);

/* Each returns the index of what it added. A run belongs to the last job. */
uint32_t batch_add_run(struct batch *batch, enum tool tool, const struct atom *target);
/* The record is a kernel's, and counts as cut off until it is given figures. */
uint32_t batch_add_record(struct batch *batch, uint32_t run, const struct atom *name);
/* It stands after all that the batch has so far, in the last job. Valid until the next. */
struct diagnostic *batch_add_diagnostic(struct batch *batch, enum diagnostic_kind kind,
                                        bool is_error, const struct atom *text);

/* The flags are by record. No launch may belong to one that is removed. */
void batch_remove_records(struct batch *batch, const bool *is_removed);

const struct figures *batch_keep_figures(struct batch *batch, struct figures figures,
                                         const struct banks *banks);
/* Either may be NULL. */
bool figures_are_equal(const struct figures *one, const struct figures *other);
/* NULL for empty text. */
const struct atom *batch_keep_label(struct batch *batch, struct slice text);

/* A command names an object from its own folder, so a recursive make may show several under one
 * name. Then each needs a link. Other products, such as CMake's targets, have many compiles. */
bool is_product_linked(const struct atom *product, struct product_tally tally);

const struct run *run_of(const struct batch *batch, const struct record *record);
const struct job *job_of(const struct batch *batch, const struct record *record);

#endif
