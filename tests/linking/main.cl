// The kernel of a program whose other parts are plain.c and foreign.cl.
// expect: 42 7 12 30 5 9 3 4 100 1 31 11 77

#include "shared.h"

// The C functions have generic pointers, to which the linker casts these.
int sum(global int *values, int count);
Pair swapped(Pair pair);

extern constant int primes[];
Pair scaled(Pair pair, char factor, bool is_wanted);
global Pair *second_of(global Pair *pairs);
int item_count(void);
kernel void mark(global int *out);

int called_back(private int *value) { return *value + 1; }
int through_foreign(int value);

static int same_name(int x) { return x + 1; }

kernel void test(global int *out) {
    out[20] = 40;
    out[21] = 2;
    out[0] = sum(out + 20, 2);
    out[1] = primes[3];
    Pair pair = scaled((Pair){4, 10}, 3, true);
    out[2] = pair.first;
    out[3] = pair.second;
    pair = swapped((Pair){9, 5});
    out[4] = pair.first;
    out[5] = pair.second;
    *second_of((global Pair *)(out + 4)) = (Pair){3, 4};
    out[8] = same_name(99);
    out[9] = get_global_size(0);
    out[10] = through_foreign(15);
    out[11] = item_count() + 10;
    mark(out + 12);
}
