// The header serves C++, and the static library links into it.

#include <spvcl.h>

int main() {
    spvcl_input input{};
    input.source = "template <class T> T one() { return 1; } kernel void fill(global int *out) { *out = one<int>(); }";
    input.name = "fill.clcpp";
    const spvcl_result *result;
    spvcl_status status = spvcl_compile(nullptr, &input, &result);
    spvcl_result_free(result);
    return status;
}
