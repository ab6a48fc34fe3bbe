/* A row's part in finding aggregates, and the pattern of P. In the order of use.
 *
 * Two rows are linked if their coupling is strong for both. The roots are a distance-2 maximal
 * independent set of the links (Bell, Dalton and Olson 2012), found by rounds of Luby's algorithm
 * (1986) with a hash of the row number as the priority, so the result depends on no timing. An
 * aggregate is a root, the rows linked to it, and those that then join by their strongest coupling.
 */
#ifndef STRATA_COMMON_MULTIGRID_AGGREGATION_ROWS_H
#define STRATA_COMMON_MULTIGRID_AGGREGATION_ROWS_H

#include "common/multigrid/views.h"
#include "common/row_team.h"
#include "common/scalar.h"

/* A row whose other entries sum to less than this part of its diagonal needs no coarse level. */
#define DOMINATED_PART 0.2

enum { HUB_ENTRIES = 4096 };

/* A label is this bit with the row of a root, or a candidate's priority, or 0 for neither. */
#define ROOT_BIT 0x80000000U

HOST_DEVICE uint32_t root_label(int32_t row)
{
    return ROOT_BIT | (uint32_t)row;
}

HOST_DEVICE bool is_candidate(uint32_t label)
{
    return label != 0 && label < ROOT_BIT;
}

/* Each operation permutes the 31-bit numbers and keeps 0, so priorities differ and none is 0. */
HOST_DEVICE uint32_t root_priority(int32_t row)
{
    uint32_t bits = ((uint32_t)row + 1) * 0x9E3779B1U & ~ROOT_BIT;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA6BU & ~ROOT_BIT;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U & ~ROOT_BIT;
    return bits ^ (bits >> 16);
}

/* A key that orders items by coupling. Those that differ by rounding alone go by the item. */
HOST_DEVICE uint64_t ranked_item(double coupling, uint32_t item)
{
    return (key_of_number(coupling) & ~(uint64_t)UINT32_MAX) | item;
}

/* A hub is a root from the start, has no links, and takes its aggregate's value alone. So no pass
 * here has to wait for one team to walk along it. */
HOST_DEVICE bool is_hub(Csr a, int32_t row)
{
    return row_length(a, row) > HUB_ENTRIES;
}

HOST_DEVICE uint32_t couplings_end(RowTeam team, Csr a)
{
    return is_hub(a, team.row) ? 0 : team_end(team, a);
}

HOST_DEVICE bool same_component(const Level *level, int32_t row, int32_t column)
{
    return level->components == NULL || level->components[row] == level->components[column];
}

/* The phase that makes the diagonal positive. A graph of strengths has no weights, and needs none.
 */
HOST_DEVICE Number diagonal_sign(const Level *level, int32_t row)
{
    return level->weights != NULL ? phase(level->a.type, load(level->a.type, level->weights, row))
                                  : make_number(1, 0);
}

/* Positive for an entry that pulls two unknowns of one kind together: its sign is not the
 * diagonal's. */
HOST_DEVICE double coupling_of(const Level *level, int32_t row, Number sign, uint32_t e)
{
    const double coupling =
        -real_part(times(level->a.type, sign, load(level->a.type, level->a.values, e)));
    return same_component(level, row, level->a.csr.columns[e]) ? coupling : 0;
}

/* Whether a diagonal dominates so, judged by the magnitudes of the row's scale and weight. */
HOST_DEVICE bool outweighs_row(double scale, double weight)
{
    return (1 + DOMINATED_PART) * (weight / scale) >= scale;
}

/* The weight sums the row of A, even where the level's matrix is A^T or A + A^T. */
HOST_DEVICE bool is_dominated(const Level *level, int32_t row)
{
    return outweighs_row(load_magnitude(level->a.type, level->scales, row),
                         load_magnitude(level->a.type, level->weights, row));
}

HOST_DEVICE void find_strongest(const Level *level, const Coarsening *work, RowTeam team)
{
    const Sparse a = level->a;
    const Number sign = diagonal_sign(level, team.row);
    double strongest = 0;
    double excess = 0;
    for (uint32_t e = team_first(team, a.csr), end = couplings_end(team, a.csr); e < end;
         e += team.size) {
        const double size = load_magnitude(a.type, a.values, e);
        excess += a.csr.columns[e] == team.row ? -DOMINATED_PART * size : size;
        const double coupling = coupling_of(level, team.row, sign, e);
        strongest = coupling > strongest ? coupling : strongest;
    }
    strongest = number_of_key(team_max(team, key_of_number(strongest)));
    excess = team_sum(team, excess);
    if (leads_team(team)) {
        const bool is_smoothed =
            level->is_unsymmetric ? is_dominated(level, team.row) : !(excess > 0);
        store(a.type, work->strongest, team.row, is_smoothed ? 0 : strongest);
    }
}

