/* A usage is what one function needs of a GPU, once the printed figures have been interpreted. */
#ifndef PTXSTAT_GPU_USAGE_H
#define PTXSTAT_GPU_USAGE_H

#include "base/labels.h"
#include "base/pool.h"
#include "gpu/arch.h"
#include "gpu/banks.h"
#include "gpu/bounds.h"
#include "gpu/target.h"

#include <stddef.h>
#include <stdint.h>

/* How the shared memory was printed. */
enum smem_form {
    SMEM_PLAIN,
    SMEM_WITH_SYSTEM,    /* one number that includes the system's bytes */
    SMEM_EARLY_PAIR,     /* N+M, where N is the total */
    SMEM_LATER_PAIR,     /* N+M, a sum */
    SMEM_UNDECIDED_PAIR, /* N+16, taken as a sum */
    SMEM_MAYBE_SYSTEM,   /* a linker's figure for an unknown target, taken as the user's */
    SMEM_FROM_ERROR,
};

BEGIN_UNPADDED

/* Sizes are in bytes, and any figure may be UNKNOWN. */
struct usage {
    const struct arch *arch;                /* never NULL */
    const struct atom *target;              /* NULL if unknown */
    const struct labels *performance_notes; /* their codes */
    const struct banks *banks;              /* never NULL */
    /* Never NULL. Only a compiled file shows them, and a recorded launch the first. */
    const struct bounds *bounds;
    int32_t registers, barriers;
    int32_t stack, stack_frame, lmem, spill_stores, spill_loads;
    int32_t smem_user;
    int32_t cmem_user, cmem_system, cmem_params, cmem_compiler;
    int32_t printed_smem, printed_smem_second;
    uint16_t smem_form;    /* an enum smem_form */
    uint16_t smem_refused; /* by the toolchain, and no opt-in rescues what does not compile */
    uint16_t is_compiled;  /* so a bound that is 0 is known to be absent */
    uint16_t has_no_dynamic_smem; /* the compiled file rules it out */
};

END_UNPADDED

/* Whether a figure that differs from the baseline's is a change. */
enum comparing {
    COMPARED,
    COMPARED_WITHIN_KIND,      /* unless one side is a log and the other a compiled file */
    COMPARED_APART_FROM_STACK, /* the same, unless it only repeats the change of the stack */
    NOT_COMPARED,              /* it belongs to the whole file, so one table would change all */
};

/* The figures of `struct usage` by their place in a report, for writing, reading and comparing. */
struct usage_field {
    const char *group; /* the JSON object that holds it, or NULL */
    const char *key, *label;
    size_t offset;
    enum comparing comparing;
};

const struct usage_field *usage_fields(size_t *count);
int32_t usage_get(const struct usage *usage, const struct usage_field *field);
void usage_set(struct usage *usage, const struct usage_field *field, int32_t value);
/* With every figure UNKNOWN. */
struct usage usage_for_target(const struct atom *target, const struct arch *arch);
/* An order that no address affects. It is 0 only for equal usages of one program. */
int usage_order(const struct usage *one, const struct usage *other);
/* Its number is 0 if the target is unknown. */
struct target usage_target(const struct usage *usage);
/* The larger of stores and loads. */
int32_t usage_spill(const struct usage *usage);
/* Stack and local memory together. */
int32_t usage_local(const struct usage *usage);

#endif
