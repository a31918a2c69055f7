/* Turns a mangled name into the one in the source. */
#ifndef PTXSTAT_NAMES_DEMANGLE_H
#define PTXSTAT_NAMES_DEMANGLE_H

#include "base/buffer.h"
#include "base/pool.h"
#include "base/slice.h"

/* A short name can expand exponentially. Past either bound it stays mangled. */
enum { MAX_DEMANGLED_LENGTH = 1 << 20, MAX_EXPANSION = 256 };

/* Remembers its last answer, as the entries of one name stand together. Starts zeroed. */
struct demangler {
    const struct atom *last;
    struct buffer text;
};

/* Valid until the next call. A name that is not mangled comes back as it is. */
struct slice demangle(struct demangler *demangler, const struct atom *name);
/* Replaces the buffer's text. */
void demangle_into(struct buffer *text, const char *name);
/* The same without a return type and parameters, in half the time. False if it stays as it is. */
bool demangle_qualified_name(struct buffer *text, const char *name);
void demangler_release(struct demangler *demangler);

#endif
