use core::hint::assert_unchecked;
use core::marker::PhantomData;
use core::ops::Index;
use core::{fmt, iter};

/// So that an index, and a signed coordinate, fit in 32 bits.
const MOST_CELLS: usize = i32::MAX as usize;

/// Rows of cells to read, found by `(x, y)`.
///
/// Its size is checked against the memory once, when it is made. So [`clamped`](Self::clamped)
/// needs no bounds check, nor does `matrix[(x, y)]` in a loop over `0..matrix.width()`.
///
/// As a kernel's parameter, the host passes `(&buffer, width, height)`.
///
/// ```
/// # use warpwise_kit::Matrix;
/// let matrix = Matrix::new(&[1, 2, 3, 4, 5, 6], 3, 2);
/// assert_eq!(matrix[(2, 0)], 3);
/// assert_eq!(matrix.get(3, 0), None);
/// assert_eq!(matrix.clamped(-1, 9), 4);
/// assert_eq!(matrix.window(1, 1, 2, 1)[(1, 0)], 6);
/// assert!(matrix.row(1).eq([4, 5, 6]) && matrix.column(2).eq([3, 6]));
/// assert!(matrix.window(1, 0, 2, 2).column(0).eq([2, 5]));
/// ```
#[derive(Clone, Copy)]
pub struct Matrix<'a, T> {
    first: *const T,
    width: u32,
    height: u32,
    /// The cells from one row to the next.
    pitch: u32,
    cells: PhantomData<&'a [T]>,
}

impl<'a, T: Copy> Matrix<'a, T> {
    /// The front of `cells`, as `height` rows of `width`.
    ///
    /// # Panics
    /// If `cells` has fewer, or if that is none at all, or 2³¹ or more.
    #[inline(always)]
    pub fn new(cells: &'a [T], width: u32, height: u32) -> Self {
        checked_area(width, height, cells.len());
        // SAFETY: just checked.
        unsafe { Self::with_pitch(cells.as_ptr(), width, height, width) }
    }

    /// # Safety
    /// There are `width * height` cells, from 1 to 2³¹ - 1.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn unchecked(cells: &'a [T], width: u32, height: u32) -> Self {
        // SAFETY: the caller's promise.
        unsafe { assume_size(cells.len(), width, height) };
        Self::new(cells, width, height)
    }

    /// # Safety
    /// There is at least one cell. Nobody writes them during `'a`, all have been written, and each is
    /// fewer than 2³¹ cells from `first`.
    #[inline(always)]
    pub(crate) unsafe fn with_pitch(first: *const T, width: u32, height: u32, pitch: u32) -> Self {
        Self {
            first,
            width,
            height,
            pitch,
            cells: PhantomData,
        }
    }

    /// The cells in a row.
    #[inline(always)]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    #[inline(always)]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// `None` outside the matrix.
    #[inline(always)]
    pub fn get(&self, x: u32, y: u32) -> Option<T> {
        // One test, not two in a row, so that the load needs only a predicate and no branch.
        let is_inside: bool = (x < self.width) & (y < self.height);
        // SAFETY: only a cell that is inside is read.
        is_inside.then(|| unsafe { *self.address(x, y) })
    }

    /// The cell at `(x, y)`. Beyond a border, the nearest cell inside.
    #[inline(always)]
    pub fn clamped(&self, x: i32, y: i32) -> T {
        let x: u32 = x.min(self.width as i32 - 1).max(0) as u32;
        let y: u32 = y.min(self.height as i32 - 1).max(0) as u32;
        // SAFETY: both are now inside, since no matrix is empty.
        unsafe { *self.address(x, y) }
    }

    /// The cells of row `y`, from the left.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline(always)]
    pub fn row(&self, y: u32) -> impl Iterator<Item = T> + use<'a, T> {
        assert!(y < self.height, "there is no row {y} among {}", self.height);
        // SAFETY: the row is inside.
        unsafe { self.walk(0, y, self.width, 1) }
    }

    /// The cells of column `x`, from the top. That costs less than an index for each.
    ///
    /// # Panics
    /// If there is no such column.
    #[inline(always)]
    pub fn column(&self, x: u32) -> impl Iterator<Item = T> + use<'a, T> {
        assert!(
            x < self.width,
            "there is no column {x} among {}",
            self.width
        );
        // SAFETY: the column is inside.
        unsafe { self.walk(x, 0, self.height, self.pitch) }
    }

    /// The part of this size whose top left cell is `(x, y)`.
    ///
    /// # Panics
    /// If it is empty, or reaches outside the matrix.
    #[inline(always)]
    pub fn window(&self, x: u32, y: u32, width: u32, height: u32) -> Self {
        let fits = |start: u32, len: u32, side: u32| {
            len > 0 && u64::from(start) + u64::from(len) <= side.into()
        };
        assert!(
            fits(x, width, self.width) && fits(y, height, self.height),
            "a window of {width} by {height} at ({x}, {y}) does not fit in a matrix of {} by {}",
            self.width,
            self.height
        );
        // SAFETY: each of its cells is one of ours.
        unsafe { Self::with_pitch(self.address(x, y), width, height, self.pitch) }
    }

    /// `len` cells from `(x, y)` on, which are `step` cells apart.
    ///
    /// # Safety
    /// They are all inside the matrix.
    #[inline(always)]
    unsafe fn walk(
        &self,
        x: u32,
        y: u32,
        mut len: u32,
        step: u32,
    ) -> impl Iterator<Item = T> + use<'a, T> {
        // SAFETY: the caller's promise.
        let mut next: *const T = unsafe { self.address(x, y) };
        iter::from_fn(move || {
            len = len.checked_sub(1)?;
            // SAFETY: this is one of those cells, which nobody writes during `'a`.
            let cell: T = unsafe { *next };
            // In bytes, the step is one instruction and not two.
            next = next.wrapping_byte_add(step as usize * size_of::<T>());
            Some(cell)
        })
    }

    /// Down and then across, so that a loop over `x` works out its row only once.
    ///
    /// # Safety
    /// The cell is inside the matrix.
    #[inline(always)]
    unsafe fn address(&self, x: u32, y: u32) -> *const T {
        // SAFETY: the caller's promise.
        unsafe { self.first.add((y * self.pitch) as usize).add(x as usize) }
    }
}

