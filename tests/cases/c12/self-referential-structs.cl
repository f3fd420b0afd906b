// Structs point to themselves and to each other, in private, global and constant memory.
// expect: 321 9 5 7
struct Node { int value; struct Node *next; };
struct Even { int value; global struct Odd *odd; };
struct Odd { global struct Even *even; int value; };
typedef struct Link { constant struct Link *previous; int value; } Link;
constant Link first = {0, 7}, second = {&first, 8};

kernel void test(global int *out) {
  int z = out[1023];
  struct Node c = {3 + z, 0}, b = {2, &c}, a = {1, &b}, *reversed = 0;
  for (struct Node *n = &a, *next; n; n = next)
    next = n->next, n->next = reversed, reversed = n;
  for (struct Node *n = reversed; n; n = n->next)
    out[0] = 10 * out[0] + n->value;
  struct Node loop = {9, &loop};
  out[1] = loop.next->next->value;
  global struct Even *even = (global struct Even *)(out + 16);
  global struct Odd *odd = (global struct Odd *)(out + 32);
  *even = (struct Even){4, odd};
  *odd = (struct Odd){even, 5};
  out[2] = even[z].odd->even->odd->value;
  out[3] = second.previous->value;
}
