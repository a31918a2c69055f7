/* Shortens a demangled name to what tells one kernel from another. */
#ifndef PTXSTAT_NAMES_SHORT_NAME_H
#define PTXSTAT_NAMES_SHORT_NAME_H

#include "base/buffer.h"
#include "base/pool.h"
#include "base/slice.h"
#include "names/demangle.h"

#include <stddef.h>

/* Appends the name without namespaces, parameters, casts and wrappers. */
void append_short_name(struct buffer *text, struct slice demangled);
/* The same in less time, as it never demangles the parameters; so they may even be damaged. It
 * replaces the text of `qualified` by the name with its namespaces. */
void append_short_name_of(struct buffer *text, struct buffer *qualified,
                          const struct atom *mangled);
/* Cuts the template arguments short before it cuts the name itself. */
void append_clipped_name(struct buffer *text, struct slice name, size_t width);
/* Appends the signature if it fits `width`, and else a short name that does. */
void append_label(struct buffer *text, struct demangler *demangler, const struct atom *name,
                  size_t width);

#endif
