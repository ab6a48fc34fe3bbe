#include "ordering/fill_order.h"

#ifdef STRATA_WITH_SCOTCH
#include <pthread.h>
#include <stdio.h>

/* It needs stdio.h first. */
#include <scotch.h>

/* Scotch's order depends on its threads, so their number follows from the graph alone. */
enum { THREADS = 8, LEAST_NODES_FOR_THREADS = 4096 };

/* A node with more than this times sqrt(nodes) neighbours goes last, as in AMD. */
static const double dense_factor = 10;

/* Of the two parts that a separator leaves, as in Scotch's default. */
static const double imbalance = 0.2;

typedef struct {
    Csr graph;
    int32_t *order;
    bool failed;
} Job;

static bool order_in_context(Job *job, SCOTCH_Context *context, SCOTCH_Graph *plain,
                             SCOTCH_Graph *bound, SCOTCH_Strat *strategy)
{
    const Csr graph = job->graph;
    if (SCOTCH_contextOptionSetNum(context, SCOTCH_OPTIONNUMDETERMINISTIC, 1) != 0 ||
        SCOTCH_contextRandomClone(context) != 0) {
        return false;
    }
    SCOTCH_contextRandomSeed(context, 1);
    /* This is the default strategy. Left to build it, Scotch crashes if it has no memory to. */
    if (SCOTCH_stratGraphOrderBuild(strategy, SCOTCH_STRATQUALITY, 0, imbalance) != 0) {
        return false;
    }
    return SCOTCH_contextThreadSpawn(context, graph.rows < LEAST_NODES_FOR_THREADS ? 1 : THREADS,
                                     NULL) == 0 &&
           SCOTCH_graphBuild(plain, 0, graph.rows, graph.offsets, NULL, NULL, NULL, graph.nnz,
                             graph.columns, NULL) == 0 &&
           SCOTCH_contextBindGraph(context, plain, bound) == 0 &&
           SCOTCH_graphOrder(bound, strategy, NULL, job->order, NULL, NULL, NULL) == 0;
}

/* Scotch may pin the calling thread to a core, so it runs on a thread of its own. */
static void *run_job(void *argument)
{
    Job *job = argument;
    SCOTCH_Context context;
    SCOTCH_Graph plain;
    SCOTCH_Graph bound;
    SCOTCH_Strat strategy;
    if (SCOTCH_contextInit(&context) != 0) {
        job->failed = true;
        return NULL;
    }
    SCOTCH_graphInit(&plain);
    SCOTCH_graphInit(&bound);
    SCOTCH_stratInit(&strategy);
    job->failed = !order_in_context(job, &context, &plain, &bound, &strategy);
    SCOTCH_stratExit(&strategy);
    SCOTCH_graphExit(&bound);
    SCOTCH_graphExit(&plain);
    SCOTCH_contextExit(&context);
    return NULL;
}

strata_status order_by_dissection(Arena *scratch, Csr graph, int32_t *order)
{
    int32_t *labels = HOST_ARRAY_IN(scratch, int32_t, graph.rows);
    int32_t *nodes = HOST_ARRAY_IN(scratch, int32_t, graph.rows);
    TRY(arena_status(scratch));
    const double dense = dense_factor * sqrt(graph.rows);
    int32_t kept = 0;
    for (int32_t node = 0, last = graph.rows; node < graph.rows; node++) {
        const bool is_dense = row_length(graph, node) > dense;
        labels[node] = is_dense ? -1 : kept;
        *(is_dense ? &order[--last] : &nodes[kept++]) = node;
    }
    if (kept == 0) {
        return STRATA_OK;
    }
    Job job = {.graph = graph, .order = order};
    if (kept < graph.rows) {
        TRY(adjacency_create(scratch, graph, (NodeLabels){kept, labels, labels, NULL}, &job.graph));
    }
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_job, &job) != 0 || pthread_join(thread, NULL) != 0 ||
        job.failed) {
        return FAIL(STRATA_ERROR_OUT_OF_MEMORY,
                    "out of host memory or threads for nested dissection");
    }
    for (int32_t k = 0; k < kept; k++) {
        order[k] = nodes[order[k]];
    }
    return STRATA_OK;
}

#else

/* NOLINTNEXTLINE(readability-non-const-parameter): with the library, it is written. */
strata_status order_by_dissection(Arena *scratch, Csr graph, int32_t *order)
{
    (void)scratch;
    (void)graph;
    (void)order;
    return FAIL(STRATA_ERROR_UNSUPPORTED,
                "this build has no nested dissection; install Scotch 7 (libscotch-dev) and build "
                "again, or name another ordering");
}

#endif
