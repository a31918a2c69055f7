#include "report/repository.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/chains.h"
#include "base/error.h"
#include "base/file.h"
#include "base/labels.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/pool.h"
#include "base/slice.h"

#include <fts.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct repository {
    char *working_folder, *root; /* absolute, with no links; the root ends with a slash */
    pthread_mutex_t lock;        /* guards everything below it */
    struct pool *paths;          /* from the root */
    struct pool *file_names;     /* NULL until the files are listed */
    struct chains paths_by_name;
    struct pool *searched;               /* paths from a log */
    ARRAY(struct label_list) candidates; /* by the id of such a path: the files that fit it */
    struct pool *questions; /* a path that several fit, a zero byte and an identifier */
    struct label_list answers;
    struct buffer question;
};

/* In a container with no git, GitHub checks a repository out without its .git. */
static char *root_around(const char *folder)
{
    char *found = repository_root(folder);
    const char *workspace = getenv("GITHUB_WORKSPACE");
    struct buffer root = {0};
    buffer_printf(&root, "%s/.git", found);
    bool has_git = access(root.text, F_OK) == 0;
    buffer_truncate(&root, 0);
    buffer_printf(&root, "%s/", workspace ? workspace : "");
    if (has_git || root.length == 1 || !slice_starts_with(slice_of(folder), root.text)) {
        buffer_truncate(&root, 0);
        buffer_printf(&root, "%s/", strcmp(found, "/") == 0 ? "" : found);
    }
    free(found);
    return root.text;
}

struct repository *repository_create(void)
{
    struct repository *repository = allocate(1, sizeof *repository);
    char *folder = getcwd(NULL, 0);
    /* A working folder that was deleted has no name, and nothing lies below /dev/null. */
    repository->working_folder = folder ? folder : allocated(strdup("/dev/null"));
    repository->root = root_around(repository->working_folder);
    pthread_mutex_init(&repository->lock, NULL);
    repository->paths = pool_create();
    repository->searched = pool_create();
    repository->questions = pool_create();
    return repository;
}

void repository_destroy(struct repository *repository)
{
    free(repository->working_folder);
    free(repository->root);
    pthread_mutex_destroy(&repository->lock);
    pool_destroy(repository->paths);
    if (repository->file_names)
        pool_destroy(repository->file_names);
    chains_release(&repository->paths_by_name);
    pool_destroy(repository->searched);
    FOR_EACH (struct label_list, files, repository->candidates)
        free(files->items);
    free(repository->candidates.items);
    pool_destroy(repository->questions);
    free(repository->answers.items);
    free(repository->question.text);
    free(repository);
}

/* The file that a path leads to from that folder, if it lies in the repository and a report can
 * print its name. */
static const struct atom *file_at(struct repository *repository, const char *folder,
                                  const char *path)
{
    struct buffer joined = {0};
    buffer_printf(&joined, "%s/%s", path[0] == '/' ? "" : folder, path);
    char *real = realpath(joined.text, NULL);
    const struct atom *file = NULL;
    struct stat status;
    if (real && slice_starts_with(slice_of(real), repository->root) && stat(real, &status) == 0 &&
        S_ISREG(status.st_mode)) {
        const char *inside = real + strlen(repository->root);
        file = pool_text(repository->paths, slice_of(inside));
        file = strcmp(file->text, inside) == 0 ? file : NULL;
    }
    free(real);
    free(joined.text);
    return file;
}

/* Hidden folders hold copies and tools, such as .git and .venv. */
static void list_files(struct repository *repository)
{
    char *roots[] = {repository->root, NULL};
    FTS *tree =
        allocated(fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV, NULL));
    size_t above = strlen(repository->root);
    repository->file_names = pool_create();
    for (FTSENT *file; (file = fts_read(tree));) {
        if (file->fts_level == FTS_ROOTLEVEL || file->fts_info == FTS_DP)
            continue;
        if (file->fts_info != FTS_D)
            chains_add(
                &repository->paths_by_name,
                pool_atom(repository->file_names, file->fts_name, file->fts_namelen)->id,
                pool_atom(repository->paths, file->fts_path + above, file->fts_pathlen - above)
                    ->id);
        else if (file->fts_name[0] == '.')
            fts_set(tree, file, FTS_SKIP);
    }
    fts_close(tree);
}

static void add_candidate(struct label_list *candidates, const struct atom *file)
{
    FOR_EACH (const struct atom *const, known, *candidates)
        if (*known == file)
            return;
    if (file)
        APPEND(*candidates, file);
}

/* Adds each file whose path has that ending, which starts with a slash. */
static void add_files_ending(struct label_list *candidates, struct repository *repository,
                             const char *ending)
{
    if (!repository->file_names)
        list_files(repository);
    const struct atom *name = pool_find(repository->file_names, slice_file_name(slice_of(ending)));
    if (!name)
        return;
    FOR_CHAIN (link, &repository->paths_by_name, name->id) {
        struct slice path = atom_slice(pool_at(repository->paths, link->value));
        if (slice_ends_with(path, ending) || slice_equals(path, ending + 1))
            add_candidate(candidates, file_at(repository, repository->root, path.text));
    }
}

