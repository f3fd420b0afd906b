// A function is called through a declaration that leaves out the array lengths that its definition gives.
// expect: 5
int (*next_row(int (*row)[]))[];

int first_of_next(int (*row)[3]) { return (*next_row(row))[1]; }

int (*next_row(int (*row)[3]))[3] { return row + 1; }

kernel void test(global int *out) {
    int rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
    out[0] = first_of_next(rows + out[1023]);
}
