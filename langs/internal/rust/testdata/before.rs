use std::collections::BTreeSet;
use std::fmt::Write;

pub struct Cart { items: Vec<u32> }

impl Cart {
    fn first(&mut self) -> Option<&mut u32> {
        self.items.last_mut() // wrong end
    }
}

fn discount(mut amount: u32) -> u32 {
    /* above a hundred */
    if amount > 100 {
        amount -= 10;
    }
    limit(amount)
}

fn limit(n: u32) -> u32 { n }

fn label(words: &[&str]) -> String {
    let mut text = String::from("a \
        b\\
c // d");
    write!(text, "{}", words.iter().collect::<BTreeSet<_>>().len()).unwrap();
    text
}

fn parse(text: &str) -> Result<u32, std::num::ParseIntError> {
    Ok(text.parse::<u32>()? + 1)
}

const fn sign(n: i32) -> i32 { if n < 0 { -1 } else { 1 } }

fn log(lines: &mut Vec<u32>) { lines.push(limit(1)) }
