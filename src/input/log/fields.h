/* Lists of figures. Fields may come in any order, and unknown ones are passed over. */
#ifndef PTXSTAT_INPUT_LOG_FIELDS_H
#define PTXSTAT_INPUT_LOG_FIELDS_H

#include "input/batch.h"
#include "input/log/lexer.h"

#include <stdbool.h>

struct fields {
    struct figures figures;
    struct banks banks;
    struct frame frame;
};

#define NO_FIELDS ((struct fields){UNKNOWN_FIGURES, {.count = 0}, UNKNOWN_FRAME})

/* Both return false for a list that is torn, or that holds an impossible number. */

/* `16 registers, used 1 barriers, 8+16 bytes smem` */
bool parse_fields(struct lexer *lexer, struct fields *fields);
/* `REG:16 STACK:0 CONSTANT[0]:360` */
bool parse_dump_fields(struct lexer *lexer, struct fields *fields);

#endif
