/* The forms of a function's name. */
#ifndef PTXSTAT_NAMES_H
#define PTXSTAT_NAMES_H

#include "ptxstat/text.h"

/* A short name can expand exponentially. Past either bound it stays mangled. */
enum { MAX_DEMANGLED_LENGTH = 1 << 20, MAX_EXPANSION = 256 };

/* Remembers its last answer, as the entries of one name stand together. Starts zeroed. */
struct demangler {
    const char *last; /* by address: pass pooled names, or call demangle_into() */
    struct buffer text;
};

/* Valid until the next call. A name that is not mangled comes back as it is. */
struct slice demangle(struct demangler *demangler, const char *name);
/* Replaces the buffer's text. */
void demangle_into(struct buffer *text, const char *name);
void demangler_release(struct demangler *demangler);

/* Without the `__nv_static_...` that relocatable code puts before a file's own functions. */
const char *without_static_prefix(const char *name);
/* Replaces the buffer's text by the name without what differs from one build to the next. */
void normalise_name(struct buffer *normal, const char *name);

/* The start of a mangled name, before any template arguments or parameters: `_ZN2ns4gemm`. */
struct slice mangled_family(const char *name);

enum { NAME_ID_LENGTH = 7 };

/* Hexadecimal digits that stay the same from build to build. */
struct number_text name_id(const char *name);

struct slice without_void(struct slice demangled);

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
/* Takes the first item off a list that commas divide. False when none is left. */
bool take_list_item(struct slice *list, struct slice *item);
/* The bytes that the arguments take, or UNKNOWN if a type's size is. */
int argument_bytes(const struct signature *signature, int pointer_size);

/* Appends the name without namespaces, parameters, casts and wrappers. */
void append_short_name(struct buffer *text, struct slice demangled);
/* Cuts the template arguments short before it cuts the name itself. */
void append_clipped_name(struct buffer *text, struct slice name, size_t width);
/* Appends the signature if it fits `width`, and else a short name that does. */
void append_label(struct buffer *text, struct demangler *demangler, const char *name, size_t width);

#endif
