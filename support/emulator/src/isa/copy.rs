//! `cp.async`: a copy from global to shared memory that the thread waits for later.

use warpwise_ptx::{Literal, Operand, Type};

use super::fragment::insert;
use super::memory;
use crate::Space;
use crate::compute::{Compute, all_lanes};
use crate::decode::{Decoded, Decoder, LabelId};
use crate::lanes::{Mask, has, mask_of};
use crate::memory::POISON;
use crate::program::{Access, AsyncCopy, Op, Spread};
use crate::registers::{Condition, Predicate, Register, Registers, Source};

const WORD: Type = Type::Bits(32);

pub fn decode(d: &mut Decoder) -> Decoded {
    d.require_any(&["async"])?;
    let part: AsyncCopy = match d.take_any(&["commit_group", "wait_group", "wait_all"]) {
        Some("commit_group") => AsyncCopy::Commit,
        Some("wait_group") => AsyncCopy::Wait(Some(number(d)?)),
        Some(_) => AsyncCopy::Wait(None),
        None => AsyncCopy::Start(start(d)?),
    };
    d.emit(Op::AsyncCopy(part));
    Ok(())
}

fn number(d: &mut Decoder) -> Decoded<u64> {
    match d.operand()? {
        &Operand::Literal(Literal::Integer(number @ 0..)) => Ok(number as u64),
        _ => Err("a number is expected".into()),
    }
}

/// Loads the words, and spoils their target.
fn start(d: &mut Decoder) -> Decoded<Vec<Register>> {
    if d.take_any(&["bulk", "mbarrier"]).is_some() {
        return Err("bulk copies and `mbarrier` are not supported".into());
    }
    memory::skip_hints(d);
    d.require_any(&["shared", "shared::cta"])?;
    d.require_any(&["global"])?;
    let to: Access = Access::plain(memory::address(d, Some(Space::Shared))?, WORD);
    let from: Access = Access::plain(memory::address(d, Some(Space::Global))?, WORD);
    let bytes @ (4 | 8 | 16) = number(d)? else {
        return Err("it copies 4, 8 or 16 bytes".into());
    };
    let words: Vec<Register> = (0..bytes / 4).map(|_| d.temporary()).collect();
    let whole: Source = d.constant(bytes);
    let (size, is_read): (Source, Condition) = match d.peek_operand() {
        None => (whole, Condition::ALWAYS),
        Some(Operand::Name(name) | Operand::Not(name)) if d.frame.predicate(name).is_ok() => {
            (whole, d.condition()?.negated_if(true))
        }
        Some(_) => (d.source(WORD)?, Condition::ALWAYS),
    };
    if (size, is_read) == (whole, Condition::ALWAYS) {
        d.emit(Op::Load(from, words.clone()));
    } else {
        load_start(d, from, &words, size, is_read);
    }
    let poison: Source = d.constant(POISON.into());
    d.emit(Op::Store(to, vec![poison; words.len()]));
    Ok(words)
}

/// Loads the first `size` bytes in the lanes of `is_read`. The rest are zeros.
fn load_start(d: &mut Decoder, from: Access, words: &[Register], size: Source, is_read: Condition) {
    let (guard, bytes): (Condition, u32) = (d.guard, 4 * words.len() as u32);
    let where_size = |d: &mut Decoder, low: u32, high: u32| {
        let chosen: Predicate = d.scratch_predicate();
        let choose: Compute = Box::new(move |registers: &mut Registers, lanes: Mask| {
            let reading: Mask = registers.test(guard) & registers.test(is_read);
            let fits = |lane: usize| (low..=high).contains(&(registers.read(size)[lane] as u32));
            registers.set(
                chosen,
                mask_of(|lane: usize| has(reading, lane) && fits(lane)),
                lanes,
            );
        });
        d.emit_if(Condition::ALWAYS, Op::Compute(choose));
        Condition::from(chosen)
    };
    let clear = |d: &mut Decoder, word: Register| {
        d.trace(
            &[word],
            &[],
            Spread::Whole,
            all_lanes(word, [Source::ZERO], |_| 0),
        );
    };
    words.iter().for_each(|&word: &Register| clear(d, word));
    let has_all: Condition = where_size(d, bytes, u32::MAX);
    d.emit_if(has_all, Op::Load(from, words.into()));

    let (has_part, end): (Condition, LabelId) = (where_size(d, 1, bytes - 1), d.frame.new_label());
    let skip: Op = Op::Branch {
        target: end,
        rejoin: None,
    };
    d.emit_if(has_part.negated_if(true), skip);
    let loaded: Register = d.temporary();
    for byte in 0..bytes - 1 {
        let (offset, ty): (i64, Type) = (from.offset.wrapping_add(byte.into()), Type::Bits(8));
        clear(d, loaded);
        let has_byte: Condition = where_size(d, byte + 1, bytes - 1);
        d.emit_if(
            has_byte,
            Op::Load(Access { offset, ty, ..from }, vec![loaded]),
        );
        insert(d, words[byte as usize / 4], loaded, byte % 4 * 8);
    }
    d.frame.labels[end as usize] = d.linker.next_pc();
}
