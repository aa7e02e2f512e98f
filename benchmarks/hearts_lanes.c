/* The playouts of hearts.c, four games at a time in the lanes of an AVX2 vector.

   It is a bound on what a compiler could gain from lanes. Hearts suits them perfectly, as every game has the
   same steps in the same order, and nothing here branches on the cards. Each lane plays the very games that
   hearts.c plays from the same streams. */

#include <immintrin.h>
#include <stdint.h>

#define LANES 4
#define HEARTS 0x1111111111111ull
#define QUEEN_OF_SPADES (4 * 11 + 3)

typedef uint64_t Words __attribute__((vector_size(8 * LANES)));
typedef int64_t Numbers __attribute__((vector_size(8 * LANES)));

static inline Words all(uint64_t word) { return (Words){0} + word; }

static inline Words choose(Numbers test, Words yes, Words no) {
    return (Words)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)test);
}

/* Of the low halves. Lanes have no wider multiplication. */
static inline Words product(Words one, Words other) { return (Words)_mm256_mul_epu32((__m256i)one, (__m256i)other); }

static inline Words count(Words cards) {
    __m256i table = (__m256i)(Words){0x0302020102010100, 0x0403030203020201, 0x0302020102010100, 0x0403030203020201};
    Words low = cards & 0x0F0F0F0F0F0F0F0F, high = cards >> 4 & 0x0F0F0F0F0F0F0F0F;
    __m256i bytes = _mm256_shuffle_epi8(table, (__m256i)low) + _mm256_shuffle_epi8(table, (__m256i)high);
    return (Words)_mm256_sad_epu8(bytes, _mm256_setzero_si256());
}

static inline Words draw(Words *stream, Words options) {
    Words one = *stream += 0xA0761D6478BD642Full, other = one ^ 0xE7037ED1A0B428DBull;
    Words low = product(one, other), first = product(one >> 32, other) + (low >> 32);
    Words second = product(one, other >> 32) + (first & 0xFFFFFFFF);
    Words high = product(one >> 32, other >> 32) + (first >> 32) + (second >> 32);
    Words word = high ^ (second << 32 | (low & 0xFFFFFFFF));
    return (product(word >> 32, options) + (product(word, options) >> 32)) >> 32;
}

/* Lanes have no pdep either, so the lower cards are struck out one by one. */
static inline Words play(Words *hand, Words *stream, Words wanted, int held) {
    Words legal = *hand & wanted;
    legal |= *hand & (Words)(legal == 0);
    Numbers place = (Numbers)draw(stream, count(legal));
    while (--held) {
        Numbers is_passed = place > 0;
        legal &= legal + (Words)is_passed;
        place += is_passed;
    }
    Words card = legal & -legal;
    *hand ^= card;
    return card;
}

static inline Words suit_of(Words card) {
    Words suit = all(HEARTS);
    for (int other = 1; other < 4; other++) suit = choose((card & HEARTS << other) == 0, suit, all(HEARTS << other));
    return suit;
}

static inline Numbers claim(Words card, int turn) { return (Numbers)((card & ~15ull) | (card & 15) << 56 | turn); }

/* The seats are kept in order of play, which is turned by another amount in each lane. */
static inline void turn_by(Words seats[4], Words steps) {
    Numbers by_one = (steps & 1) == 1, by_two = (steps & 2) == 2;
    Words turned[4];
#pragma GCC unroll 4
    for (int seat = 0; seat < 4; seat++) turned[seat] = choose(by_one, seats[(seat + 1) & 3], seats[seat]);
#pragma GCC unroll 4
    for (int seat = 0; seat < 4; seat++) seats[seat] = choose(by_two, turned[(seat + 2) & 3], turned[seat]);
}

static inline void playout(Words hands[4], Words streams[4], Words totals[4]) {
    Words taken[4] = {0}, played = {0}, leader = {0};
    for (int held = 13; held > 0; held--) {
        Words trick = play(&hands[0], &streams[0], ~HEARTS | (Words)((played & HEARTS) != 0), held);
        Words suit = suit_of(trick);
        Numbers best = claim(trick, 0);
#pragma GCC unroll 3
        for (int turn = 1; turn < 4; turn++) {
            Words card = play(&hands[turn], &streams[turn], suit, held);
            Numbers power = claim(card & suit, turn);
            best = (Numbers)choose(power > best, (Words)power, (Words)best);
            trick |= card;
        }
        turn_by(hands, (Words)best);
        turn_by(streams, (Words)best);
        leader = (leader + (Words)best) & 3;
#pragma GCC unroll 4
        for (int seat = 0; seat < 4; seat++) taken[seat] |= trick & (Words)(leader == all(seat));
        played |= trick;
    }
    turn_by(streams, -leader);
    for (int seat = 0; seat < 4; seat++) {
        Words points = count(taken[seat] & HEARTS) + 13 * (taken[seat] >> QUEEN_OF_SPADES & 1);
        totals[seat] += choose(points == 26, -points, points);
    }
}

/* Play one deal out `times` in each lane, and add up each seat's scores. Lane i adds i to every stream. */
void playouts(const uint64_t hands[4], const uint64_t streams[4], int64_t times, int64_t totals[4]) {
    Words dealt[4], running[4], sums[4] = {0};
    for (int seat = 0; seat < 4; seat++) running[seat] = streams[seat] + (Words){0, 1, 2, 3};
    while (times--) {
        for (int seat = 0; seat < 4; seat++) dealt[seat] = all(hands[seat]);
        playout(dealt, running, sums);
    }
    for (int seat = 0; seat < 4; seat++)
        for (int lane = 0; lane < LANES; lane++) totals[seat] += sums[seat][lane];
}
