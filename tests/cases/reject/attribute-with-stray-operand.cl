// A hint that takes no operands cannot be given one.
// reject: 4
// kind: attribute-takes-no-operands
__attribute__((noreturn(1))) void stop(void);
