/* What the check found. Every report is written from this. */
#ifndef PTXSTAT_CHECK_OUTCOME_H
#define PTXSTAT_CHECK_OUTCOME_H

#include "base/memory.h"
#include "base/pool.h"
#include "baseline/comparison.h"
#include "check/catalogue.h"
#include "gpu/gpu.h"
#include "gpu/launch.h"
#include "gpu/placement.h"
#include "model/program.h"
#include "model/status.h"
#include "policy/plan.h"
#include "policy/policy.h"

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum resource {
    RESOURCE_NONE,
    RESOURCE_SMEM,
    RESOURCE_CMEM,
    RESOURCE_PARAMS,
    RESOURCE_REGISTERS,
    RESOURCE_SPILL,
    RESOURCE_STACK,
    RESOURCE_OCCUPANCY
};

/* NULL for RESOURCE_NONE. */
const char *resource_name(enum resource resource);

/* How one entry fared, on its own target or on one GPU of --run-on. */
struct result {
    const struct entry *entry; /* the program's, or the comparison's completed copy */
    const struct launch_set *launches;
    const struct gpu *gpu; /* NULL for its own target */
    uint32_t first_visit;  /* see visits_of() */
    uint8_t visit_count;
    uint8_t status; /* an enum status */
    bool is_selected : 1;
    bool is_function : 1; /* as its entry says, which a walk in sorted order need then not fetch */
    bool stands_in : 1;   /* that GPU would compile PTX, and get other figures than these */
};

/* With the launch that it shows. */
struct placement placement_of(const struct result *result);

/* One with no capacity is a view of results that lie elsewhere. */
struct result_list {
    struct result *items;
    size_t count, capacity;
};

/* A bit for each GPU of --run-on, in its order. */
typedef uint64_t gpu_set;
#define EVERY_GPU UINT64_MAX
static_assert(MAX_GPUS <= 64, "a gpu_set has a bit for each");

struct gpu_verdict {
    const struct gpu *gpu;
    size_t machine_code, ptx, neither; /* kernels, by what it would load of them */
    size_t errors, warnings;
    bool passed;
};

struct finding {
    enum rule rule;
    enum status severity;
    enum resource resource;
    const struct result *result; /* NULL if it is about no entry */
    const struct atom *name;     /* of a function; may be NULL */
    const char *target, *source; /* each may be NULL */
    const char *built_for;   /* the entry's own target, where the finding is about another GPU */
    int64_t line;            /* in that source; 0 if it is unknown */
    const struct arch *away; /* the GPU that it is about, unless that is the entry's own */
    gpu_set gpus;            /* whose verdicts it counts against */
    bool cannot_be_lowered;  /* by any policy */
    bool has_common_cause;   /* it would hit any kernel alike, so reports fold all such into one */
    int64_t used, limit;     /* each may be UNKNOWN */
    const char *problem;     /* with a name, what follows it: "needs 53,152 bytes ..." */
    const char *detail;      /* may be NULL */
    const char *help;
};

enum exit_status { EXIT_PASSED = 0, EXIT_FAILED = 1, EXIT_UNUSABLE = 2 };

struct summary {
    size_t kernels, errors, warnings;
    /* The rest count kernels, for the verdict's sentence and its caveats. A count that is added
     * here needs a line in move_counts(). */
    size_t launched;      /* with a dynamic size of their own */
    size_t static_only;   /* that may use dynamic shared memory, with no size known */
    size_t assumed_whole; /* under a budget, in code that could be relocatable unseen */
    size_t dropped;       /* by the linker */
    size_t not_rebuilt;   /* of the baseline, from sources that this build did not compile */
    size_t picked;        /* by a library for its GPU, so a GPU of --run-on was not held to them */
    size_t narrow;        /* that cannot have the largest block, and have no bound or launch */
    /* The first few narrow ones, without repeats. The rest are NULL. */
    const struct atom *narrow_names[3];
    enum exit_status exit_status;
};

/* Why the check could not be made. */
struct obstacle {
    const char *cause; /* NULL if it could */
    const char *cure;  /* NULL if the cause holds it */
};

struct outcome {
    const struct plan *plan;
    const struct comparison *comparison; /* NULL without a baseline */
    struct result_list results;          /* one for each entry of the program, in its order */
    struct result_list visits;           /* one for each kernel and GPU of --run-on that loads it */
    ARRAY(struct gpu_verdict) gpus;
    ARRAY(struct finding) findings;
    struct summary summary;
    struct obstacle obstacle;
    /* These own the texts of the findings, and the launches of the visits. */
    struct pool *values;
    ARRAY(struct pool *) values_of_parts;
};

void outcome_release(struct outcome *outcome);

/* An entry's results on the GPUs of --run-on. */
struct result_list visits_of(const struct outcome *outcome, const struct result *result);
/* An error, or under --strict a warning. */
bool fails_the_check(const struct outcome *outcome, const struct finding *finding);

#endif
