//! A colour for every register, and the themes around them.

use std::fmt;

use color::{Hsl, OpaqueColor, Srgb};
use regtint::Register;

/// An sRGB colour. It prints as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    /// The colour written `0xrrggbb`.
    pub const fn hex(value: u32) -> Self {
        let [_, r, g, b] = value.to_be_bytes();
        Self([r, g, b])
    }

    /// Black or white, whichever reads better on this colour.
    pub fn ink(self) -> Self {
        /// The luminance at which both have the same WCAG contrast.
        const EVEN: f32 = 0.179;
        Self::hex(if self.srgb().relative_luminance() > EVEN { 0x000000 } else { 0xffffff })
    }

    /// The colour that is `share` of the way from this one to `other`.
    #[must_use]
    pub fn blend(self, other: Self, share: f32) -> Self {
        let channel = |i: usize| emath::lerp(f32::from(self.0[i])..=f32::from(other.0[i]), share);
        Self(std::array::from_fn(|i| channel(i).round() as u8))
    }

    fn srgb(self) -> OpaqueColor<Srgb> {
        let [r, g, b] = self.0;
        OpaqueColor::from_rgb8(r, g, b)
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")
    }
}

/// The colours of a picture other than those of the registers, which suit both themes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    /// The page.
    pub background: Rgb,
    /// Names.
    pub text: Rgb,
    /// Edges.
    pub line: Rgb,
    /// What stands out.
    pub accent: Rgb,
    /// A vertex that has no location yet.
    pub undecided: Rgb,
}

impl Theme {
    /// Dark on light.
    pub const LIGHT: Self = Self {
        background: Rgb::hex(0xffffff),
        text: Rgb::hex(0x1c2330),
        line: Rgb::hex(0x64708a),
        accent: Rgb::hex(0xc81e50),
        undecided: Rgb::hex(0xd9dde5),
    };

    /// Light on dark.
    pub const DARK: Self = Self {
        background: Rgb::hex(0x14171d),
        text: Rgb::hex(0xe6e9ef),
        line: Rgb::hex(0x8d99b3),
        accent: Rgb::hex(0xff7a9c),
        undecided: Rgb::hex(0x3a4150),
    };
}

/// Okabe and Ito's seven hues, then five of Paul Tol's. Both sets were made for colour-blind eyes.
const FIRST: [u32; 12] = [
    0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0xf0e442, 0x0072b2, 0xd55e00, 0xaa4499, 0x99ddff,
    0x999933, 0xffaabb, 0x117733,
];

/// The colour of `register`. It does not depend on how many registers are in use.
pub fn fill(register: Register) -> Rgb {
    if let Some(&chosen) = FIRST.get(register.index()) {
        return Rgb::hex(chosen);
    }
    // Roberts's R3 sequence spreads any number of points evenly, here over hue, saturation and
    // lightness, and puts consecutive ones far apart.
    const STEPS: [f64; 3] = [0.819_172_513_396_164, 0.671_043_606_703_789, 0.549_700_477_901_970];
    let [hue, saturation, lightness] =
        STEPS.map(|step| (step * f64::from(register.number())).fract() as f32);
    let hsl =
        OpaqueColor::<Hsl>::new([360.0 * hue, 40.0 + 50.0 * saturation, 36.0 + 44.0 * lightness]);
    let rgba = hsl.to_rgba8();
    Rgb([rgba.r, rgba.g, rgba.b])
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_registers_share_a_colour() {
        let colours: HashSet<_> = (0..u16::MAX).map(|n| fill(Register::new(n))).collect();
        assert_eq!(colours.len(), usize::from(u16::MAX));
    }

    #[test]
    fn text_on_every_fill_meets_wcag_aa() {
        for fill in (0..2000).map(|n| fill(Register::new(n))) {
            let [a, b] = [fill, fill.ink()].map(|c| c.srgb().relative_luminance() + 0.05);
            assert!(a.max(b) / a.min(b) >= 4.5, "{fill}");
        }
    }
}
