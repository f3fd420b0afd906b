// A struct of 2,000 fields keeps its layout, its initializers and its copies.
// expect: 8000 5 6 0 7 6 4004
#define TEN(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8, p##9
#define HUNDRED(p) TEN(p##0), TEN(p##1), TEN(p##2), TEN(p##3), TEN(p##4), TEN(p##5), TEN(p##6), TEN(p##7), TEN(p##8), TEN(p##9)
#define HALF(p, a, b, c, d, e) HUNDRED(p##a), HUNDRED(p##b), HUNDRED(p##c), HUNDRED(p##d), HUNDRED(p##e)
#define THOUSAND(p) HALF(p, 0, 1, 2, 3, 4), HALF(p, 5, 6, 7, 8, 9)

typedef struct { int THOUSAND(i); float THOUSAND(f); } Wide;
constant Wide first = {.i999 = 5, 6};

Wide changed(Wide wide) {
  wide.i500 = 7;
  return wide;
}

kernel void test(global int *out) {
  Wide wide = changed(first);
  out[0] = sizeof wide;
  out[1] = first.i999;
  out[2] = first.f000;
  out[3] = wide.f999;
  out[4] = wide.i500;
  out[5] = wide.f000;
  out[6] = (char *)&wide.f001 - (char *)&wide;
}
