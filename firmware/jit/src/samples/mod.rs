//! Programs to try the JIT on, and a baseline to compare it with.

mod assemble;
mod random;
mod stacked;

pub use assemble::assemble;
pub use random::random;
pub use stacked::Stacked;

use crate::bytecode::MAX_LEN;

/// Room for any program.
pub type Bytes = heapless::Vec<u8, MAX_LEN>;

/// The number of words in the array that the samples expect.
pub const ARRAY_LEN: usize = 64;

/// Names, with text to [`assemble`]. Each takes the length of the array as its first argument.
pub const PROGRAMS: [(&str, &str); 4] =
    [("crc-32", CRC_32), ("fir", FIR), ("sort", SORT), ("pressure", PRESSURE)];

/// The CRC-32 of the array's bytes.
const CRC_32: &str = "n _ _ _ _ _ crc i bits
    -1 =crc
    word:
        i load crc ^ =crc  32 =bits
        bit:
            crc 1 >>>  0 crc 1 & - 0xedb88320 &  ^ =crc
            bits 1 - =bits  bits ?bit
        i 1 + =i  i n < ?word
    crc -1 ^ return";

/// Filters the array in place, with five taps that the other arguments give.
const FIR: &str = "n t0 t1 t2 t3 t4 i x0 x1 x2 x3 x4
    sample:
        i load =x0
        i  x0 t0 *  x1 t1 * +  x2 t2 * +  x3 t3 * +  x4 t4 * +  8 >> store
        x3 =x4  x2 =x3  x1 =x2  x0 =x1
        i 1 + =i  i n < ?sample
    x0 return";

/// Sorts the array by insertion, and returns its least element.
const SORT: &str = "n _ _ _ _ _ i j key other
    next:
        i load =key  i =j
        shift:
            j 0 == ?insert
            j 1 - load =other  other key <= ?insert
            j other store  j 1 - =j  !shift
        insert:
        j key store
        i 1 + =i  i n < ?next
    0 load return";

/// Keeps sixteen values alive across a call.
const PRESSURE: &str = "n a b c d e f g h i j k l m o p
    round:
        a b c d e n call =p
        a p + =f  b f ^ =g  c g + =h  d h - =i  e i ^ =j  k j + =k  l k ^ =l  m l + =m  o m ^ =o
        f g h i j o call  a + =a
        b f + =b  c g ^ =c  d h + =d  e i - j + p ^ =e
        n 1 - =n  n ?round
    a b + c + d + e + k + l + m + o + return";
