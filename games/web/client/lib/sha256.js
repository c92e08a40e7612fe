// SHA-256 (FIPS 180-4) and HMAC (RFC 2104). `crypto.subtle` is unavailable over plain HTTP.
// They are used only on secrets that are already published, so they need not be constant-time.

const BLOCK = 64;
const PRIMES = Array.from({ length: 310 }, (_, at) => at + 2).filter(isPrime);
const START = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));

/** @param {number} number */
function isPrime(number) {
  for (let divisor = 2; divisor * divisor <= number; divisor++) if (number % divisor === 0) return false;
  return true;
}

/** The first 32 bits of the fractional part. @param {number} root */
function fraction(root) {
  return ((root % 1) * 2 ** 32) | 0;
}

/** @param {number} word @param {number} bits */
function rotateRight(word, bits) {
  return (word >>> bits) | (word << (32 - bits));
}

/** @param {ArrayLike<number>} bytes */
export function sha256(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / BLOCK) * BLOCK);
  const message = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  message.setBigUint64(padded.length - 8, BigInt(bytes.length * 8));
  let state = START;
  for (let at = 0; at < padded.length; at += BLOCK) {
    state = compress(
      state,
      Array.from({ length: 16 }, (_, word) => message.getInt32(at + 4 * word)),
    );
  }
  return Uint8Array.from(state.flatMap((word) => [word >>> 24, word >>> 16, word >>> 8, word]));
}

/** @param {number[]} state @param {number[]} words One block, extended in place to the message schedule. */
function compress(state, words) {
  const back = (/** @type {number} */ steps) => words.at(-steps) ?? 0;
  while (words.length < ROUNDS.length) {
    const [x, y] = [back(15), back(2)];
    words.push(
      (back(16) +
        (rotateRight(x, 7) ^ rotateRight(x, 18) ^ (x >>> 3)) +
        back(7) +
        (rotateRight(y, 17) ^ rotateRight(y, 19) ^ (y >>> 10))) |
        0,
    );
  }
  const mixed = ROUNDS.reduce(([a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0], constant, at) => {
    const first =
      h +
      (rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25)) +
      ((e & f) ^ (~e & g)) +
      constant +
      (words[at] ?? 0);
    const second = (rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
  }, state);
  return state.map((word, at) => (word + (mixed[at] ?? 0)) | 0);
}

/** @param {Uint8Array} key @param {Uint8Array} bytes */
export function hmac(key, bytes) {
  const short = key.length > BLOCK ? sha256(key) : key;
  const pad = (/** @type {number} */ mask) => Array.from({ length: BLOCK }, (_, at) => (short[at] ?? 0) ^ mask);
  return sha256([...pad(0x5c), ...sha256([...pad(0x36), ...bytes])]);
}
