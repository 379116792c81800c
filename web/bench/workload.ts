// The walker workload of `freerun bench`, with the same orders, so that all three do the same work.

export const WALKERS = 16;
export const TICK_RATE = 60;
export const TICKS = 60 * TICK_RATE;
/** Metres below the level at which a walker starts again. */
export const ABYSS = 5;

export interface Order {
  yaw: number;
  jump: boolean;
}

/** Runs the workload, and gives the metres walked and the steps on the ground, by all together. */
export type Contender = () => { distance: number; grounded: number };

const PRIMES = [
  0x9e3779b185ebca87n,
  0xc2b2ae3d27d4eb4fn,
  0x165667b19e3779f9n,
  0x85ebca77c2b2ae63n,
  0x27d4eb2f165667c5n,
];

/** XXH64 of eight bytes, with a seed of 0. */
function xxh64(lane: bigint): bigint {
  const wrap = (value: bigint) => BigInt.asUintN(64, value);
  const rotate = (value: bigint, bits: bigint) => wrap((value << bits) | (value >> (64n - bits)));
  let hash = (PRIMES[4] + 8n) ^ wrap(rotate(wrap(lane * PRIMES[1]), 31n) * PRIMES[0]);
  hash = wrap(rotate(hash, 27n) * PRIMES[0] + PRIMES[3]);
  hash = wrap((hash ^ (hash >> 33n)) * PRIMES[1]);
  hash = wrap((hash ^ (hash >> 29n)) * PRIMES[2]);
  return hash ^ (hash >> 32n);
}

/** For each walker, its order in each tick. The rounding is that of the native 32-bit arithmetic. */
export function drawOrders(): Order[][] {
  const f32 = Math.fround;
  let draws = 0n;
  const between = (low: number, high: number) =>
    f32(low + f32((high - low) * Number(xxh64(++draws) & 0xffffn)) / 65536);
  return Array.from({ length: WALKERS }, () => {
    let [yaw, turnAt, jumpAt] = [0, 0, between(0.5, 4)];
    return Array.from({ length: TICKS }, (_, tick) => {
      const time = f32(tick / TICK_RATE);
      if (time >= turnAt) [yaw, turnAt] = [between(-180, 180), f32(time + between(0.5, 2))];
      const jump = time >= jumpAt;
      if (jump) jumpAt = f32(time + between(2, 6));
      return { yaw, jump };
    });
  });
}
