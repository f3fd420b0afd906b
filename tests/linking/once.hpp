// What both units of a program define. Each function counts its calls.

inline int seed(global int *out) { return out[1023] + 10; }

inline int next() {
  static int counter = 0;
  {
    static int counter = 100;
    ++counter;
  }
  return ++counter;
}

inline int guarded(global int *out) {
  static int counter = seed(out);
  return ++counter;
}

extern "C" inline int unmangled() {
  static int counter;
  return ++counter;
}

template <class T> int instance() {
  static T counter;
  return ++counter;
}

inline int in_lambdas() {
  struct Local {
    int count() { static int counter; return ++counter; }
  };
  auto first = [](int) { static int counter; return ++counter; };
  auto second = [] { static int counter; return ++counter; };
  auto third = [](int) { static int counter; return ++counter; };
  auto any = [](auto) { static int counter; return ++counter; };
  struct Later {
    int count() { static int counter; return ++counter; }
  };
  return first(0) + second() + third(0) + any(0) + Local().count() + Later().count();
}

inline auto closure = [] { static int counter; return ++counter; };

struct Numbered {
  int by_default(int count = [] { static int counter; return ++counter; }(), int = 0) { return count; }
  int number = [] { static int counter; return ++counter; }();
};

template <class T> struct Registry {
  static int count;
  static inline int size = 3;
  int made;
  Registry() { static int counter; made = ++counter; }
};
template <class T> int Registry<T>::count = 0;

inline int shared = 0;
template <class T> T total = 1;
inline const int fixed = 4;

// These are each unit's own, though their names are spelled alike.
namespace { struct Hidden { int value; }; }
template <class T> int tally(T) { static int counter; return ++counter; }
inline int own_default(int count = [] { static int counter; return ++counter; }()) { return count; }
static int own() { static int counter; return ++counter; }
static inline int own_lambda() { return [] { static int counter; return ++counter; }(); }
static int own_argument() { return tally([] {}); }
template <class T> static int own_template() { static int counter; return ++counter; }
template <class T> static T own_total = 0;

#define COUNT_ALL(out) \
  out[0] = next(); out[1] = guarded(out); out[2] = unmangled(); out[3] = instance<int>(); out[4] = in_lambdas(); \
  out[5] = closure(); out[6] = Registry<int>().made; out[7] = ++Registry<int>::count; out[8] = ++Registry<int>::size; \
  out[9] = ++shared; out[10] = ++total<int>; \
  out[11] = tally(Hidden()); out[12] = own(); out[13] = own_lambda(); out[14] = own_argument(); \
  out[15] = own_template<int>(); out[16] = ++own_total<int>; \
  out[18] = own_default(); Numbered numbered; out[19] = numbered.number; out[20] = numbered.by_default();

void count_elsewhere(global int *out);
bool is_fixed(const global int *address);