/* Each member moves its links up to its first places, so that the rounds need not read a long row's
 * weak entries. Also makes every row with a link a candidate. */
HOST_DEVICE void find_links(const Level *level, const Coarsening *work, RowTeam team)
{
    const Sparse a = level->a;
    const Number sign = diagonal_sign(level, team.row);
    const double own = load_real(a.type, work->strongest, team.row);
    uint32_t place = team_first(team, a.csr);
    for (uint32_t e = team_first(team, a.csr), end = couplings_end(team, a.csr); e < end;
         e += team.size) {
        const int32_t column = a.csr.columns[e];
        const double other = load_real(a.type, work->strongest, column);
        const double coupling = coupling_of(level, team.row, sign, e);
        const bool is_link =
            own > 0 && other > 0 && coupling > work->strong_part * fmax(own, other);
        if (is_link) {
            work->links[place] = column;
            place += team.size;
        }
    }
    const uint32_t begin = (uint32_t)a.csr.offsets[team.row];
    const uint32_t filled = (uint32_t)team_max(team, place - team.member);
    const uint32_t end = filled < team_end(team, a.csr) ? filled : team_end(team, a.csr);
    for (; place < end; place += team.size) {
        work->links[place] = team.row;
    }
    const uint32_t priority = end > begin ? root_priority(team.row) : 0;
    if (leads_team(team)) {
        work->link_ends[team.row] = end;
        const uint32_t label = is_hub(a.csr, team.row) ? root_label(team.row) : priority;
        work->labels[team.row] = label;
        work->nearby[team.row] = label;
    }
}

/* The largest label of a row and those linked to it. */
HOST_DEVICE uint32_t largest_linked(Csr a, const Coarsening *work, const uint32_t *labels,
                                    RowTeam team)
{
    uint32_t largest = labels[team.row];
    for (uint32_t e = team_first(team, a), end = team.is_busy ? work->link_ends[team.row] : 0;
         e < end; e += TEAM_BATCH * team.size) {
        for (uint32_t k = 0; k < TEAM_BATCH; k++) {
            const uint32_t label = labels[work->links[batch_entry(team, e, k, end)]];
            largest = label > largest ? label : largest;
        }
    }
    return (uint32_t)team_max(team, largest);
}

/* The first half of a round. A row with a root nearby, or no candidate, stays so. */
HOST_DEVICE void spread_labels(const Level *level, const Coarsening *work, RowTeam team)
{
    team = busy_if(team, is_candidate(work->nearby[team.row]));
    if (all_teams_idle(team)) {
        return;
    }
    const uint32_t own = work->labels[team.row];
    const uint32_t largest = largest_linked(level->a.csr, work, work->labels, team);
    if (leads_team(team)) {
        /* Where links go one way, a root may see another. */
        work->nearby[team.row] = own >= ROOT_BIT ? own : largest;
    }
}

/* The second half: within two links, the best candidate wins, and a root makes all others lose. */
HOST_DEVICE void elect_root(const Level *level, const Coarsening *work, RowTeam team)
{
    const uint32_t own = work->labels[team.row];
    team = busy_if(team, is_candidate(own));
    if (all_teams_idle(team)) {
        return;
    }
    const uint32_t largest = largest_linked(level->a.csr, work, work->nearby, team);
    if (leads_team(team) && (largest == own || largest >= ROOT_BIT)) {
        work->labels[team.row] = largest == own ? root_label(team.row) : 0;
    }
}

