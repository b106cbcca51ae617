//! C's `printf`, with the arguments packed in device memory, each at a multiple of its size.

use crate::job::Run;

use crate::compute::Integer;

/// Widths and precisions are cut to this, so that a short format cannot ask for endless text.
const MAX_WIDTH: usize = 4096;

/// The thread that prints.
pub trait Console {
    /// Reads 1, 2, 4 or 8 bytes at a generic address.
    fn read(&mut self, address: u64, bytes: u32) -> Run<u64>;

    fn write(&mut self, text: &[u8]) -> Run;

    /// Reads a C string, or its first `limit` bytes.
    fn read_string(&mut self, address: u64, limit: usize) -> Run<Vec<u8>> {
        let mut text = Vec::new();
        while text.len() < limit {
            match self.read(address.wrapping_add(text.len() as u64), 1)? {
                0 => break,
                byte => text.push(byte as u8),
            }
        }
        Ok(text)
    }
}

/// Returns the number of arguments used. Strings are cut at `limit`.
pub fn print(console: &mut dyn Console, mut format: &[u8], args: u64, limit: usize) -> Run<u64> {
    let mut printer = Printer {
        console,
        next_arg: args,
        args_used: 0,
        limit,
    };
    while let Some(percent) = format.iter().position(|&byte| byte == b'%') {
        printer.console.write(&format[..percent])?;
        let mut rest = &format[percent + 1..];
        let spec = printer.spec(&mut rest)?;
        match printer.convert(&spec)? {
            Some(text) => printer.console.write(&text)?,
            None => printer
                .console
                .write(&format[percent..format.len() - rest.len()])?,
        }
        format = rest;
    }
    printer.console.write(format)?;
    Ok(printer.args_used)
}

/// One `%…` of a format.
struct Spec {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    integer_bits: u32,
    conversion: u8,
}

struct Printer<'c> {
    console: &'c mut dyn Console,
    next_arg: u64,
    args_used: u64,
    limit: usize,
}

impl Printer<'_> {
    fn arg(&mut self, bytes: u32) -> Run<u64> {
        let address = self.next_arg.wrapping_add(u64::from(bytes) - 1) & !(u64::from(bytes) - 1);
        self.next_arg = address.wrapping_add(bytes.into());
        self.args_used += 1;
        self.console.read(address, bytes)
    }

    fn spec(&mut self, format: &mut &[u8]) -> Run<Spec> {
        let mut flags = take_while(format, b"-+ #0").to_vec();
        let width = self.number(format)?;
        if width < 0 {
            flags.push(b'-');
        }
        let has_precision = !take_while(format, b".").is_empty();
        let precision = has_precision.then(|| self.number(format)).transpose()?;
        let integer_bits = match take_while(format, b"hlzjt") {
            b"" => 32,
            b"hh" => 8,
            b"h" => 16,
            _ => 64,
        };
        Ok(Spec {
            flags,
            width: (width.unsigned_abs() as usize).min(MAX_WIDTH),
            precision: precision.and_then(|digits| usize::try_from(digits).ok()),
            integer_bits,
            conversion: format.split_off_first().map_or(0, |&byte| byte),
        })
    }

    /// Digits, or a `*` that stands for an argument.
    fn number(&mut self, format: &mut &[u8]) -> Run<i32> {
        if !take_while(format, b"*").is_empty() {
            return Ok(self.arg(4)? as i32);
        }
        let digits = take_while(format, b"0123456789")
            .iter()
            .map(|digit| i32::from(digit - b'0'));
        Ok(digits.fold(0, |number, digit| {
            number.saturating_mul(10).saturating_add(digit)
        }))
    }

    /// `None` for a conversion that C does not have.
    fn convert(&mut self, spec: &Spec) -> Run<Option<Vec<u8>>> {
        Ok(Some(match spec.conversion {
            b'%' => b"%".to_vec(),
            b'c' => spec.padded("", &[self.arg(4)? as u8], false),
            b's' => match self.arg(8)? {
                0 => spec.padded("", b"(null)", false),
                text => {
                    let limit = spec.precision.unwrap_or(usize::MAX).min(self.limit);
                    spec.padded("", &self.console.read_string(text, limit)?, false)
                }
            },
            b'p' => spec.padded("0x", format!("{:x}", self.arg(8)?).as_bytes(), false),
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                spec.integer(self.arg(spec.integer_bits.max(32) / 8)?)
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => spec.float(f64::from_bits(self.arg(8)?)),
            b'a' | b'A' => return self.arg(8).map(|_| None),
            _ => return Ok(None),
        }))
    }
}

