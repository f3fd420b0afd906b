// Vectors at odd addresses, reached through packed members and through a typedef that lowers the alignment.
// expect: 3 8 14 2
typedef int4 loose_int4 __attribute__((aligned(4)));
struct __attribute__((packed)) Odd { char skew; int4 vectors[2]; struct { long wide; } inner; };

kernel void test(global int *out) {
    int zero = out[1023];
    global struct Odd *odd = (global struct Odd *)(out + 64);
    odd->vectors[zero] = (int4)(1, 2, 3, 4);
    odd->vectors[zero + 1] = odd->vectors[zero] * 2;
    odd->inner.wide = 2;
    out[0] = odd->vectors[0].z;
    out[1] = (*(odd->vectors + 1)).w;
    global loose_int4 *loose = (global loose_int4 *)(out + 129 + zero);
    *loose = odd->vectors[zero] + 10;
    out[2] = out[132];
    struct Odd copy = *odd;
    out[3] = copy.inner.wide;
}
