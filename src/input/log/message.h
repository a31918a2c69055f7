/* One statement of the log, as the grammar recognised it. */
#ifndef PTXSTAT_INPUT_LOG_MESSAGE_H
#define PTXSTAT_INPUT_LOG_MESSAGE_H

#include "base/slice.h"
#include "input/batch.h"
#include "input/log/lexer.h"

#include <stdbool.h>

enum message_kind {
    /* The resources that ptxas and nvlink list. These come first. */
    MESSAGE_MODULE,
    MESSAGE_KERNEL,
    MESSAGE_PROPERTIES,
    MESSAGE_FRAME,
    MESSAGE_USED,
    MESSAGE_LINKED_USED,
    MESSAGE_TIMING,
    /* Their other messages. */
    MESSAGE_HEADER, /* only inside the grammar, which reads on to find the real kind */
    MESSAGE_DIAGNOSTIC,
    MESSAGE_DAMAGED,
    /* cuobjdump. */
    MESSAGE_DUMP_SECTION,
    MESSAGE_DUMP_TARGET,
    MESSAGE_DUMP_OPTIONS,
    MESSAGE_DUMP_COMPRESSED,
    MESSAGE_DUMP_USAGE,
    MESSAGE_DUMP_COMMON,
    MESSAGE_DUMP_FUNCTION,
    MESSAGE_DUMP_FIGURES,
    /* A text cubin. The one that begins it comes first. */
    MESSAGE_CUBIN_TARGET,
    MESSAGE_CUBIN_CODE,
    MESSAGE_CUBIN_NAME,
    MESSAGE_CUBIN_LMEM,
    MESSAGE_CUBIN_SMEM,
    MESSAGE_CUBIN_REGISTERS,
    MESSAGE_CUBIN_BARRIERS,
    MESSAGE_CUBIN_BANK,
    MESSAGE_CUBIN_BANK_BYTES,
    /* The build around it. These come last. */
    MESSAGE_COMMAND,
    MESSAGE_CLANG_OPTION,
    MESSAGE_STEP,
    MESSAGE_BUILDING,
    MESSAGE_DEVICE_LINK,
    MESSAGE_STRAY_FIELD,
    MESSAGE_COMPILE_ERROR,
    MESSAGE_BUILD_ABORTED,
    MESSAGE_BUILD_STOPPED,
    MESSAGE_SIGNAL, /* a shell's word for one, which must end its line */
    MESSAGE_CLIPPED,
    MESSAGE_OUT_OF_SMEM,
    MESSAGE_KIND_COUNT
};

/* It lists resources, as nearly every line of a large log does. */
static inline bool is_listing(enum message_kind kind)
{
    return kind <= MESSAGE_TIMING;
}

/* Only the rest of its line shows whether a header starts a listing. */
static inline bool may_be_listing(enum message_kind kind)
{
    return is_listing(kind) || kind == MESSAGE_HEADER;
}

/* Its words can be part of a prefix, so it counts only on a line that has no other message. */
static inline bool is_of_the_build(enum message_kind kind)
{
    return kind >= MESSAGE_COMMAND;
}

/* Its words are common ones, so it counts only once a text cubin has begun. */
static inline bool is_inside_cubin(enum message_kind kind)
{
    return kind > MESSAGE_CUBIN_TARGET && !is_of_the_build(kind);
}

struct message {
    enum message_kind kind;
    enum tool tool;
    enum diagnostic_kind diagnostic;
    bool is_error;
    struct slice code; /* of a diagnostic, such as C7510; may be empty */
    struct slice line;
    const char *start; /* of the message within the line */
    const char *body;  /* after its header, if it has one */
    struct lexer rest; /* what follows the pattern; a parser consumes what is its own */
    struct captures captures;
    bool unterminated; /* the input ends here, without a newline */
};

#endif
