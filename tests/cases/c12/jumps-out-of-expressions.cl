// Statement expressions that return, break, continue and go to a label, and a result that is never given.
// expect: 5 -1 8 1 3
// not-as-cpp: running off the end of a function with a result is undefined
int checked(int x) { return 2 + ({ if (x < 0) return -1; x; }); }
int forgets(global int *out) { *out = 3; }

kernel void test(global int *out) {
    int zero = out[1023], sum = 0;
    out[0] = checked(zero + 3);
    out[1] = checked(zero - 3);
    for (int i = zero;; i++) sum += ({ if (i == 2) continue; if (i == 5) break; i; });
    out[2] = sum;
    out[3] = 1;
    out[3] = zero || ({ goto done; 7; });
done:
    forgets(&out[4]);
}
