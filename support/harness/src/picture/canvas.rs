use std::borrow::Cow;
use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};
use image::{Rgb, RgbImage, imageops};

/// The colours that all pictures share.
pub mod ink {
    use embedded_graphics::pixelcolor::Rgb888;

    pub type Colour = Rgb888;

    pub const BLACK: Rgb888 = Rgb888::new(30, 34, 42);
    pub const WHITE: Rgb888 = Rgb888::new(255, 255, 255);
    pub const GREY: Rgb888 = Rgb888::new(215, 218, 224);
    pub const BLUE: Rgb888 = Rgb888::new(45, 110, 200);
    pub const ORANGE: Rgb888 = Rgb888::new(225, 110, 25);
    /// Pale enough to write on.
    pub const TINTS: [Rgb888; 4] = [
        Rgb888::new(205, 225, 250),
        Rgb888::new(253, 222, 190),
        Rgb888::new(205, 238, 210),
        Rgb888::new(232, 215, 245),
    ];
}

/// A white picture to draw on. A point is `(x, y)` from the top left, and text is centred on its
/// point's height.
pub struct Canvas(pub RgbImage);

impl Canvas {
    /// A phone shrinks a picture of this width until a label is 10 pixels high. Headings alone stay
    /// legible up to 680.
    pub const LEGIBLE_WIDTH: i32 = 480;

    pub fn new(width: i32, height: i32) -> Self {
        Self(RgbImage::from_pixel(
            width as u32,
            height as u32,
            Rgb([255; 3]),
        ))
    }

    pub fn legible(height: i32) -> Self {
        Self::new(Self::LEGIBLE_WIDTH, height)
    }

    /// The finished picture, made taller for a paragraph that says how to read it.
    pub fn with_key(self, key: &str) -> RgbImage {
        const LEFT: i32 = 16;
        let (width, height): (i32, i32) = (self.0.width() as i32, self.0.height() as i32);
        let lines: i32 = self.lines_from(LEFT, key).len() as i32;
        let mut whole: Self = Self::new(width, height + 16 * lines + 10);
        imageops::replace(&mut whole.0, &self.0, 0, 0);
        whole.paragraph((LEFT, height + 8), key);
        whole.0
    }

    /// A rectangle with small text in its middle.
    pub fn cell(
        &mut self,
        corner: (i32, i32),
        width: i32,
        height: i32,
        colour: Rgb888,
        text: &str,
    ) {
        self.rectangle(corner, width, height, colour);
        self.label_around((corner.0 + width / 2, corner.1 + height / 2), text);
    }

    pub fn rectangle(&mut self, corner: (i32, i32), width: i32, height: i32, colour: Rgb888) {
        let area: Rectangle = Rectangle::new(corner.into(), Size::new(width as u32, height as u32));
        let Ok(()) = self.fill_solid(&area, colour);
    }

    pub fn line(&mut self, from: (i32, i32), to: (i32, i32), thickness: u32, colour: Rgb888) {
        let style: PrimitiveStyle<Rgb888> = PrimitiveStyle::with_stroke(colour, thickness);
        let Ok(()) = Line::new(from.into(), to.into())
            .into_styled(style)
            .draw(self);
    }

    /// Large text from a point on, 10 pixels a character.
    pub fn heading(&mut self, start: (i32, i32), text: &str) {
        self.write(
            start,
            text,
            MonoTextStyle::new(&iso_8859_1::FONT_10X20, ink::BLACK),
            Alignment::Left,
        );
    }

    /// Small text, 7 pixels a character.
    pub fn label(&mut self, start: (i32, i32), text: &str) {
        self.write(start, text, Self::SMALL, Alignment::Left);
    }

    /// Small text, in lines 16 pixels apart that stop short of the right edge.
    pub fn paragraph(&mut self, (x, top): (i32, i32), text: &str) {
        for (y, line) in (top..).step_by(16).zip(self.lines_from(x, text)) {
            self.label((x, y), &line);
        }
    }

    fn lines_from<'a>(&self, x: i32, text: &'a str) -> Vec<Cow<'a, str>> {
        let columns: i32 = (self.0.width() as i32 - x - 4) / 7;
        textwrap::wrap(text, columns.max(1) as usize)
    }

    pub fn label_around(&mut self, middle: (i32, i32), text: &str) {
        self.write(middle, text, Self::SMALL, Alignment::Center);
    }

    pub fn label_before(&mut self, end: (i32, i32), text: &str) {
        self.write(end, text, Self::SMALL, Alignment::Right);
    }

    const SMALL: MonoTextStyle<'static, Rgb888> =
        MonoTextStyle::new(&iso_8859_1::FONT_7X14, ink::BLACK);

    fn write(
        &mut self,
        at: (i32, i32),
        text: &str,
        font: MonoTextStyle<Rgb888>,
        alignment: Alignment,
    ) {
        let layout: TextStyleBuilder = TextStyleBuilder::new()
            .alignment(alignment)
            .baseline(Baseline::Middle);
        let Ok(_) = Text::with_text_style(text, at.into(), font, layout.build()).draw(self);
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.0.dimensions().into()
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, colour) in pixels {
            if let Some(pixel) = self.0.get_pixel_mut_checked(point.x as u32, point.y as u32) {
                *pixel = Rgb([colour.r(), colour.g(), colour.b()]);
            }
        }
        Ok(())
    }
}
