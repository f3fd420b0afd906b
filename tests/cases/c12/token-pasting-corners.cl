// Pasting makes numbers and operators, skips empty arguments and stops expansion; # escapes and trims.
// expect: 8 77 12 14 100 9 13 11 8 -1
#define CAT(a, b) a##b
#define EXPANDED_CAT(a, b) CAT(a, b)
#define THREE(a, b, c) a##b##c
#define TEXT(x) #x
#define ONE 1
#define ONE2 77
#define CALL(f, ...) f(1, ##__VA_ARGS__)
#define COUNT(...) PICK(__VA_ARGS__, 3, 2, 1, 0)
#define PICK(a, b, c, n, ...) n
#define NOT_CALLED() 5

kernel void test(global int *out) <%
  int n = 1 + out<:1023:>, NOT_CALLED = 6;
  n CAT(<, <=) 3;
  out[0] = n;
  out[1] = CAT(ONE, 2);
  out[2] = EXPANDED_CAT(ONE, 2);
  out[3] = THREE(, 4, ) + THREE(1, , 0) THREE(, , );
  out[4] = THREE(1e, +, 2f);
  out[5] = sizeof TEXT(  a   "\n"  /* gone */ b );
  out[6] = 10 * CALL(COUNT) + CALL(COUNT, x, y);
  out[7] = NOT_CALLED + NOT_CALLED
      ();
  out[8] = -CAT(-, )n;
  out[9] = __COUNTER__ - __COUNTER__;
%>
