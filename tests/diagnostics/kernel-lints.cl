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
    tile[id] = tile[id + 64];
    if (n) SYNC;
    *data = tile[id + 1];
    if (id == 0) tile[100] = 1;
    if (id == 0) *data = tile[100];
}

//--- races-in-loops
#define ID ((int)get_local_id(0))
kernel void reduction(global int *data, local int *tile) {
    tile[ID] = data[ID];
    SYNC;
    for (int step = get_local_size(0) / 2; step > 0; step /= 2)
        if (ID < step) tile[ID] += tile[ID + step]; //~ -Wlocal-race
    *data = tile[0];
}
kernel void scan(global int *data) {
    local int tile[64];
    tile[ID] = data[ID];
    for (int step = 1; step < 64; step *= 2) {
        SYNC;
        if (ID >= step) tile[ID] += tile[ID - step]; //~ -Wlocal-race
    }
}
kernel void overwritten(global int *data) {
    local int tile[64];
    for (int turn = 0; turn < 4; turn++) {
        tile[ID] = data[turn];
        SYNC;
        data[ID] += tile[ID ^ 1]; //~ -Wlocal-race
    }
}
kernel void within_a_branch(global int *data, local int *tile, int n) {
    for (int turn = 0; turn < n; turn++) {
        tile[ID] = data[turn];
        data[ID] = tile[ID + 1]; //~ -Wlocal-race
        SYNC;
    }
}

//--- races-of-other-kinds
#define ID ((int)get_local_id(0))
kernel void wrong_fence(global int *data, local int *tile) {
    tile[ID] = data[ID];
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[ID] = tile[ID ^ 1]; //~ -Wlocal-race
}
kernel void lost_update(global int *data) {
    local int total;
    total += data[ID]; //~ -Wlocal-race
}
kernel void through_another_type(global int *data) {
    local struct { int key, value; } pairs[64];
    pairs[ID].value = 1;
    *data = ((local int *)pairs)[ID]; //~ -Wlocal-race
}
kernel __attribute__((reqd_work_group_size(4, 4, 1))) void transposed(global int *data) {
    local int tile[4][5];
    tile[get_local_id(1)][ID] = data[ID];
    data[ID] = tile[ID][get_local_id(1)]; //~ warning: work-item 1 reads local memory that work-item 4 writes
}

//--- likely-races
// options: -Wall
#define ID ((int)get_local_id(0))
#define ROW ((int)get_local_id(1))
int larger(int a, int b) { return a > b ? a : b; }
kernel void transposed(global int *data) {
    local int tile[8][8];
    tile[ROW][ID] = data[ID];
    data[ID] = tile[ID][ROW]; //~ -Wlikely-local-race
}
kernel void reversed(global int *data, local int *tile) {
    tile[ID] = data[ID];
    data[ID] = tile[63 - ID]; //~ warning: work-item 0 may read local memory that work-item 63 writes
}
kernel void product(global int *data, int n) {
    local int tile[16][16];
    if (get_global_id(0) >= 1024 * n) data += n;
    for (int turn = 0; turn < n; turn++) {
        tile[ROW][ID] = data[turn];
        SYNC;
        for (int k = 0; k < 16; k++) data[ID] += tile[ROW][k]; //~ -Wlikely-local-race
    }
}
kernel void guarded(global int *data, local int *tile, int n) {
    if (get_global_id(0) >= n) return;
    tile[ID] = data[ID];
    data[ID] = tile[mad24(ID, 1, 1)]; //~ -Wlikely-local-race
}
kernel void only_a_fence(global int *data, local int *tile) {
    tile[ID] = data[ID];
    mem_fence(CLK_LOCAL_MEM_FENCE);
    data[ID] = tile[ID ^ 1]; //~ -Wlikely-local-race
}
kernel void with_a_call(global int *data, local int *tile) {
    for (int step = 32; step > 0; step >>= 1)
        if (ID < step) tile[ID] = larger(*data, 0) + tile[ID + step]; //~ -Wlikely-local-race
}

//--- no-likely-races
// options: -Wall
#define ID ((int)get_local_id(0))
#define ROW ((int)get_local_id(1))
kernel void reduction(global int *data) {
    local int tile[64];
    tile[ID] = data[ID];
    for (int step = 32; step > 0; step >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (ID < step) tile[ID] += tile[ID + step];
    }
    if (ID == 0) *data = tile[0];
}
kernel void in_step(global int *data, volatile local int *tile) {
    for (int step = 16; step > 0; step >>= 1) tile[ID] += tile[ID + step];
}
kernel void product(global int *data, int n) {
    local int tile[16][16];
    for (int turn = 0; turn < n; turn++) {
        tile[ROW][ID] = data[turn];
        SYNC;
        for (int k = 0; k < 16; k++) data[ID] += tile[k][ID];
        SYNC;
    }
}
kernel void narrower_than_its_array(global int *data) {
    local int tile[256];
    for (int i = ID; i < 256; i += 64) tile[i] += data[i];
}
kernel void one_or_the_other(global int *data, local int *tile, int mode) {
    if (mode) tile[ID] = 1; else data[ID] = tile[ID + 1];
}
kernel void in_a_column(global int *data, local int *tile) {
    tile[ROW] += data[ROW];
}
kernel void picked(global int *data, int key) {
    local int count;
    if (data[ID] == key) count += 1;
    SYNC;
    *data = count;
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
