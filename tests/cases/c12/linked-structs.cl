// Structs that point to themselves and to each other, directly and through arrays, and one never completed.
// expect: 6 20 1 30
struct Hidden;
struct Late;
int is_null(struct Late *late, struct Hidden *hidden) { return !late + (hidden != 0); }

struct Node { int value; struct Node *children[2]; struct Owner *owner; struct Node **link; };
struct Owner { struct Node root; struct Node (*rest)[2]; };
struct Late { int x; };

constant struct Chain { constant struct Chain *next; int value; } last = {0, 30}, first = {&last, 10};

kernel void test(global int *out) {
    struct Node leaves[2] = {{2}, {3}};
    struct Owner owner = {{1, {&leaves[0], &leaves[1]}, &owner}, &leaves};
    owner.root.link = &owner.root.children[out[1023]];
    out[0] = owner.root.owner->root.value + (*owner.root.link)->value + (*owner.rest)[1].value;
    owner.root.children[1]->value = 20;
    out[1] = leaves[1].value;
    struct Late late = {0};
    out[2] = is_null(0, 0) + is_null(&late, 0);
    out[3] = (&first + out[1023])->next->value;
}
