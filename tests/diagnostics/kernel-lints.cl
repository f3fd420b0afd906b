#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

//--- divergent-barriers
kernel void branch(void) {
    if (get_local_id(0) == 0) SYNC; //~ warning: only some of a work-group reach
}
kernel void early_return(void) {
    int id = get_local_id(0);
    if (id >= 4) return;
    SYNC; //~ warning: only some of a work-group reach
}
kernel void uniform(global int *out, int n) {
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (get_local_id(0) == 0) *out += step;
        SYNC;
    }
    if (get_group_id(0) == 0 && n) SYNC;
    if (get_global_id(0) < n) SYNC;
}

//--- across-calls
int id(void) { return get_local_id(0); }
void wait(void) { SYNC; }
void wait_twice(void) { wait(); wait(); }
void wait_if(int flag, int other) { if (flag) wait(); }
kernel void k(int n) {
    if (id() & 1) wait_twice(); //~ warning: in `wait_twice`
    wait_if(id() < 2, n); //~ warning: in `wait_if`
    wait_if(n, id());
}

//--- collectives
// options: -cl-std=CL2.0
kernel void k(global int *out) {
    if (get_local_id(0) != 1) *out = work_group_reduce_add(1); //~ warning: work-group
    if (get_sub_group_local_id() == 0) *out = sub_group_reduce_add(1); //~ warning: sub-group
    if (get_sub_group_id() == 0) *out = sub_group_reduce_add(1);
    if (work_group_any(get_local_id(0) == 0)) SYNC;
}

//--- conditional-barriers
// options: -Wall
kernel void k(int n) {
    for (int i = get_local_id(0); i < n; i += get_local_size(0)) SYNC; //~ warning: may reach
    SYNC;
}

//--- races
kernel void reverse(global int *data, local int *tile) {
    int id = get_local_id(0);
    tile[id] = data[id];
    data[id] = tile[get_local_size(0) - 1 - id]; //~ warning: work-item 0 reads local memory that work-item 7 writes
}
kernel void broadcast(global int *data) {
    local int shared;
    if (get_local_id(0) == 0) shared = *data;
    data[get_global_id(0)] = shared; //~ warning: work-item 1 reads
}
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void far(global int *data) {
    local int tile[96];
    tile[get_local_id(0)] = 1;
    *data = tile[get_local_id(0) + 32]; //~ warning: work-item 32 writes
}

//--- races-across-calls
void put(local int *tile, int at, int value) { tile[at] = value; }
int get(local int *tile, int at) { return tile[at]; }
int neighbour(local int *tile) { return get(tile, get_local_id(0) + 1); }
void put_and_wait(local int *tile, int at) { put(tile, at, 1); SYNC; }
void wait_if(local int *tile, int at, int wanted) { if (wanted) SYNC; }
kernel void racing(global int *data, local int *tile) {
    put(tile, get_local_id(0), *data);
    *data = neighbour(tile); //~ warning: work-item 0 reads local memory that work-item 1 writes
}
kernel void orderly(global int *data, local int *tile, int n) {
    int id = get_local_id(0);
    put_and_wait(tile, id);
    *data = neighbour(tile);
    SYNC;
    put(tile, id, 2);
    *data = get(tile, id);
    wait_if(tile, id, n);
    *data = neighbour(tile);
}

//--- no-races
void wait(void) { SYNC; }
kernel void k(global int *data, int n) {
    local int tile[128], same;
    int id = get_local_id(0);
    tile[id] = same = 1;
    *data = tile[id] + same + tile[id + 64];
    wait();
    tile[id] = tile[id + 1];
    if (n) SYNC;
    *data = tile[id + 1];
    if (id == 0) tile[100] = 1;
    if (id == 0) *data = tile[100];
}

//--- irreducible
void jump(global int *p, int n) {
    if (n) goto inside;
    while (*p) { p[1]++; inside: p[2]++; } //~ warning: more than one place
}
void plain(global int *p) {
again:
    if (--*p) goto again;
}

//--- double-literals
// options: -Wdouble-literal
float f(float x) {
    float y = 0.5;
    y *= 0.1; //~ warning: `double` constant
    return x * 0.5f + y * 2.5; //~ warning: `double` constant
}
float meant(float x) { return (double)x * 0.1; }

//--- memory-limits
// options: -Wlocal-memory-size=1024 -Wconstant-memory-size=64
constant int table[32] = {1};
int look_up(int i) { return table[i]; }
kernel void large(global int *p) { //~ warning: 1028 bytes of local //~ warning: 128 bytes of constant
    local int tile[256], flag;
    *p = tile[*p] + flag + look_up(*p);
}
kernel void small(global int *p) {
    local int tile[256];
    *p = tile[*p];
}
