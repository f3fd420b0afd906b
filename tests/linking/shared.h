typedef struct {
    int first, second;
} Pair;
