// What plain C refuses: what SPIR-V cannot express, and its own constraints.
// options: -x c

//--- beyond-spirv
int (*callback)(int); //~ error: SPIR-V has no function pointers
int log_line(const char *format, ...);
int first(int count, ...) { return count; } //~ error: no variadic functions
int report(void) { return log_line("x", 1); } //~ error: no variadic functions
int scratch(int n) { int cells[n]; return 0; } //~ error: length must be a constant
_Atomic(int) shared; //~ error: not supported in plain C

//--- no-opencl
int id(void) { return get_global_id(0); } //~ error: undeclared function `get_global_id`
uint count; //~ error: unknown type `uint`
bool done; //~ error: unknown type `bool`

//--- storage-classes
register int fast; //~ error: only a variable in a function
auto int function(void); //~ error: a function cannot be `auto`
int main(void) { register long long n = 0; }

//--- bit-fields
struct Bad {
  float real : 3; //~ error: must be an integer
  int wide : 33; //~ error: from 0 to 32
  _Bool flag : 2; //~ error: from 0 to 1
  int named : 0; //~ error: width of zero
};
struct Good { int bits : 3; } good;
int *address(void) { return &good.bits; } //~ error: address of a bit-field
int size(void) { return sizeof good.bits; } //~ error: no size in bytes

//--- large-literals
unsigned long a = 18446744073709551615; //~ -Wimplicitly-unsigned-literal
unsigned long b = 18446744073709551615u, c = 0xFFFFFFFFFFFFFFFF;
