//! Kernels that panic, for what the emulator then says. All take the same parameters.

use core::fmt;
use core::hint::black_box;

use warpwise_kit::prelude::*;

/// Thread `i` writes the value of the body to `out[i]`.
macro_rules! kernels {
    ($($name:ident($values:pat, $n:pat, $i:pat) $body:block)*) => {$(
        #[kernel]
        pub fn $name(values: &[u32], n: u32, out: PerThread<u32>) {
            let ($values, $n, $i): (&[u32], u32, usize) = (values, n, global_id());
            let result: u32 = $body;
            if let Some(out) = out.own() {
                *out = result;
            }
        }
    )*};
}

struct Opaque(u32);

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.0)
    }
}

#[inline(never)]
fn apart(values: &[u32], index: usize) -> u32 {
    values[index]
}

kernels! {
    index_past_the_end(values, n, i) { values[i + n as usize] }
    index_before_the_start(values, _, i) { values[i - 1] }
    index_in_an_index(values, n, _) {
        let table: [u32; 3] = [7, 8, n];
        table[values[n as usize] as usize]
    }
    index_in_a_function(values, n, _) { apart(values, n as usize) }
    indices_on_one_line(values, n, i) {
        let front: &[u32] = values.get(..4).unwrap_or(values);
        values[i] + front[n as usize] + values[3 * n as usize]
    }
    index_in_a_loop(values, n, i) { (i..n as usize).map(|k: usize| values[3 * k]).sum() }
    range(values, n, _) { values[2..n as usize].iter().sum() }
    range_from(values, n, _) { values[n as usize..].iter().sum() }
    range_inclusive(values, n, _) { values[..=n as usize].iter().sum() }
    lengths_differ(values, n, _) {
        let mut copy: [u32; 2] = [0; 2];
        copy.copy_from_slice(&values[..n as usize]);
        copy[1]
    }
    matrix_cell(values, n, _) { Matrix::new(values, 4, 2)[(n, 1)] }
    matrix_size(values, n, _) { Matrix::new(values, n, 2).clamped(1, 1) }
    matrix_row(values, n, _) { Matrix::new(values, 4, 2).row(n).sum() }
    matrix_column(values, n, _) { Matrix::new(values, 4, 2).column(n).sum() }
    matrix_window(values, n, _) { Matrix::new(values, 4, 2).window(1, 0, n, 2)[(0, 0)] }

    bare_assertion(_, n, _) { assert!(n < 5); n }
    message(values, n, i) { assert!(values[i] < n, "too big: {}", values[i]); n }
    message_in_a_loop(values, n, _) {
        let mut sum: u32 = 0;
        for (k, &value) in values.iter().enumerate() {
            assert!(value < n, "{value} at {k} after {sum}, or {}", value as f32 * 0.5);
            sum += value;
        }
        sum
    }
    types(values, n, _) {
        let (small, wide): (i8, i128) = (-(n as i8), -i128::from(n) << 70);
        let (letter, word): (char, &str) = ((b'a' + n as u8).into(), ["even", "odd"][n as usize % 2]);
        let (single, double): (f32, f64) = (n as f32 / 4.0, f64::from(n));
        assert!(n == 0, "{small} {wide} {single} {double:?} {} {letter:?} {word} {:?} {}", n > 2, "é\"", &&values[1]);
        n
    }
    options(_, n, _) {
        assert!(n == 0, "[{n:4}] [{n:*<3}] [{n:#06x}] [{n:+}] [{n:b}] [{:.2}] [{:e}] [{:^5}] {{}} $1; // Module: x", n as f32, n as f32 * 100.0, "ab");
        n
    }
    own_type(_, n, _) { assert!(n == 0, "{} and {n}", Opaque(n)); n }
    equal(values, n, _) { assert_eq!(values[1], n); n }
    unequal(values, n, _) { assert_ne!(values[1] as f32, n as f32, "with {}", n + 1); n }
    unwrapped(values, n, _) { *values.get(n as usize).unwrap() }
    expected(values, n, _) { *values.get(n as usize).expect("a value") }
    unwrapped_error(_, n, _) { u8::try_from(n).unwrap().into() }
    expected_number(_, n, _) { black_box(Err::<u32, u32>(n)).expect("no error") }
    divided(values, n, _) { values[1] / n }
    remainder(values, n, _) { values[1] % n }
    given_up(_, n, _) {
        match n {
            0 => panic!(),
            1 => panic!("{}", n),
            2 => unreachable!(),
            3 => unreachable!("not {n}"),
            4 => todo!(),
            _ => n,
        }
    }
}

/// The message must not cost the proof its knowledge that all threads have one `n`.
#[kernel]
pub fn shared_cell(values: &[u32], n: u32, out: PerThread<u32>, cells: Shared<[u32; 64]>) {
    assert!(n != 1000, "{n} of {}", values.len());
    if n > 0 {
        let cells: &[u32] = sync(cells.fill_own(n));
        if let Some(out) = out.own() {
            *out = cells[me() + n as usize];
        }
    }
}
