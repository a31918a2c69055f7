/* Makes a draft of an entry from each record, with the link that finishes it. A name's drafts need
 * nothing of another name's, so threads share the work, each with a drafter of its own. */
#ifndef PTXSTAT_MODEL_DRAFTS_H
#define PTXSTAT_MODEL_DRAFTS_H

#include "base/pool.h"
#include "model/attribution.h"
#include "model/finality.h"
#include "model/launch_join.h"
#include "model/links.h"
#include "model/meaning.h"
#include "model/program.h"

#include <stdbool.h>
#include <stddef.h>

/* What the earlier steps found. */
struct model_steps {
    const struct links *links;
    const struct link_survey *survey;
    const struct attribution *attribution;
    const struct launch_join *join;
    const bool *prints_early_pairs;
};

struct draft {
    struct entry entry;
    struct evidence evidence;
    uint32_t place; /* among its namesakes, while they are sorted */
    bool is_repeat; /* it agrees with the draft before it, so the two are one entry */
};

struct drafts {
    struct draft *items;
    size_t count, capacity;
};

struct drafter;

struct drafter *drafter_create(const struct model_steps *steps);
/* The program takes over what the drafts point to. */
void drafter_destroy(struct drafter *drafter, struct program *program);

/* Replaces the drafter's drafts by those of the names with these ids. */
void draft_names(struct drafter *drafter, size_t first, size_t end);
struct drafts drafts_of(const struct drafter *drafter);

#endif
