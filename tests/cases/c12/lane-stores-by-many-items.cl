// Work-items that each store one lane of a vector do not undo each other's stores.
// items: 4
// expect: 10 11 12 13 20 21 22 23
kernel void test(global int *out) {
    local int4 shared;
    global int4 *vectors = (global int4 *)out;
    int id = get_local_id(0);
    vectors[0][id] = 10 + id;
    if (id == 0) shared.xz = (int2)(20, 22);
    if (id == 1) shared.y = 21;
    if (id == 3) shared.hi[id - 2] = 23;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) vectors[1] = shared;
}
