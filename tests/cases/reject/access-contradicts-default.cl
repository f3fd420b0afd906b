// A typedef that names no access is for a read-only image.
// reject: 5
// kind: two-access-qualifiers
typedef image2d_t source_t;
kernel void blit(write_only source_t image) {}
