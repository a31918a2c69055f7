/* A cubin is an ELF file of machine code for one target. This reads what each of its functions
 * needs of a GPU, in the terms that `ptxas -v` uses. */
#ifndef PTXSTAT_INPUT_BINARY_CUBIN_H
#define PTXSTAT_INPUT_BINARY_CUBIN_H

#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/banks.h"
#include "gpu/bounds.h"
#include "gpu/target.h"
#include "input/batch.h"

#include <stdbool.h>
#include <stddef.h>

/* Its atoms are in the cubin's pool. */
struct cubin_function {
    const struct atom *name;
    struct figures figures; /* of a kernel, as are the banks */
    struct banks banks;
    struct frame frame;
    struct bounds bounds;
    struct place place;
    size_t first_site, site_count; /* among the cubin's */
    bool is_kernel, may_use_dynamic_smem, has_unbounded_stack;
    bool is_in_last_kernel; /* it lies in the code of the nearest kernel before it */
};

/* It keeps no pointer into the bytes, which may be a hundred times its size. */
struct cubin {
    struct pool *pool;
    struct banks banks; /* those that all its kernels share */
    bool is_relocatable;
    bool names_only_ptxas; /* as the tool that made it; an older cubin names none */
    ARRAY(struct cubin_function) functions; /* every kernel, and the others that spill */
    ARRAY(struct spill_site) sites;         /* each function's are sorted, one for each line */
};

bool is_cubin(struct slice start);
/* Of a cubin that stands alone; a fatbin names the targets of its own. */
bool read_cubin_target(struct slice bytes, struct target *target, struct error *error);
/* The cubin starts zeroed, and must be released even if this fails. */
bool read_cubin(struct cubin *cubin, struct slice bytes, struct error *error);
void cubin_release(struct cubin *cubin);

#endif
