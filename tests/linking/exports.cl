// options: -cl-std=CL2.0
#include "symbols.h"

constant int answer = 42;
constant bool flag = true;
constant float3 direction = (float3)(1, 2, 3);
constant char text[4] = "abc";
constant int sparse[1000] = {[1] = 5, [900] = 6};
constant int grid[50][60] = {[40][50] = 7};
constant Point origin = {1, (float3)(8, 9, 10)};
constant Packed tight = {1, 11};
constant Number numbers[2] = {{.halves = {12, 13}}, {.real = 14}};
constant int aligned __attribute__((aligned(64))) = 15;
constant int *constant pointer = &sparse[900];
global Node node = {0, 16};

static int helper(int x) { return x + 100; }

int by_value(Point point, bool negate) { return negate ? -point.tag : helper(point.tag); }
Point moved(int distance) { return (Point){distance}; }
int value_of(global Node *node) { return node->value; }
global Unread *as_unread(global int *bytes) { return (global Unread *)bytes; }
int read_by_callee(global Unread *unread) { return unread->unread; }
int first_of(global int (*rows)[4]) { return rows[0][0]; }
