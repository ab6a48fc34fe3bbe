/* Random settings texts, drawn from the library's own table, and systems that all of them suit. */
#ifndef STRATA_TESTS_PROPERTY_TEXTS_H
#define STRATA_TESTS_PROPERTY_TEXTS_H

#include "property/systems.h"

/* As printf would write it. It is freed after the case. */
__attribute__((format(printf, 1, 2))) char *text_of(const char *format, ...);

/* One of the words, which have spaces between them. */
const char *any_word(const char *words);

/* A dominant matrix of nodes, with a condition of some tens. Each node lies in one field. */
typedef struct {
    HostCsr csr;
    int32_t size; /* Of a node. */
    bool is_hermitian;
    int32_t *fields;
} NodalSystem;

NodalSystem draw_nodal_system(void);

/* In any form, with its fields stated. */
Input hand_over_nodal(NodalSystem system);

/* What a preconditioner is for, and what it may be. */
typedef struct {
    const char *key; /* "precond", or a part's name. */
    int32_t node_size;
    bool is_definite;
    bool has_fields;
    int depth; /* To which parts may nest. */
    bool may_vary;
} Slot;

/* For the whole of the system. */
Slot slot_for(NodalSystem system, bool may_vary);

/* Any kind that suits the slot, with any of its settings. */
const char *draw_precond_text(Slot slot);

/* The same for one kind. */
const char *draw_kind_text(Slot slot, const char *kind);

#endif
