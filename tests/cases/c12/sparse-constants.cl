// Constants that are mostly zero, or hold unions, keep their layout, in constant and in private memory.
// expect: 1 0 2 3 0 7 258 9 4 0 5 0 8 17
typedef union { char bytes[6]; short half_word; int word; } Cell;
typedef struct { char tag; Cell cell; int3 position; } Entry;

constant int sparse[5000] = {1, [2500] = 2, 3};
constant Entry entries[3] = {{7, {.bytes = {2, 1}}}, [2] = {0, {.word = 9}, (int3)(0, 0, 4)}};
extern constant int later[];

int read_later(int i) { return later[i]; }

constant int later[] = {6, 7, 8};

kernel void test(global int *out) {
    int zero = out[1023];
    out[0] = sparse[zero];
    out[1] = sparse[zero + 1];
    out[2] = sparse[zero + 2500];
    out[3] = sparse[zero + 2501];
    out[4] = sparse[zero + 4999];
    out[5] = entries[zero].tag;
    out[6] = entries[zero].cell.half_word;
    out[7] = entries[zero + 2].cell.word;
    out[8] = entries[zero + 2].position.z;
    out[9] = entries[zero + 1].cell.word;
    for (int round = 0; round < 2; round++) {
        int mostly_zero[1000] = {[700] = 5};
        out[10] = mostly_zero[zero + 700];
        out[11] = mostly_zero[zero + 999];
        mostly_zero[zero + 999] = 1;
    }
    out[12] = read_later(zero + 2);
    char table[20] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18};
    out[13] = table[zero + 16] + table[zero + 19];
}