/* A row with no root takes that of the neighbour it depends on most, linked or not. */
HOST_DEVICE void join_aggregate(const Level *level, const Coarsening *work, RowTeam team)
{
    const Csr a = level->a.csr;
    uint32_t label = work->nearby[team.row];
    const double strongest =
        label < ROOT_BIT ? load_real(level->a.type, work->strongest, team.row) : 0;
    const double least = work->strong_part * strongest;
    const RowTeam seekers = busy_if(team, strongest > 0);
    if (!all_teams_idle(seekers)) {
        const Number sign = diagonal_sign(level, team.row);
        uint64_t best = 0;
        for (uint32_t e = team_first(team, a), end = team_end(seekers, a); e < end;
             e += team.size) {
            const uint32_t theirs = work->nearby[a.columns[e]];
            const double coupling = coupling_of(level, team.row, sign, e);
            if (theirs >= ROOT_BIT && coupling > least) {
                best = larger_key(best, ranked_item(coupling, theirs));
            }
        }
        best = team_max(team, best);
        label = seekers.is_busy ? (uint32_t)best : label;
    }
    if (leads_team(team)) {
        work->labels[team.row] = label;
    }
}

/* A row that needs an aggregate and has found none is one by itself. */
HOST_DEVICE void count_root(const Level *level, const Coarsening *work, int32_t row)
{
    if (work->nearby[row] < ROOT_BIT && load_real(level->a.type, work->strongest, row) > 0) {
        work->nearby[row] = root_label(row);
    }
    work->numbers[row] = work->nearby[row] == root_label(row);
}

HOST_DEVICE void number_aggregate(const Level *level, const Coarsening *work, int32_t row)
{
    const uint32_t label = work->nearby[row];
    const int32_t aggregate = label >= ROOT_BIT ? work->numbers[label - ROOT_BIT] : NO_AGGREGATE;
    level->aggregates[row] = aggregate;
    if (level->components != NULL && label == root_label(row)) {
        work->coarse_components[aggregate] = level->components[row];
    }
}

/* The best-coupled aggregate that is not chosen yet, or NO_AGGREGATE. */
HOST_DEVICE int32_t next_choice(const Level *level, const Coarsening *work, RowTeam team,
                                const int32_t chosen[PROLONGATOR_WIDTH])
{
    const Csr a = level->a.csr;
    const Number sign = diagonal_sign(level, team.row);
    const double least = work->strong_part * load_real(level->a.type, work->strongest, team.row);
    uint64_t best = 0;
    for (uint32_t e = team_first(team, a), end = couplings_end(team, a); e < end; e += team.size) {
        const int32_t aggregate = level->aggregates[a.columns[e]];
        const double coupling = coupling_of(level, team.row, sign, e);
        bool is_new = aggregate != NO_AGGREGATE && coupling > least;
        for (int k = 0; k < PROLONGATOR_WIDTH - 1; k++) {
            is_new &= aggregate != chosen[k];
        }
        best = is_new ? larger_key(best, ranked_item(coupling, (uint32_t)aggregate + 1)) : best;
    }
    return (int32_t)(uint32_t)team_max(team, best) - 1;
}

/* A row of P has the row's own aggregate, and the best coupled of the others. */
HOST_DEVICE void choose_columns(const Level *level, const Coarsening *work, RowTeam team)
{
    int32_t chosen[PROLONGATOR_WIDTH];
    for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
        chosen[k] = k == 0 ? level->aggregates[team.row] : NO_AGGREGATE;
    }
    int32_t count = chosen[0] != NO_AGGREGATE;
    for (int k = 1; k < PROLONGATOR_WIDTH; k++) {
        const RowTeam seekers = busy_if(team, count == k && k < work->width);
        if (!all_teams_idle(seekers)) {
            chosen[k] = next_choice(level, work, seekers, chosen);
            count += chosen[k] != NO_AGGREGATE;
        }
    }
    if (leads_team(team)) {
        for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
            work->choices[(int64_t)k * level->a.csr.rows + team.row] = chosen[k];
        }
        work->offsets[team.row] = count;
    }
}

/* Puts the choices in order. As an unsigned number, NO_AGGREGATE comes last. */
HOST_DEVICE void list_columns(const Level *level, const Coarsening *work, int32_t row)
{
    int32_t chosen[PROLONGATOR_WIDTH];
    for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
        chosen[k] = work->choices[(int64_t)k * level->a.csr.rows + row];
    }
    const int32_t first = work->offsets[row];
    for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
        int32_t place = first;
        for (int other = 0; other < PROLONGATOR_WIDTH; other++) {
            place += (uint32_t)chosen[other] < (uint32_t)chosen[k];
        }
        if (chosen[k] != NO_AGGREGATE) {
            work->columns[place] = chosen[k];
        }
    }
}

#endif
