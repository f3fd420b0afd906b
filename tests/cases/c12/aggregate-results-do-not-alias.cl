// A callee that fills its result while it reads its arguments sees neither change the other.
// expect: 2 1 1 2 7 2 5 6 9
typedef struct { int a, b; } Pair;
typedef struct { int v[3]; } Triple;

Pair swapped(const Pair *p) { Pair r; r.a = p->b; r.b = p->a; return r; }
int overwrite(Pair copy, Pair *original) { original->a = 7; copy.b = 0; return copy.a; }
Triple triple(int first) { return (Triple){{first, first + 1, first + 2}}; }

kernel void test(global int *out) {
    Pair p = {1 + out[1023], 2};
    p = swapped(&p);
    out[0] = p.a;
    out[1] = p.b;
    p = (Pair){p.b, p.a};
    out[2] = overwrite(p, &p);
    out[3] = p.b;
    out[4] = p.a;
    Pair q, r;
    q = r = out[1023] ? swapped(&p) : p;
    out[5] = q.b;
    out[6] = triple(4).v[1];
    out[7] = (out[1023] ? triple(0) : triple(4)).v[2];
    out[8] = ({ Pair s = {9, 0}; s; }).a;
}
