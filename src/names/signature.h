/* Takes a demangled name apart. */
#ifndef PTXSTAT_NAMES_SIGNATURE_H
#define PTXSTAT_NAMES_SIGNATURE_H

#include "base/slice.h"

#include <stdbool.h>

struct slice without_return_type(struct slice demangled);

/* The parts of `void ns::gemm<float, 3>(float*, int)`. */
struct signature {
    struct slice qualified;  /* ns::gemm<float, 3> */
    struct slice family;     /* ns::gemm */
    struct slice base;       /* gemm */
    struct slice arguments;  /* float, 3 */
    struct slice parameters; /* float*, int */
    bool has_parameters;     /* false for a C name, which does not tell */
};

struct signature signature_of(struct slice demangled);
struct signature signature_of_qualified_name(struct slice name);
/* Takes the first item off a list that commas divide. False when none is left. */
bool take_list_item(struct slice *list, struct slice *item);
/* The bytes that the arguments take, or UNKNOWN if a type's size is. */
int argument_bytes(const struct signature *signature, int pointer_size);

#endif
