// Packets go into a pipe and come out of it: singly, and through a work-item's and a work-group's reservations.
// options: -cl-std=CL2.0
typedef struct { short tag; int4 values; } Packet;

static void put(write_only pipe Packet sink, reserve_id_t reservation, uint index, int value) {
  Packet packet = {1, value};
  write_pipe(sink, reservation, index, &packet);
}

kernel void produce(write_only pipe Packet sink) {
  Packet first = {1, 10};
  write_pipe(sink, &first);
  reserve_id_t reservation = reserve_write_pipe(sink, 2);
  put(sink, reservation, 1, 30);
  put(sink, reservation, 0, 20);
  commit_write_pipe(sink, reservation);
  reservation = work_group_reserve_write_pipe(sink, 1);
  put(sink, reservation, 0, 40);
  work_group_commit_write_pipe(sink, reservation);
}

static int take(pipe Packet source, reserve_id_t reservation, uint index) {
  Packet packet;
  read_pipe(source, reservation, index, &packet);
  return packet.tag + packet.values.w;
}

kernel void consume(read_only pipe Packet source, global int *out) {
  Packet first;
  *out++ = get_pipe_num_packets(source);
  *out++ = get_pipe_max_packets(source);
  *out++ = read_pipe(source, &first) == 0 ? first.values.x : -1;
  reserve_id_t reservation = reserve_read_pipe(source, 2);
  *out++ = take(source, reservation, 0);
  *out++ = take(source, reservation, 1);
  commit_read_pipe(source, reservation);
  reservation = work_group_reserve_read_pipe(source, 1);
  *out++ = is_valid_reserve_id(reservation) ? take(source, reservation, 0) : -1;
  work_group_commit_read_pipe(source, reservation);
  *out++ = read_pipe(source, &first) < 0;
  *out++ = is_valid_reserve_id(reserve_read_pipe(source, 1)) || is_valid_reserve_id(CLK_NULL_RESERVE_ID);
}
