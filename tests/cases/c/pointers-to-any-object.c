// One pointer type reaches automatic objects, globals, statics and string literals.
// expect: 12 0 136 222 3 2 11
int counter = 5, numbers[] = {1, 2, 3};
const char *const names[] = {"zero", "one"};
int *second = &numbers[1];

static int sum(const int values[], int count) {
  register int total = 0;
  while (count--) total += values[count];
  return total;
}

static int *next_id(void) {
  static int id;
  id++;
  return &id;
}

void run(int *out) {
  auto int own = 7, own_numbers[2] = {10, 20};
  int z = out[1023];
  char text[] = "abc";
  out[0] = *(z ? &counter : &own) + *(z ? &own : &counter);
  out[1] = &own == &counter;
  out[2] = sum(numbers, 3) + sum(own_numbers, 2) + sum((int[]){100}, 1);
  out[3] = (z ? text : "xyz")[1] + names[1 + z][2];
  out[4] = *second + (second - numbers);
  next_id();
  out[5] = *next_id();
  __typeof__(counter) copy = counter;
  out[6] = _Generic(&copy, int *: 1, default: 2) + _Generic("", char *: 10, default: 20);
}
