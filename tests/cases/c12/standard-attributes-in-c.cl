// `[[…]]` may stand wherever C23 has it, and a vendor's attribute takes effect.
// expect: 5 16 3 32 7
struct [[gnu::packed]] Tight { char c; int i; };
typedef struct [[deprecated]] { char c; [[gnu::aligned(8)]] char d; } Loose;
enum [[nodiscard]] Level { LOW [[deprecated("use HIGH")]] = 1, HIGH };
[[maybe_unused]] constant int table [[gnu::aligned(32)]] [2] = {6, 7};

[[nodiscard, gnu::always_inline]] static int count(int n, [[maybe_unused]] int spare) {
  [[maybe_unused]] int total = 0;
  switch (n) {
    case 2: total += HIGH; [[fallthrough]];
    case 1: total++;
  }
  return total;
}

kernel void test(global int *out) {
  out[0] = sizeof(struct Tight);
  out[1] = sizeof(Loose);
  out[2] = count(2, 0);
  out[3] = __alignof__(table);
  out[4] = table[1];
}
