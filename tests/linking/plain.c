// The part of the linked program that is plain C.

#include "shared.h"

int sum(int *values, int count) { return count ? values[0] + (count > 1 ? values[1] : 0) : 0; }

Pair swapped(Pair pair) { return (Pair){pair.second, pair.first}; }

double never_called(double x) { return x / 3; }
