// Empty structs, and arrays of no or of unknown length, take no room but have an address.
// expect: 0 8 4 11 12 3
// expect-as-cpp: 1 12 4 11 12 3
struct Empty {};
struct Gaps { int a; struct Empty empty; int none[0]; int b; };
struct Packet { int length; int data[]; };

struct Empty pass(struct Empty empty) { return empty; }

kernel void test(global int *out) {
    struct Gaps gaps = {3, {}, {}, 11};
    gaps.empty = pass(gaps.empty);
    out[0] = sizeof(struct Empty);
    out[1] = sizeof gaps;
    out[2] = (char *)&gaps.empty - (char *)&gaps;
    out[3] = gaps.none[out[1023]];
    ((global struct Packet *)&out[1])->data[2] = 12;
    out[5] = gaps.a;
}
