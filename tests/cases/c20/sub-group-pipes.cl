// A sub-group reserves and commits packets of a pipe.
// options: -cl-std=CL2.0
// not-on-vulkan: pipes
// compile-only: Intel's runtime does not define these functions
kernel void relay(read_only pipe float4 source, write_only pipe float4 sink) {
  reserve_id_t from = sub_group_reserve_read_pipe(source, get_sub_group_size());
  reserve_id_t to = sub_group_reserve_write_pipe(sink, get_sub_group_size());
  float4 packet;
  read_pipe(source, from, get_sub_group_local_id(), &packet);
  write_pipe(sink, to, get_sub_group_local_id(), &packet);
  sub_group_commit_read_pipe(source, from);
  sub_group_commit_write_pipe(sink, to);
}
