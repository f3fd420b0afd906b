// 600 cases that each set a variable of their own are too many for SSA form, so the variables are in memory.
// expect: 1234 1 3 8
#define TEN(F, p) F(p##0) F(p##1) F(p##2) F(p##3) F(p##4) F(p##5) F(p##6) F(p##7) F(p##8) F(p##9)
#define FIFTY(F, p, a, b, c, d, e) TEN(F, p##a) TEN(F, p##b) TEN(F, p##c) TEN(F, p##d) TEN(F, p##e)
#define HUNDRED(F, p) FIFTY(F, p, 0, 1, 2, 3, 4) FIFTY(F, p, 5, 6, 7, 8, 9)
#define EACH(F) HUNDRED(F, 1) HUNDRED(F, 2) HUNDRED(F, 3) HUNDRED(F, 4) HUNDRED(F, 5) HUNDRED(F, 6)
#define DECLARE(n) int v##n = 0;
#define CASE(n) case n: v##n = n; break;
#define ADD(n) sum += v##n;

kernel void test(global int *out) {
  int sum = 1000;
  bool is_chosen = out[1023] + 2;
  int2 lanes = (int2)(1, 2);
  goto end;
// Drivers take minutes over this, so it is lowered but not reached.
again:;
  EACH(DECLARE)
  switch (sum) { EACH(CASE) default: is_chosen = false; }
  EACH(ADD)
  if (sum) goto again;
end:
  for (int i = out[1023]; i < 2; i++) sum += 117;
  lanes.y++;
  *out++ = sum;
  *out++ = is_chosen;
  *out++ = lanes.y;
  *out++ = is_chosen && sum ? 8 : 9;
}
