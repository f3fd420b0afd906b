// Votes, ballots, shuffles and non-uniform reductions. Each work-item counts the results that are right.
// options: -cl-std=CL3.0
// items: 32
// expect: 32 32 32 32 32 32 32 32 32
kernel void test(global int *out) {
  int size = get_sub_group_size(), lane = get_sub_group_local_id();
  uint4 odd = sub_group_ballot(lane & 1);
  int ok[9];
  ok[0] = sub_group_reduce_add(sub_group_elect()) == 1;
  ok[1] = sub_group_non_uniform_all_equal(size) && !sub_group_non_uniform_all(lane);
  ok[2] = sub_group_ballot_bit_count(odd) == size / 2;
  ok[3] = sub_group_ballot_exclusive_scan(odd) == lane / 2;
  ok[4] = sub_group_shuffle_xor(lane, 1) == (lane ^ 1);
  ok[5] = sub_group_shuffle(lane + 0.5f, size - 1) == size - 0.5f;
  ok[6] = sub_group_non_uniform_reduce_or(lane) == size - 1;
  ok[7] = sub_group_non_uniform_scan_inclusive_logical_or(lane == 1) == (lane >= 1);
  ok[8] = sub_group_clustered_reduce_max(lane, 2) == (lane | 1);
  for (int i = 0; i < 9; i++)
    atomic_add(&out[i], ok[i]);
}
