// A kernel's argument cannot lead to private memory, even through a second pointer.
// options: -cl-std=CL2.0
// reject: 5
// kind: kernel-argument-type
kernel void gather(private int *global *rows) {}
