//! Copies, and the fills that the driver has no function for.

use warpwise_driver::internal::Side::{self, Any, Device, Host};
use warpwise_driver::internal::{Array, Fill, Rows, Slices, To, Transfer};

use crate::error::{Error, INVALID_DIRECTION, INVALID_PITCH, Result};
use crate::state::Runtime;

warpwise_driver::functions! { runtime: Runtime => Result;
    fn cudaMemcpy(to: u64, from: u64, bytes: usize, kind: u32) {
        copy(runtime, (to, bytes), (from, bytes), (bytes, 1), kind, None)
    }
    fn cudaMemcpyAsync(to: u64, from: u64, bytes: usize, kind: u32, stream: u64) {
        copy(runtime, (to, bytes), (from, bytes), (bytes, 1), kind, Some(stream))
    }
    fn cudaMemcpy2D(to: u64, to_pitch: usize, from: u64, from_pitch: usize, width: usize, rows: usize, kind: u32) {
        copy(runtime, (to, to_pitch), (from, from_pitch), (width, rows), kind, None)
    }
    fn cudaMemcpy2DAsync(
        to: u64, to_pitch: usize, from: u64, from_pitch: usize, width: usize, rows: usize, kind: u32, stream: u64
    ) {
        copy(runtime, (to, to_pitch), (from, from_pitch), (width, rows), kind, Some(stream))
    }
    fn cudaMemcpy3D(request: To<[usize; 20]>) { copy_box(runtime, request.get()?, None) }
    fn cudaMemcpy3DAsync(request: To<[usize; 20]>, stream: u64) { copy_box(runtime, request.get()?, Some(stream)) }

    fn cudaMemcpyToArray(array: u64, x: usize, y: usize, from: u64, bytes: usize, kind: u32) {
        let to: u64 = array_on(runtime, array, sides(kind)?.0)?.address_of(x, y)?;
        copy(runtime, (to, bytes), (from, bytes), (bytes, 1), kind, None)
    }
    fn cudaMemcpyFromArray(to: u64, array: u64, x: usize, y: usize, bytes: usize, kind: u32) {
        let from: u64 = array_on(runtime, array, sides(kind)?.1)?.address_of(x, y)?;
        copy(runtime, (to, bytes), (from, bytes), (bytes, 1), kind, None)
    }
    fn cudaMemcpy2DToArray(array: u64, x: usize, y: usize, from: u64, pitch: usize, width: usize, rows: usize, kind: u32) {
        let to: (u64, usize) = in_array(array_on(runtime, array, sides(kind)?.0)?, (x, y), (width, rows))?;
        copy(runtime, to, (from, pitch), (width, rows), kind, None)
    }
    fn cudaMemcpy2DToArrayAsync(
        array: u64, x: usize, y: usize, from: u64, pitch: usize, width: usize, rows: usize, kind: u32, stream: u64
    ) {
        let to: (u64, usize) = in_array(array_on(runtime, array, sides(kind)?.0)?, (x, y), (width, rows))?;
        copy(runtime, to, (from, pitch), (width, rows), kind, Some(stream))
    }
    fn cudaMemcpy2DFromArray(to: u64, pitch: usize, array: u64, x: usize, y: usize, width: usize, rows: usize, kind: u32) {
        let from: (u64, usize) = in_array(array_on(runtime, array, sides(kind)?.1)?, (x, y), (width, rows))?;
        copy(runtime, (to, pitch), from, (width, rows), kind, None)
    }
    fn cudaMemcpy2DFromArrayAsync(
        to: u64, pitch: usize, array: u64, x: usize, y: usize, width: usize, rows: usize, kind: u32, stream: u64
    ) {
        let from: (u64, usize) = in_array(array_on(runtime, array, sides(kind)?.1)?, (x, y), (width, rows))?;
        copy(runtime, (to, pitch), from, (width, rows), kind, Some(stream))
    }
    fn cudaMemcpy2DArrayToArray(
        to: u64, to_x: usize, to_y: usize, from: u64, x: usize, y: usize, width: usize, rows: usize, kind: u32
    ) {
        let to: (u64, usize) = in_array(array_on(runtime, to, sides(kind)?.0)?, (to_x, to_y), (width, rows))?;
        let from: (u64, usize) = in_array(array_on(runtime, from, sides(kind)?.1)?, (x, y), (width, rows))?;
        copy(runtime, to, from, (width, rows), kind, None)
    }

    fn cudaMemcpyToSymbol(twin: u64, from: u64, bytes: usize, offset: u64, kind: u32) {
        let to: u64 = in_symbol(runtime, twin, offset, sides(kind)?.0)?;
        copy(runtime, (to, bytes), (from, bytes), (bytes, 1), kind, None)
    }
    fn cudaMemcpyToSymbolAsync(twin: u64, from: u64, bytes: usize, offset: u64, kind: u32, stream: u64) {
        let to: u64 = in_symbol(runtime, twin, offset, sides(kind)?.0)?;
        copy(runtime, (to, bytes), (from, bytes), (bytes, 1), kind, Some(stream))
    }
    fn cudaMemcpyFromSymbol(to: u64, twin: u64, bytes: usize, offset: u64, kind: u32) {
        let from: u64 = in_symbol(runtime, twin, offset, sides(kind)?.1)?;
        copy(runtime, (to, bytes), (from, bytes), (bytes, 1), kind, None)
    }
    fn cudaMemcpyFromSymbolAsync(to: u64, twin: u64, bytes: usize, offset: u64, kind: u32, stream: u64) {
        let from: u64 = in_symbol(runtime, twin, offset, sides(kind)?.1)?;
        copy(runtime, (to, bytes), (from, bytes), (bytes, 1), kind, Some(stream))
    }

    fn cudaMemset3D(
        value: u8, _1: u64, _2: u64, _3: u64, _4: u64, _5: u64,
        first: u64, pitch: usize, _width: usize, slice_rows: usize, width: usize, rows: usize, depth: usize
    ) {
        fill_box(runtime, value, (first, pitch, slice_rows), [width, rows, depth], None)
    }
    fn cudaMemset3DAsync(
        value: u8, stream: u64, _2: u64, _3: u64, _4: u64, _5: u64,
        first: u64, pitch: usize, _width: usize, slice_rows: usize, width: usize, rows: usize, depth: usize
    ) {
        fill_box(runtime, value, (first, pitch, slice_rows), [width, rows, depth], Some(stream))
    }
}

