// The part of the linked program that clang compiles.

#include "shared.h"

constant int primes[] = {2, 3, 5, 7};

Pair scaled(Pair pair, char factor, bool is_wanted) {
    return is_wanted ? (Pair){pair.first * factor, pair.second * factor} : pair;
}

global Pair *second_of(global Pair *pairs) { return pairs + 1; }

int item_count(void) { return get_global_size(0); }

static int same_name(int x) { return 2 * x; }

int called_back(private int *value);

int through_foreign(int value) {
    value = same_name(value);
    return called_back(&value);
}

kernel void mark(global int *out) { *out = 77; }
