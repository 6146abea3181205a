#![deny(warnings)]
pub struct Cart { items: Vec<u32> }

impl Cart {
    fn first(&mut self) -> Option<&mut u32> {
        self.items.first_mut()
    }
}

fn discount(total: u32) -> u32 {
    if total >= 100 {
        return total - 10;
    }
    limit(total) // unrun
}

fn limit(n: u32) -> u32 { n } // unrun

fn label(words: &[&str]) -> String {
    words.iter().filter(|word| word.is_empty())
        .map(|word| {
            word.to_uppercase() // unrun
        })
        .collect()
}

fn parse(text: &str) -> Result<u32, std::num::ParseIntError> {
    match "".parse::<u8>() {
        Ok(_) => return Ok(0), // unrun
        Err(_) => {} // handler
    }
    #[cfg(windows)]
    let text = text.trim();
    #[allow(unused_parens)]
    let number = (text.parse::<u32>()?);
    match "x".parse::<u32>() {
        Ok(_) => unreachable!(),
        Err(error) if number > 9 => return Err(error), // unrun
        Err(_) => (), // handler
    }
    "x".parse::<u32>()?;
    Ok(number) // unrun
}

const fn sign(n: i32) -> i32 {
    const ZERO: i32 = { 1 - 1 };
    if n < ZERO {
        -1 // unrun
    } else if n == ZERO {
        0
    } else if n > 9 { // unrun
        2 // unrun
    } else {
        1 // unrun
    }
}

fn log(lines: &mut Vec<u32>) {
    fn limit(n: u32) -> u32 { n + 1 }
    lines.push(limit(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints() {
        let mut lines = vec![];
        log(&mut lines);
        for line in lines.iter().skip(1) {
            assert_eq!(*line, 0); // unrun
        }
        let first = *Cart { items: vec![1, 2] }.first().unwrap();
        println!("<{first} {} {:?} {:?} {} {lines:?} {}>", discount(100), label(&["x"]), parse("1").ok(), sign(0), line!());
    }
}