/// `width * height`, which must be from 1 to `room`, and below 2³¹.
#[inline(always)]
pub fn checked_area(width: u32, height: u32, room: usize) -> u32 {
    let (area, most): (u64, usize) = (u64::from(width) * u64::from(height), room.min(MOST_CELLS));
    assert!(
        area.wrapping_sub(1) < MOST_CELLS as u64 && area <= room as u64,
        "{width} by {height} cells must be from 1 to the {room} that there are, and below 2^31"
    );
    // SAFETY: neither factor of a product that is not 0 is 0, or larger than the product.
    unsafe {
        assert_unchecked(width.wrapping_sub(1) < most as u32);
        assert_unchecked(height.wrapping_sub(1) < most as u32);
    }
    area as u32
}

/// Tells the compiler what the launcher has checked, so that the kernel need not check it again.
///
/// # Safety
/// `len` is `width * height`, from 1 to 2³¹ - 1.
#[inline(always)]
pub unsafe fn assume_size(len: usize, width: u32, height: u32) {
    // SAFETY: the caller's promise.
    unsafe {
        assert_unchecked(len as u64 == u64::from(width) * u64::from(height));
        assert_unchecked(len.wrapping_sub(1) < MOST_CELLS);
    }
}

impl<T: Copy> Index<(u32, u32)> for Matrix<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (x, y): (u32, u32)) -> &T {
        let (width, height): (u32, u32) = (self.width, self.height);
        assert!(
            x < width && y < height,
            "({x}, {y}) lies outside a matrix of {width} by {height}"
        );
        // SAFETY: just checked.
        unsafe { &*self.address(x, y) }
    }
}

/// As a list of rows.
impl<T: Copy + fmt::Debug> fmt::Debug for Matrix<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |y: u32| {
            fmt::from_fn(move |f: &mut fmt::Formatter<'_>| {
                let cells = (0..self.width).map(|x: u32| self[(x, y)]);
                f.debug_list().entries(cells).finish()
            })
        };
        f.debug_list().entries((0..self.height).map(row)).finish()
    }
}
