/* Checks that a running checksum of many bytes never leaves its range. It takes CPU and almost no memory. */
#include <assert.h>

int main(void) {
    unsigned low = 1, high = 0;
    for (unsigned i = 0; i < 150000000; ++i) {
        low = (low + (i & 255)) % 65521;
        high = (high + low) % 65521;
    }
    assert(low < 65521 && high < 65521);
    return low == high;
}
