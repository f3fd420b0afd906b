// An element of a constant table is a constant, however it is reached and wherever one is needed.
// expect: 5 8 6 13 98 5 1 30 4 3
constant int primes[3] = {2, 3, 5};
constant int grid[2][2] = {{1, 2}, {primes[1], 4}};
constant struct { int id; char name[4]; } rows[] = {{7, "ab"}, {13, "cd"}};
constant int *constant cursor = primes + 1;
constant int sums[2] = {primes[0] + primes[1], *cursor + cursor[1]};
constant int product = *primes * grid[1][0], id = rows[1].id, letter = rows[0].name[1];
enum { LAST = primes[2] };

kernel void test(global int *out) {
  constant int tenfold = 10 * grid[1][0];
  out[0] = sums[0], out[1] = sums[1], out[2] = product, out[3] = id, out[4] = letter, out[5] = LAST;
  switch (3 + out[1023]) {
    case primes[0]: out[6] = 2; break;
    case primes[1]: out[6] = 1; break;
  }
  out[7] = tenfold;
  constant int corner = *(grid[1] + 1), sized = sizeof(char[product / 2]);
  out[8] = corner, out[9] = sized;
}
