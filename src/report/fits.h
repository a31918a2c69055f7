/* On which architectures a build's shared memory fits. A build answers only for those that no other
 * build of its kernel is nearer to, so two builds never contradict each other. */
#ifndef PTXSTAT_REPORT_FITS_H
#define PTXSTAT_REPORT_FITS_H

#include "gpu/placement.h"
#include "model/builds.h"
#include "model/program.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A bit for each row of arch_table(). */
typedef uint64_t arch_set;

/* The architectures that another build than the program's entry at that index answers for. */
arch_set archs_of_other_builds(struct builds *builds, const struct program *program, size_t index);

enum fit_answer {
    ANSWER_FITS, /* as it is launched, which may be with an opt-in */
    ANSWER_NEEDS_OPT_IN,
    ANSWER_ONLY_AS_DYNAMIC, /* there is room, but the toolchain refused that much static memory */
    ANSWER_CANNOT_FIT,
    ANSWER_UNKNOWN,
    /* The rest say why there is no answer. */
    ANSWER_OTHER_BUILD,
    ANSWER_OTHER_LAUNCH, /* this launch is not meant for that architecture */
    ANSWER_COUNT
};

struct fit_answers {
    arch_set archs[ANSWER_COUNT]; /* each architecture is under one answer */
};

struct fit_answers fit_on_each(struct placement placement, arch_set other_builds);

#endif
