// Symbols of many types, which `exports.cl` defines and `imports.cl` uses.

typedef struct { char tag; float3 position; } Point;
typedef struct __attribute__((packed)) { char tag; int value; } Packed;
typedef union { short halves[2]; float real; long whole; } Number;
typedef struct Node { global struct Node *next; int value; } Node;
typedef struct { int unread; } Unread;

extern constant int answer;
extern constant bool flag;
extern constant float3 direction;
extern constant char text[4];
extern constant int sparse[1000];
extern constant int grid[50][60];
extern constant Point origin;
extern constant Packed tight;
extern constant Number numbers[2];
extern constant int aligned __attribute__((aligned(64)));
extern constant int *constant pointer;
extern global Node node;

int by_value(Point point, bool negate);
Point moved(int distance);
int value_of(global Node *node);
global Unread *as_unread(global int *bytes);
int read_by_callee(global Unread *unread);
int first_of(global int (*rows)[4]);