/// Where a `cudaMemcpyKind` says that the destination is, and the source.
fn sides(kind: u32) -> Result<(Side, Side)> {
    const SIDES: [(Side, Side); 5] = [
        (Host, Host),
        (Device, Host),
        (Host, Device),
        (Device, Device),
        (Any, Any),
    ];
    let unknown = || Error::new(INVALID_DIRECTION, format!("{kind} is no direction"));
    SIDES.get(kind as usize).copied().ok_or_else(unknown)
}

/// Each end is an address and a pitch.
fn copy(
    runtime: &mut Runtime,
    to: (u64, usize),
    from: (u64, usize),
    (row_bytes, rows): (usize, usize),
    kind: u32,
    stream: Option<u64>,
) -> Result {
    let (sides, pitch): ((Side, Side), usize) = (sides(kind)?, to.1.min(from.1));
    if pitch < row_bytes {
        let reason: String = format!("rows of {row_bytes} bytes do not fit a pitch of {pitch}");
        return Err(Error::new(INVALID_PITCH, reason));
    }
    let end = |(first, pitch): (u64, usize), side: Side| Rows { first, pitch, side };
    let (to, from): (Rows, Rows) = (end(to, sides.0), end(from, sides.1));
    Ok(runtime.emulator.copy(
        Transfer {
            to,
            from,
            row_bytes,
            rows,
        },
        stream,
    )?)
}

fn in_symbol(runtime: &mut Runtime, twin: u64, offset: u64, side: Side) -> Result<u64> {
    if side == Host {
        let reason: &str = "the direction says that the symbol is on the host";
        return Err(Error::new(INVALID_DIRECTION, reason));
    }
    let (start, _): (u64, u64) = runtime.registry.variable(&mut runtime.emulator, twin)?;
    Ok(start.wrapping_add(offset))
}

fn array_on(runtime: &mut Runtime, array: u64, side: Side) -> Result<Array> {
    if side == Host {
        let reason: &str = "the direction says that the array is on the host";
        return Err(Error::new(INVALID_DIRECTION, reason));
    }
    Ok(*runtime.context()?.arrays.get(array)?)
}

/// `corner` and `size` are a column or a width in bytes, and a row or a height. Gives an address and a pitch.
fn in_array(array: Array, corner: (usize, usize), size: (usize, usize)) -> Result<(u64, usize)> {
    let rows: Rows = array
        .part([corner.0, corner.1, 0], [size.0, size.1, 1])?
        .rows;
    Ok((rows.first, rows.pitch))
}

/// From a `cudaMemcpy3DParms`. Widths count an array's texels, and else bytes.
fn copy_box(runtime: &mut Runtime, words: [usize; 20], stream: Option<u64>) -> Result {
    let (ends, [.., width, rows, depth, kind]): (&[[usize; 8]], [usize; 20]) =
        (words.as_chunks().0, words);
    let mut array_of = |end: &[usize; 8]| match end[0] as u64 {
        0 => Result::Ok(None),
        handle => Ok(Some(*runtime.context()?.arrays.get(handle)?)),
    };
    let (source, target): (Option<Array>, Option<Array>) =
        (array_of(&ends[0])?, array_of(&ends[1])?);
    let unit: usize = source
        .or(target)
        .map_or(1, |array: Array| array.texture.format.bytes() as usize);
    let (size, sides): ([usize; 3], (Side, Side)) = (
        [width.saturating_mul(unit), rows, depth],
        sides(kind as u32)?,
    );
    let end =
        |array: Option<Array>, [_, x, y, z, first, pitch, _, height]: [usize; 8], side: Side| {
            let rows: Rows = Rows {
                first: first as u64,
                pitch,
                side,
            };
            match array {
                Some(array) => array.part([x.saturating_mul(unit), y, z], size),
                None => Ok(Slices { rows, height }.starting_at([x, y, z])),
            }
        };
    let (to, from): (Slices, Slices) = (
        end(target, ends[1], sides.0)?,
        end(source, ends[0], sides.1)?,
    );
    let is_cramped = |end: &Slices| end.rows.pitch < width || depth > 1 && end.height < rows;
    if [to, from].iter().any(is_cramped) {
        let reason: String = format!("a box of {size:?} does not fit a pointer's pitch and height");
        return Err(Error::new(INVALID_PITCH, reason));
    }
    Ok(runtime.emulator.copy_box(to, from, size, stream)?)
}

fn fill_box(
    runtime: &mut Runtime,
    value: u8,
    (first, pitch, slice_rows): (u64, usize, usize),
    [width, rows, depth]: [usize; 3],
    stream: Option<u64>,
) -> Result {
    for slice in (0..depth).take_while(|_| width > 0 && rows > 0) {
        let start: u64 =
            first.wrapping_add(slice.wrapping_mul(slice_rows).wrapping_mul(pitch) as u64);
        (runtime.emulator).fill(
            Fill::linear(start, &[value], width).repeated(rows, pitch),
            stream,
        )?;
    }
    Ok(())
}