/* Another machine kept the repository in another folder, so the path from the root is an ending of
 * its path. A path that exists here means that file, and no namesake. */
static const struct atom *file_of_whole_path(struct repository *repository, const char *path)
{
    if (access(path, F_OK) == 0)
        return file_at(repository, "", path);
    const struct atom *file = NULL;
    for (const char *slash = path; slash && !file; slash = strchr(slash + 1, '/'))
        file = file_at(repository, repository->root, slash + 1);
    return file;
}

static bool has_word(struct slice text, struct slice word)
{
    const char *end = slice_end(text);
    for (const char *at = text.text; (at = memmem(at, (size_t)(end - at), word.text, word.length));
         at++)
        if ((at == text.text || !is_word_char(at[-1])) &&
            (at + word.length == end || !is_word_char(at[word.length])))
            return true;
    return false;
}

/* A file that cannot be read cannot be ruled out. */
static bool may_hold(const struct repository *repository, const struct atom *file,
                     struct slice identifier)
{
    struct buffer path = {0}, text = {0};
    struct error error = {0};
    buffer_printf(&path, "%s%s", repository->root, file->text);
    buffer_truncate(&text, 0);
    bool holds = !read_file(path.text, append_to_buffer, &text, &error) ||
                 has_word(buffer_slice(&text), identifier);
    free(path.text);
    free(text.text);
    return holds;
}

static const struct atom *only_fit(const struct repository *repository,
                                   const struct label_list *candidates, struct slice identifier)
{
    const struct atom *fit = NULL;
    size_t count = 0;
    FOR_EACH (const struct atom *const, file, *candidates)
        if (identifier.length == 0 || may_hold(repository, *file, identifier)) {
            fit = *file;
            count++;
        }
    return count == 1 ? fit : NULL;
}

/* Even a file that lies right there may not be the one, as the build may have changed folder. */
static void add_files_of_relative_path(struct label_list *candidates, struct repository *repository,
                                       const char *path)
{
    struct buffer ending = {0};
    buffer_add(&ending, "/");
    append_relative_path(&ending, path, "/");
    add_candidate(candidates, file_at(repository, repository->working_folder, path));
    add_files_ending(candidates, repository, ending.text);
    /* CMake names the object of a source outside its folders by the source's whole path. */
    if (candidates->count == 0)
        add_candidate(candidates, file_at(repository, "", ending.text));
    free(ending.text);
}

static struct label_list search(struct repository *repository, const char *written)
{
    char *path = allocated(strdup(written));
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    bool has_drive = is_letter(path[0]) && slice_starts_with(slice_of(path + 1), ":/");
    const char *start = has_drive ? path + strlen("C:") : path;
    struct label_list candidates = {0};
    if (start[0] == '/')
        add_candidate(&candidates, file_of_whole_path(repository, start));
    else
        add_files_of_relative_path(&candidates, repository, start);
    free(path);
    return candidates;
}

static const struct atom *choose(struct repository *repository, const struct label_list *candidates,
                                 const char *path, struct slice identifier)
{
    if (candidates->count <= 1)
        return candidates->count == 1 ? candidates->items[0] : NULL;
    struct buffer *question = &repository->question;
    buffer_truncate(question, 0);
    buffer_append(question, (struct slice){path, strlen(path) + 1});
    buffer_append(question, identifier);
    size_t id = pool_atom(repository->questions, question->text, question->length)->id;
    if (id == repository->answers.count)
        APPEND(repository->answers, only_fit(repository, candidates, identifier));
    return repository->answers.items[id];
}

const char *repository_search(struct repository *repository, const char *path,
                              struct slice identifier)
{
    pthread_mutex_lock(&repository->lock);
    size_t id = pool_atom(repository->searched, path, strlen(path))->id;
    if (id == repository->candidates.count)
        APPEND(repository->candidates, search(repository, path));
    const struct atom *file =
        choose(repository, &repository->candidates.items[id], path, identifier);
    pthread_mutex_unlock(&repository->lock);
    return atom_text(file);
}

static const char *file_from(struct repository *repository, const char *folder, const char *path)
{
    pthread_mutex_lock(&repository->lock);
    const struct atom *file = file_at(repository, folder, path);
    pthread_mutex_unlock(&repository->lock);
    return atom_text(file);
}

const char *repository_file_of_place(struct repository *repository, const char *path)
{
    const char *file = file_from(repository, repository->root, path);
    return file ? file : repository_search(repository, path, slice_of(""));
}

const char *repository_file_nearby(struct repository *repository, const char *path)
{
    return file_from(repository, repository->working_folder, path);
}
