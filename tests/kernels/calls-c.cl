// The kernel of every case that is plain C.
void run(int *out);

kernel void test(global int *out) { run(out); }
