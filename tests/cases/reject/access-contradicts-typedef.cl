// An image cannot be read-only when its typedef makes it write-only.
// reject: 5
// kind: two-access-qualifiers
typedef write_only image2d_t target_t;
kernel void blit(read_only target_t image) {}
