//! The host works out the answers, and the device is never used.

fn main() {
    for len in std::env::args()
        .skip(1)
        .flat_map(|text: String| text.parse::<u32>())
    {
        println!(
            "1 to {len}, tripled, add up to {}",
            3 * (1..=len).sum::<u32>()
        );
    }
}
