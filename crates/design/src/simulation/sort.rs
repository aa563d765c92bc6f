//! Sorts every lane at once, with Batcher's (1968) bitonic network.
//!
//! A network has no branches, so one minimum and one maximum serve all the lanes. Rows are loaded
//! eight or sixteen at a time and taken through several levels of the network in registers.

use super::lanes::Ints;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// The length of buffer that sorting `rows` rows needs.
pub fn padded(rows: usize) -> usize {
    rows.next_power_of_two().max(16)
}

/// Sorts the first `rows` rows in rising order. The buffer has a [`padded`] length, and its other
/// rows hold `i32::MAX`, so that they stay put and the blocks made of them can be skipped.
#[simd]
pub fn sort<S: Simd>(simd: S, keys: &mut [Ints<S>], rows: usize) {
    if let Ok(block) = <&mut [Ints<S>; 16]>::try_from(&mut *keys) {
        let mut v = *block;
        sort_sixteen::<S>(&mut v);
        *block = v;
        return;
    }
    let half = keys.len() / 2;
    sort(simd, &mut keys[..half], rows.min(half));
    if rows > half {
        sort(simd, &mut keys[half..], rows - half);
        let part = match keys.len() {
            32 => pass::<S, 4, true>(keys),
            _ => pass::<S, 8, true>(keys),
        };
        finish(simd, keys, part, rows);
    }
}

/// Sorts each block of `length` rows, given that each is bitonic.
#[simd]
fn finish<S: Simd>(simd: S, keys: &mut [Ints<S>], length: usize, rows: usize) {
    let keys = &mut keys[..rows.next_multiple_of(length)];
    match length {
        8 => in_registers::<S, 8>(keys),
        16 => in_registers::<S, 16>(keys),
        _ => {
            for (i, block) in keys.chunks_exact_mut(length).enumerate() {
                let part = match length {
                    32 => pass::<S, 4, false>(block),
                    _ => pass::<S, 8, false>(block),
                };
                finish(simd, block, part, length.min(rows - i * length));
            }
        }
    }
}

#[inline(always)]
fn order<S: Simd, const N: usize>(v: &mut [Ints<S>; N], i: usize, j: usize) {
    (v[i], v[j]) = (v[i].min(v[j]), v[i].max(v[j]));
}

/// One level of the network: each row with the one whose index differs by the bits of `MASK`.
#[inline(always)]
fn level<S: Simd, const N: usize, const MASK: usize>(v: &mut [Ints<S>; N]) {
    for i in 0..N {
        if i < i ^ MASK && i ^ MASK < N {
            order::<S, N>(v, i, i ^ MASK);
        }
    }
}

/// Sorts `N` bitonic rows or, with `MIRROR`, merges two sorted halves.
#[inline(always)]
fn merge<S: Simd, const N: usize, const MIRROR: bool>(v: &mut [Ints<S>; N]) {
    match (N, MIRROR) {
        (4, true) => level::<S, N, 3>(v),
        (8, true) => level::<S, N, 7>(v),
        _ => {
            level::<S, N, 8>(v);
            level::<S, N, 4>(v);
        }
    }
    if N > 4 || !MIRROR {
        level::<S, N, 2>(v);
    }
    level::<S, N, 1>(v);
}

#[inline(always)]
fn in_registers<S: Simd, const N: usize>(keys: &mut [Ints<S>]) {
    for block in keys.as_chunks_mut::<N>().0 {
        let mut v = *block;
        merge::<S, N, false>(&mut v);
        *block = v;
    }
}

/// The first levels of a merge, on `N` evenly spaced rows at a time. Leaves `N` bitonic parts, each
/// below the next, and returns their length.
#[inline(always)]
fn pass<S: Simd, const N: usize, const MIRROR: bool>(keys: &mut [Ints<S>]) -> usize {
    let length = keys.len() / N;
    let mut rest = keys;
    let parts: [&mut [Ints<S>]; N] = std::array::from_fn(
        #[inline(always)]
        |_| {
            let part;
            (part, rest) = std::mem::take(&mut rest).split_at_mut(length);
            part
        },
    );
    for i in 0..length {
        let row = |j: usize| if MIRROR && j >= N / 2 { length - 1 - i } else { i };
        let mut v = [parts[0][i]; N];
        for j in 1..N {
            v[j] = parts[j][row(j)];
        }
        merge::<S, N, MIRROR>(&mut v);
        for j in 0..N {
            parts[j][row(j)] = v[j];
        }
    }
    length
}

/// The comparisons of Batcher's odd-even merge sort of sixteen rows, the shorter of his networks.
const SIXTEEN: [(usize, usize); 63] = {
    let (mut pairs, mut count, mut run) = ([(0, 0); 63], 0, 1);
    while run < 16 {
        let mut gap = run;
        while gap > 0 {
            let mut i = gap % run;
            while i + gap < 16 {
                if (i - gap % run) / gap % 2 == 0 && i / (2 * run) == (i + gap) / (2 * run) {
                    pairs[count] = (i, i + gap);
                    count += 1;
                }
                i += 1;
            }
            gap /= 2;
        }
        run *= 2;
    }
    pairs
};

#[inline(always)]
fn sort_sixteen<S: Simd>(v: &mut [Ints<S>; 16]) {
    // Written out, since the rows stay in registers only if every index is a constant.
    macro_rules! unrolled {
        ($($nine:literal)*) => { $(unrolled!($nine; 0 1 2 3 4 5 6 7 8);)* };
        ($nine:literal; $($i:literal)*) => {
            $(order::<S, 16>(v, SIXTEEN[9 * $nine + $i].0, SIXTEEN[9 * $nine + $i].1);)*
        };
    }
    unrolled!(0 1 2 3 4 5 6);
}
