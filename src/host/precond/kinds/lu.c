/* A = L D U, once a matching has put large entries on the diagonal (Li and Demmel 1998). */
#include "precond/complete.h"

const PrecondKind lu_kind = {COMPLETE_KIND, .accepts_indefinite = true};
