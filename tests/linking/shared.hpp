// What main.clcpp and foreign.clcpp offer each other. `theirs` is defined in foreign.clcpp, and `ours` in main.clcpp.
#define DECLARE(side)                                \
  namespace side {                                   \
  int scale(int value);                              \
  int scale(float value);                            \
  void add_to(int &total, const global int &amount); \
  struct Pair { int first; long second; };           \
  Pair swapped(Pair pair);                           \
  class Counter {                                    \
    int count, *log;                                 \
                                                     \
  public:                                            \
    static int made;                                 \
    Counter(int start, int *log);                    \
    Counter(const Counter &other);                   \
    ~Counter();                                      \
    int get() const;                                 \
    Counter &operator+=(int step);                   \
  };                                                 \
  Counter doubled(Counter counter);                  \
  template <class T, int N> T times(T value);        \
  long Pair::*either(long Pair::*member);            \
  template <int Pair::*> int chosen();               \
  template <class T> struct Box {                    \
    int get() { return -1; }                         \
    static int count;                                \
  };                                                 \
  template <class T> int Box<T>::count = -1;         \
  template <> int Box<int>::get();                   \
  template <> int Box<int>::count;                   \
  }
DECLARE(ours)
DECLARE(theirs)

// Uses all that one side defines, and leaves ten values.
#define USE(side, out)                                              \
  int log = 0, total = 1;                                           \
  out[0] = side::scale(2);                                          \
  out[1] = side::scale(2.0f);                                       \
  side::add_to(total, out[0]);                                      \
  out[2] = total;                                                   \
  out[3] = side::swapped({3, 4}).first;                             \
  {                                                                 \
    side::Counter counter(5, &log);                                 \
    out[4] = (counter += 2).get();                                  \
    out[5] = side::doubled(counter).get();                          \
  }                                                                 \
  out[6] = log;                                                     \
  out[7] = side::Counter::made;                                     \
  out[8] = side::times<int, 3>(4) + side::Box<int>().get() + side::Box<int>::count; \
  out[9] = side::Pair{5, 6}.*side::either(nullptr) + !side::either(&side::Pair::second) \
           + side::chosen<&side::Pair::first>() + side::chosen<nullptr>();

#define DEFINE(side, K)                                                         \
  namespace side {                                                              \
  int scale(int value) { return value * K; }                                    \
  int scale(float value) { return int(value) + K; }                             \
  void add_to(int &total, const global int &amount) { total += amount; }        \
  Pair swapped(Pair pair) { return {int(pair.second), pair.first}; }            \
  int Counter::made = K;                                                        \
  Counter::Counter(int start, int *log) : count(start), log(log) { made++; }    \
  Counter::Counter(const Counter &other) : count(other.count), log(other.log) { made++; } \
  Counter::~Counter() { *log += 1; }                                            \
  int Counter::get() const { return count; }                                    \
  Counter &Counter::operator+=(int step) { count += step; return *this; }       \
  Counter doubled(Counter counter) { return counter += counter.get(); }         \
  template <class T, int N> T times(T value) { return value * N + K; }          \
  template int times<int, 3>(int);                                              \
  long Pair::*either(long Pair::*member) { return member ? nullptr : &Pair::second; } \
  template <int Pair::*Member> int chosen() { return Member ? K : 0; }          \
  template int chosen<&Pair::first>();                                          \
  template int chosen<nullptr>();                                               \
  template <> int Box<int>::get() { return 1; }                                 \
  template <> int Box<int>::count = 2;                                          \
  }

void use_ours(global int *out);
