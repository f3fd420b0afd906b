// Reduces an angle a >= 0 to k pi / 2 + r, with |r| at most about pi / 4. The result is r, and k or its low bits.

// A word of 2 / pi. Word 0 is the one before the binary point.
static UINT F(two_over_pi)(int index) {
#if WIDTH == 32
    return index == 1 ? 0xa2f9836eu : index == 2 ? 0x4e441529u : index == 3 ? 0xfc2757d1u :
           index == 4 ? 0xf534ddc0u : index == 5 ? 0xdb629599u : index == 6 ? 0x3c439041u :
           index == 7 ? 0xfe5163abu : 0;
#else
    return index == 1 ? 0xa2f9836e4e441529ul : index == 2 ? 0xfc2757d1f534ddc0ul :
           index == 3 ? 0xdb6295993c439041ul : index == 4 ? 0xfe5163abdebbc561ul :
           index == 5 ? 0xb7246e3a424dd2e0ul : index == 6 ? 0x06492eea09d1921cul :
           index == 7 ? 0xfe1deb1cb129a73eul : index == 8 ? 0xe88235f52ebb4484ul :
           index == 9 ? 0xe99c7026b45f7e41ul : index == 10 ? 0x3991d639835339f4ul :
           index == 11 ? 0x9c845f8bbdf9283bul : index == 12 ? 0x1ff897ffde05980ful :
           index == 13 ? 0xef2f118b5a0a6d1ful : index == 14 ? 0x6d367ecf27cb09b7ul :
           index == 15 ? 0x4f463f669e5fea2dul : index == 16 ? 0x7527bac7ebe5f17bul :
           index == 17 ? 0x3d0739f78a5292eaul : index == 18 ? 0x6bfb5fb11f8d5d08ul :
           index == 19 ? 0x56033046fc7b6babul : 0;
#endif
}

static UINT F(funnel_shift)(UINT high, UINT low, int n) { return high << n | low >> 1 >> (WIDTH - 1 - n); }

// Payne and Hanek's way: only three words of 2 / pi matter, since those before them give whole turns.
static REAL2 F(reduce_large)(REAL a) {
    uint position = F(exponent)(a) - (PRECISION - 1) + WIDTH - 2;
    int index = position / WIDTH, shift = position % WIDTH;
    UINT second = F(two_over_pi)(index + 1), third = F(two_over_pi)(index + 2);
    UINT top = F(funnel_shift)(F(two_over_pi)(index), second, shift), middle = F(funnel_shift)(second, third, shift);
    UINT bottom = F(funnel_shift)(third, F(two_over_pi)(index + 3), shift);

    // Quarter turns, with two bits before the point.
    UINT digits = F(significand)(a), carried = MUL_HI(digits, bottom), low = digits * middle + carried;
    UINT high = digits * top + MUL_HI(digits, middle) + (low < carried);
    UINT k = (high + (SIGN_BIT >> 2)) >> (WIDTH - 2);
    INT fraction = high - (k << (WIDTH - 2));

    // The fraction is converted in three exact pieces, as its leading bits may all cancel.
    REAL upper = (REAL)(fraction >> SPARE) * F(power_of_two)(2 - PRECISION);
    REAL inner = (REAL)(F(funnel_shift)(high, low, PRECISION) >> SPARE) * F(power_of_two)(2 - 2 * PRECISION);
    REAL lower = (REAL)(low & ((1 << 2 * SPARE) - 1)) * F(power_of_two)(2 - 2 * WIDTH);
    REAL2 sum = F(sum)(upper, inner);
    REAL2 r = F(product)(F(sum)(sum.x, sum.y + lower), PAIR(HALF_PI, HALF_PI_LOW));
    return PAIR(isfinite(a) ? r.x + r.y : QUIET_NAN, (REAL)(int)k);
}

// Cody and Waite's way: pi / 2 is in four parts, of which the first three have exact products with k.
static REAL2 F(reduce)(REAL a) {
    if (!(a < PICK(6400.0f, 0x1p24))) return F(reduce_large)(a);
    REAL k = rint(a * (2 * INVERSE_PI)), first = mad(k, PICK(-0x1.922p0f, -0x1.921fb54p0), a);
    // In float this difference is exact too.
    REAL2 second = PICK(PAIR(mad(k, 0x1.2aep-18f, first), 0.0f), F(sum)(first, k * -0x1.10b4612p-30));
    REAL2 third = F(sum)(second.x, k * PICK(0x1.deap-31f, 0x1.676733bp-60));
    REAL lost = PICK(third.y, third.y + second.y);
    return PAIR(third.x + mad(k, PICK(-0x1.184698p-44f, -0x1.701b839a25205p-92), lost), k);
}

// The same for the angle a pi, where it is exact until the last product.
static REAL2 F(reduce_half_turns)(REAL a) {
    REAL within_turn = mad(rint(R(0.5) * a), R(-2.0), a), k = F(nearest_whole)(2 * within_turn);
    return PAIR(mad(k, R(-0.5), within_turn) * PI, k);
}
