//! Holding a launch to a contract. `docs/soundness.md` says which type relies on which check.

use warpwise_words::{counted, grouped};

use super::{Contract, Parameter, Role};

/// So that an index fits in 32 bits, with its sign.
const MOST_CELLS: u64 = i32::MAX as u64;

/// The error continues "cannot launch KERNEL: ".
type Verdict = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($otherwise:tt)*) => {
        if !$condition {
            return Err(format!($($otherwise)*));
        }
    };
}

/// Within the device's limits, so no product of these overflows 128 bits.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
}

/// What a launch passes for a buffer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Given {
    pub address: u64,
    pub len: u64,
    /// The width and the height, if it has rows.
    pub size: [u32; 2],
}

impl Contract {
    /// `arguments` are the bytes of each parameter of the PTX.
    pub fn check(&self, shape: Shape, arguments: &[&[u8]]) -> Verdict {
        self.check_shape(shape)?;
        let buffers: Vec<(&Parameter, Given)> =
            (self.buffers(arguments)).ok_or("its contract does not fit its parameters")?;
        for &(parameter, given) in &buffers {
            let name: &str = &parameter.name;
            (parameter.check(given, shape)).map_err(|why: String| format!("`{name}` {why}"))?;
        }
        for names in &self.same_len {
            let mut alike = buffers.iter().filter(|(one, _)| names.contains(&one.name));
            if let Some((first, given)) = alike.next()
                && let Some((other, unlike)) = alike.find(|(_, other)| other.len != given.len)
            {
                let (len, other_len): (String, String) =
                    (counted(given.len, "element"), grouped(unlike.len));
                return Err(format!(
                    "`{}` has {len} and `{}` has {other_len}, but they must be equally long",
                    first.name, other.name
                ));
            }
        }
        Ok(())
    }

    fn check_shape(&self, Shape { grid, block }: Shape) -> Verdict {
        for (what, sides) in [("grid", grid), ("block", block)] {
            let is_flat: bool = sides
                .iter()
                .skip(self.dimensions)
                .all(|&side: &u32| side == 1);
            require!(
                is_flat,
                "it is a {}-D kernel, but its {what} is {}",
                self.dimensions,
                shown(sides)
            );
        }
        if let Some(wanted) = self.block {
            require!(
                block == wanted,
                "it takes blocks of {} threads, not {}",
                shown(wanted),
                shown(block)
            );
        }
        require!(
            !self.is_one_block || grid == [1; 3],
            "it takes one block, not {}",
            shown(grid)
        );
        require!(
            !self.needs_whole_warps || product(block).is_multiple_of(32),
            "it takes blocks of whole warps, but {} is no multiple of 32",
            product(block)
        );
        Ok(())
    }

    fn buffers(&self, arguments: &[&[u8]]) -> Option<Vec<(&Parameter, Given)>> {
        let mut rest = arguments.iter().copied();
        let mut buffers: Vec<(&Parameter, Given)> = Vec::new();
        for parameter in self.parameters.iter().filter(|one| one.is_passed()) {
            let first: &[u8] = rest.next()?;
            if !parameter.is_buffer() {
                continue;
            }
            let mut given: Given = Given {
                address: u64::from_le_bytes(first.try_into().ok()?),
                len: match parameter.fixed_len {
                    Some(len) => len,
                    None => u64::from_le_bytes(rest.next()?.try_into().ok()?),
                },
                size: [0; 2],
            };
            for side in given.size.iter_mut().filter(|_| parameter.role.has_rows()) {
                *side = u32::from_le_bytes(rest.next()?.try_into().ok()?);
            }
            buffers.push((parameter, given));
        }
        rest.next().is_none().then_some(buffers)
    }
}

impl Parameter {
    /// The error continues its name.
    fn check(&self, given: Given, Shape { grid, block }: Shape) -> Verdict {
        require!(
            given.address.is_multiple_of(self.alignment),
            "is at an address that does not divide by {}",
            self.alignment
        );
        if self.role.has_rows() {
            check_rows(given)?;
        }
        let elements = || counted(given.len, "element");
        let (blocks, threads): (u128, u128) = (product(grid), product(grid) * product(block));
        match self.role {
            Role::Exclusive => require!(
                threads == 1,
                "is a `&mut`, which only one thread can hold, but the launch has {}",
                grouped(threads)
            ),
            Role::PerThread => require!(
                threads >= given.len.into(),
                "has {}, but the launch has threads for only {}",
                elements(),
                grouped(threads)
            ),
            Role::PerBlock => require!(
                blocks == given.len.into(),
                "has {}, but needs one for each block, and there are {}",
                elements(),
                grouped(blocks)
            ),
            Role::PerPixel => check_cover(given, grid, [block[0], block[1]])?,
            Role::PerTile(tile) => check_cover(given, grid, tile)?,
            _ => {}
        }
        Ok(())
    }
}

fn check_rows(Given { len, size, .. }: Given) -> Verdict {
    let cells: u64 = u64::from(size[0]) * u64::from(size[1]);
    require!(
        len == cells,
        "has {}, which is not {} × {}",
        counted(len, "element"),
        grouped(size[0]),
        grouped(size[1])
    );
    require!(
        (1..=MOST_CELLS).contains(&len),
        "has {}, but must have from 1 to {}",
        counted(len, "element"),
        grouped(MOST_CELLS)
    );
    Ok(())
}

/// Each block covers a `tile`.
fn check_cover(Given { size, .. }: Given, grid: [u32; 3], tile: [u32; 2]) -> Verdict {
    for (axis, extent) in ["wide", "high"].into_iter().enumerate() {
        let covered: u64 = u64::from(grid[axis]) * u64::from(tile[axis]);
        require!(
            covered >= size[axis].into(),
            "is {} {extent}, but the grid covers only {}",
            grouped(size[axis]),
            grouped(covered)
        );
        require!(
            covered <= u32::MAX.into(),
            "has coordinates of 32 bits, but the grid is {} {extent}",
            grouped(covered)
        );
    }
    Ok(())
}

fn product(sides: [u32; 3]) -> u128 {
    sides.into_iter().map(u128::from).product()
}

/// `256`, or `16 × 16`.
fn shown(sides: [u32; 3]) -> String {
    let used: usize = sides.iter().rposition(|&side: &u32| side != 1).unwrap_or(0);
    sides.map(grouped)[..=used].join(" × ")
}
