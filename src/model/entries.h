/* The model's last step: makes one entry of the drafts that agree. */
#ifndef PTXSTAT_MODEL_ENTRIES_H
#define PTXSTAT_MODEL_ENTRIES_H

#include "base/threads.h"
#include "model/drafts.h"
#include "model/program.h"

/* Writes the program's entries, launches and notes. */
void list_entries(struct program *program, const struct model_steps *steps,
                  struct threads *threads);

#endif