impl Spec {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match (is_negative, self.has(b'+'), self.has(b' ')) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (.., true) => " ",
            _ => "",
        }
    }

    fn integer(&self, register: u64) -> Vec<u8> {
        let is_signed = matches!(self.conversion, b'd' | b'i');
        let number = Integer {
            bits: self.integer_bits,
            is_signed,
        }
        .read(register);
        let (size, least) = (
            number.unsigned_abs(),
            self.precision.unwrap_or(1).min(MAX_WIDTH),
        );
        let (base, digits) = match self.conversion {
            _ if size == 0 => ("", "0".repeat(least)),
            b'o' => (
                if size.ilog(8) as usize + 1 < least {
                    ""
                } else {
                    "0"
                },
                format!("{size:0least$o}"),
            ),
            b'x' => ("0x", format!("{size:0least$x}")),
            b'X' => ("0X", format!("{size:0least$X}")),
            _ => ("", format!("{size:0least$}")),
        };
        let prefix = match (is_signed, self.has(b'#')) {
            (true, _) => self.sign(number < 0),
            (false, true) => base,
            (false, false) => "",
        };
        self.padded(prefix, digits.as_bytes(), self.precision.is_none())
    }

    fn float(&self, value: f64) -> Vec<u8> {
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6).min(MAX_WIDTH));
        let mut digits = match self.conversion.to_ascii_lowercase() {
            _ if value.is_nan() => "nan".into(),
            _ if value.is_infinite() => "inf".into(),
            b'f' => format!("{size:.precision$}"),
            b'e' => {
                let (mantissa, exponent) = scientific(size, precision);
                format!("{mantissa}e{exponent:+03}")
            }
            _ => self.shortest(size, precision.max(1)),
        };
        if self.has(b'#') && value.is_finite() && !digits.contains('.') {
            digits.insert(digits.find('e').unwrap_or(digits.len()), '.');
        }
        if self.conversion.is_ascii_uppercase() {
            digits.make_ascii_uppercase();
        }
        self.padded(
            self.sign(value.is_sign_negative()),
            digits.as_bytes(),
            value.is_finite(),
        )
    }

    /// `%g`
    fn shortest(&self, size: f64, significant: usize) -> String {
        let trimmed = |digits: String| match digits.contains('.') && !self.has(b'#') {
            true => digits.trim_end_matches('0').trim_end_matches('.').into(),
            false => digits,
        };
        let (mantissa, exponent) = scientific(size, significant - 1);
        if (-4..significant as i32).contains(&exponent) {
            trimmed(format!(
                "{size:.*}",
                (significant as i32 - 1 - exponent) as usize
            ))
        } else {
            format!("{}e{exponent:+03}", trimmed(mantissa))
        }
    }

    fn padded(&self, prefix: &str, body: &[u8], may_lead_with_zeros: bool) -> Vec<u8> {
        let (prefix, room) = (
            prefix.as_bytes(),
            self.width.saturating_sub(prefix.len() + body.len()),
        );
        if self.has(b'-') {
            [prefix, body, &vec![b' '; room]].concat()
        } else if self.has(b'0') && may_lead_with_zeros {
            [prefix, &vec![b'0'; room], body].concat()
        } else {
            [&vec![b' '; room], prefix, body].concat()
        }
    }
}

fn scientific(size: f64, precision: usize) -> (String, i32) {
    let text = format!("{size:.precision$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), exponent.parse().unwrap_or(0))
}

fn take_while<'t>(text: &mut &'t [u8], set: &[u8]) -> &'t [u8] {
    let length = text.iter().take_while(|byte| set.contains(byte)).count();
    text.split_off(..length).unwrap_or_default()
}
