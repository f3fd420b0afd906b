// Vector literals, splats, casts and arithmetic are folded where an initializer must be constant.
// expect: 6 509 2 3 45 4 2 -6 21 4 96
constant int4 nested = (int4)((int2)(1, 2), 3, 4);
constant int8 mixed = (int8)((int3)(5), 6, (int4)(7, (int2)(8, 9), 10));
constant float4 splat = 2;
constant int4 braced = {1, 2, 3, 4};
constant int4 sum = (int4)(1, 2, 3, 4) * 10 + (int4)(5);
constant uchar4 wrapped = (uchar4)(250, 1, 2, 3) + (uchar4)(10);
constant int2 negated = -(int2)(1, -2), inverted = ~(int2)(0, 5);
constant float3 rows[] = {(float3)(1, 2, 3), {4, 5, 6}, (float3)(7.5f)};
constant struct { char tag; short3 v; } holder = {1, (short3)(1.9f, -2, 'a')};

kernel void test(global int *out) {
  int z = out[1023];
  out[0] = nested.y + nested.w;
  out[1] = mixed.s2 * 100 + mixed.s6;
  out[2] = splat.w;
  out[3] = braced.z;
  out[4] = sum.w;
  out[5] = wrapped.x;
  out[6] = negated.y;
  out[7] = inverted.y;
  out[8] = rows[1 + z].z + rows[2 + z].y * 2;
  out[9] = ((constant float *)rows)[4 + z];
  out[10] = holder.v.x + holder.v.y + holder.v.z;
}
