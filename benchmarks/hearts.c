/* Random playouts of Hearts on bitboards, written for this one game: a yardstick for the compiler.

   One deal, no passing, seat 0 leads, and hearts cannot be led until one has been played. A heart costs 1,
   the queen of spades 13, and taking them all scores -26.

   Card 4 * rank + suit is one bit. Ranks run A, 2, ... K and suits hearts, diamonds, clubs, spades. Each seat
   picks the k-th legal card with one draw from its own wyrand stream, as cardsim's random player does, so the
   two play the very same games. */

#include <stdint.h>
#ifdef __BMI2__
#include <immintrin.h>
#endif

#define HEARTS 0x1111111111111ull
#define QUEEN_OF_SPADES (4 * 11 + 3)

typedef struct {
    uint64_t hands[4], streams[4];
} Table;

static inline uint64_t draw(uint64_t *stream, uint64_t count) {
    *stream += 0xA0761D6478BD642Full;
    __uint128_t product = (__uint128_t)*stream * (*stream ^ 0xE7037ED1A0B428DBull);
    return (__uint128_t)((uint64_t)(product >> 64) ^ (uint64_t)product) * count >> 64;
}

static inline uint64_t kth_card(uint64_t cards, uint64_t k) {
#ifdef __BMI2__
    return _pdep_u64(1ull << k, cards);
#else
    while (k--) cards &= cards - 1;
    return cards & -cards;
#endif
}

/* Play a wanted card if there is one, else any. Masks, since a branch here would be a coin toss. */
static inline uint64_t play(Table *table, unsigned seat, uint64_t wanted) {
    uint64_t hand = table->hands[seat], legal = hand & wanted;
    legal |= hand & -(uint64_t)(legal == 0);
    uint64_t card = kth_card(legal, draw(&table->streams[seat], __builtin_popcountll(legal)));
    table->hands[seat] = hand ^ card;
    return card;
}

/* Aces move to the top bits, which leaves the lowest free to say whose card it is. */
static inline uint64_t claim(uint64_t card, unsigned seat) { return (card & ~15ull) | card << 60 | seat; }

static inline void playout(Table *table, int64_t scores[4]) {
    uint64_t taken[4] = {0}, played = 0;
    unsigned leader = 0;
    for (int round = 0; round < 13; round++) {
        uint64_t trick = play(table, leader, ~HEARTS | -(uint64_t)((played & HEARTS) != 0));
        uint64_t suit = HEARTS << (__builtin_ctzll(trick) & 3), best = claim(trick, leader);
#pragma GCC unroll 3
        for (unsigned turn = 1; turn < 4; turn++) {
            unsigned seat = (leader + turn) & 3;
            uint64_t card = play(table, seat, suit), power = claim(card & suit, seat);
            best = power > best ? power : best;
            trick |= card;
        }
        leader = best & 3;
        taken[leader] |= trick;
        played |= trick;
    }
    for (int seat = 0; seat < 4; seat++) {
        int64_t points = __builtin_popcountll(taken[seat] & HEARTS) + 13 * (taken[seat] >> QUEEN_OF_SPADES & 1);
        scores[seat] = points == 26 ? -26 : points;
    }
}

/* Play one deal out `count` times, with the streams running on, and add up each seat's scores. */
void playouts(const uint64_t hands[4], const uint64_t streams[4], int64_t count, int64_t totals[4]) {
    Table table;
    for (int seat = 0; seat < 4; seat++) table.streams[seat] = streams[seat];
    while (count--) {
        int64_t scores[4];
        for (int seat = 0; seat < 4; seat++) table.hands[seat] = hands[seat];
        playout(&table, scores);
        for (int seat = 0; seat < 4; seat++) totals[seat] += scores[seat];
    }
}
