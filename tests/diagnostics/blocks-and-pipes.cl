// The restrictions on blocks, on enqueuing them, and on pipes.
// options: -cl-std=CL2.0
typedef int (^Getter)(void);

//--- block-types
Getter *pointer; //~ error: no pointers to
Getter several[2]; //~ error: no arrays of
struct Holder { Getter member; }; //~ error: a block cannot be a member
Getter make(void); //~ error: cannot return a block
void take(Getter getter); //~ error: a parameter cannot be a block
typedef int (^Logger)(int, ...); //~ error: cannot be variadic
int ^plain; //~ error: needs a function type
extern Getter elsewhere; //~ error: cannot be `extern`
Getter unset; //~ error: needs an initializer
Getter other = ^{ return 1.0f; }; //~ error: found `float (^)()`

//--- block-uses
Getter one = ^{ return 1; };
void uses(int x) {
  Getter late; //~ error: needs an initializer
  Getter two = ^{ return 2; };
  two = one; //~ error: cannot assign to a block
  one = two; //~ error: cannot assign to a block
  (x ? one : two)(); //~ error: cannot choose a block
  &two; //~ error: address of a block
  *two; //~ error: cannot dereference
  (x, two)(); //~ error: a literal or a variable
  two(1); //~ error: cannot be called with 1
  ^{ one(); two(); }; //~ error: cannot capture the block variable `two`
  ^{ x = 1; }; //~ error: cannot assign to what is `const`
}

//--- block-bodies
void bodies(int x) {
  ^{ if (x) return 1; return 1.0f; }; //~ error: returns `float` here, but `int` before
  ^void { return 1; }; //~ error: this block returns `void`
  while (x) ^{ break; }; //~ error: not inside a loop
  ^{ goto end; }; //~ error: no label `end`
end:;
}
int (^partial)(int) = ^int(int x) { if (x) return 1; }; //~ warning: this block can end without

//--- recursion-through-a-block
// output: program
int down(int n) { return ^{ return down(n - 1); }(); } //~ error: recursive
kernel void start(global int *out) { *out = down(*out); }

//--- enqueue
void launch(queue_t queue, ndrange_t range) {
  enqueue_kernel(queue, 0, range, ^{ return 1; }); //~ error: must return `void`
  enqueue_kernel(queue, 0, range, ^(global void *p) {}, 4); //~ error: takes `local void *`
  enqueue_kernel(queue, 0, range, ^(local void *p) {}); //~ error: 1, not 0
  enqueue_kernel(queue, 0, range, ^{}, 4); //~ error: 0, not 1
  enqueue_kernel(queue, range, ^{}); //~ error: takes 4 or more arguments
  get_kernel_work_group_size(queue); //~ error: no overload
}
clk_event_t kept; //~ error: cannot outlive a call
kernel void from_host(queue_t queue, ndrange_t range) {} //~ error: cannot be `ndrange_t`

//--- pipes
pipe int shared; //~ error: can only be a parameter
struct Plumbing { pipe int member; }; //~ error: a pipe cannot be a member
void both(read_write pipe int p); //~ error: cannot be `read_write`
void indirect(pipe int *p); //~ error: no pointers to
void empty(pipe void p); //~ error: cannot carry `void`
void misuse(pipe int in, write_only pipe int out, pipe struct Later later, int *packet) {
  write_pipe(in, packet); //~ error: no overload
  read_pipe(out, packet); //~ error: no overload
  in = in; //~ error: cannot assign to a pipe
  get_pipe_num_packets(later); //~ error: incomplete type
}
